"""Reads pages and presses their buttons, as a browser without script would."""

from datetime import datetime
from html.parser import HTMLParser
from zoneinfo import ZoneInfo

from jinja2 import BytecodeCache

from homeadl.events.times import from_datetime
from homeadl.settings import load_settings
from homeadl.web.app import create_app
from homeadl.web.visit import Site

ZONE = ZoneInfo("Europe/Berlin")


def at(text):
    return from_datetime(datetime.fromisoformat(text).replace(tzinfo=ZONE))


NOW = at("2024-10-29 17:00")
PAGES = ("/", "/events", "/history", "/medication", "/schedule", "/sensors", "/model")


class Page(HTMLParser):
    """``tags`` holds each element's name and attributes; ``buttons`` what each would send."""

    def __init__(self, response):
        super().__init__()
        self.status, self.html, self.headers = response.status_code, response.text, response.headers
        self.tags, self.buttons, self._words = [], [], []
        self._form = self._button = self._select = None
        self.feed(self.html)
        self.text = " ".join("".join(self._words).split())

    def all(self, tag):
        return [attributes for name, attributes in self.tags if name == tag]

    def handle_starttag(self, tag, attrs):
        own = dict(attrs)
        self.tags.append((tag, own))
        if tag == "form":
            self._form = own["action"], {}
        elif tag == "input" and self._form and (own.get("type") != "checkbox" or "checked" in own):
            self._form[1].setdefault(own["name"], []).append(own.get("value", ""))
        elif tag == "select":
            self._select = own["name"]
        elif tag == "option" and "selected" in own:
            self._form[1][self._select] = own["value"]
        elif tag == "button":
            self._button = own, len(self._words)

    def handle_endtag(self, tag):
        if tag == "button":
            own, first = self._button
            sent = {own["name"]: own["value"]} if "name" in own else {}
            name = own.get("aria-label") or "".join(self._words[first:]).strip()
            self.buttons.append((name, *self._form, sent))

    def handle_data(self, data):
        self._words.append(data)


class _Compiled(BytecodeCache):
    """Each test has an application of its own, and need not compile the templates anew."""

    def __init__(self):
        self.kept = {}

    def load_bytecode(self, bucket):
        bucket.code = self.kept.get(bucket.key)

    def dump_bytecode(self, bucket):
        self.kept[bucket.key] = bucket.code


_COMPILED = _Compiled()


class Visitor:
    def __init__(self, store, **settings):
        self.store, self.health, self.wakes = store, {"writer": True}, []
        given = {"data_dir": store.folder.path, "clock": "events", **settings}
        site = Site(
            load_settings(environ={}, **given),
            store,
            lambda: self.health,
            lambda: self.wakes.append(True),
        )
        app = create_app(site)
        app.testing, app.jinja_env.bytecode_cache = True, _COMPILED
        self.client = app.test_client()

    def open(self, address, **more):
        return Page(self.client.get(address, follow_redirects=True, **more))

    def press(self, page, name, typed=(), **more):
        """Press the first button with that name, having ``typed`` into its form."""
        page = self.open(page) if isinstance(page, str) else page
        found = [button for button in page.buttons if button[0] == name]
        assert found, f"no {name!r} among {[button[0] for button in page.buttons]}"
        _, action, fields, sent = found[0]
        data = {**fields, **sent, **dict(typed)}
        return Page(self.client.post(action, data=data, follow_redirects=True, **more))

    def read(self, query, *args):
        with self.store.reading() as db:
            return query(db, *args)

    def write(self, change, *args):
        with self.store.writing() as db:
            return change(db, *args)
