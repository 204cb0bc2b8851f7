"""The page in Chromium, at a phone's size, served by the real daemon beside Mosquitto."""

import re
import shutil
from contextlib import ExitStack
from datetime import UTC, datetime, time, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from homeadl.events.times import day_of, wall_clock
from homeadl.home.importing import import_events
from homeadl.home.schedule import set_windows
from homeadl.home.timeline import refresh_timeline
from homeadl.medication import Window
from homeadl.simulator import simulate
from homeadl.store import Store
from homeadl.store.runs import RunStatus, add_run
from tests.rig import free_port, wait_until
from tests.web.ingress import PEER, ingress
from tests.web.visitor import PAGES

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)

pytestmark = pytest.mark.browser
both_ways = pytest.mark.parametrize("behind_ingress", [False, True], ids=["direct", "ingress"])

# Whenever the tests run, it is between 16:00 and 17:00 somewhere.
ZONE = ZoneInfo(f"Etc/GMT{(datetime.now(UTC).hour - 16 + 12) % 24 - 12:+}")
OWN_ACTIVITY = re.compile("breakfast|lunch|Watch TV|Toilet")
"""What the simulated home's labels name, and the starter model cannot."""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need Chromium: apt install chromium"
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    """Six labelled days up to now, a dose that is due, and last night's run behind them."""
    folder, now = tmp_path_factory.mktemp("browser") / "home", wall_clock()
    today = day_of(now, ZONE)
    events = simulate(7, start=today - timedelta(6), zone=ZONE)
    with Store(folder) as store:
        import_events(store, [event for event in events if event.time < now], ZONE)
        refresh_timeline(store)
        with store.writing() as db:
            set_windows(db, [Window("tea", time(15), time(19), pillboxes=("Tin",))], now)
            add_run(db, RunStatus.KEPT, now, night=str(today), reason="Nothing to learn.")
    return folder


@pytest.fixture
def opening(browser, week, daemon, tmp_path):
    """Starts a daemon and opens its page. A script error or a request elsewhere fails the test."""
    faults = []

    def start(behind_ingress=False, empty=False, scripts=True, **settings):
        if not empty:
            shutil.copytree(week, tmp_path / "home")
        port = free_port()
        settings |= {"retrain_seconds": "10", "web_ingress": PEER if behind_ingress else ""}
        env = {f"HOMEADL_{name.upper()}": value for name, value in settings.items()}
        process = daemon("--web", f"127.0.0.1:{port}", "--timezone", ZONE.key, env=env)
        wait_until(lambda: "web page is at" in process.log)
        site = stack.enter_context(ingress(port)) if behind_ingress else f"http://127.0.0.1:{port}"
        context = browser.new_context(
            viewport={"width": 360, "height": 740},
            has_touch=True,
            java_script_enabled=scripts,
            reduced_motion="reduce",
        )
        page = stack.enter_context(context).new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda r: r.url.startswith((site, "data:")) or faults.append(r.url))
        page.goto(f"{site}/")
        return SimpleNamespace(page=page, site=site, daemon=process)

    with ExitStack() as stack:
        yield start
    assert faults == []


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def an_episode(page):
    """A line of the list that has settled, and so will stay as it is."""
    if page.locator("#morning").get_attribute("open") is None:
        page.locator("#morning > summary").click()
    line = page.locator("#morning > ul > li:has(> a)").first
    return page.locator(f"#{line.get_attribute('id')}")


@both_ways
def test_correcting_retraining_and_confirming(opening, listener, behind_ingress):
    page = opening(behind_ingress).page

    line = an_episode(page)
    before = line.inner_text()
    line.tap()
    button(page.get_by_role("dialog"), "Working").tap()
    expect(line).to_contain_text(re.compile(r"Working.*Answered", re.DOTALL))
    expect(line).to_be_in_viewport()
    button(page, "Undo").tap()
    expect(line).to_have_text(before, use_inner_text=True)

    line.tap()
    page.get_by_label("Something else").fill("Piano <b>practice")
    page.keyboard.press("Enter")
    expect(line).to_contain_text("Piano <b>practice")

    expect(page.locator("#doses")).to_contain_text("Not confirmed yet")
    button(page, "Confirm that the tea dose was taken").tap()
    expect(page.locator("#doses .tag")).to_have_text("Taken")
    listener.wait_for("homeadl/medication", lambda heard: '"taken"' in heard.text)

    expect(page.locator("#diary")).not_to_contain_text(OWN_ACTIVITY)
    page.get_by_role("link", name="Model").tap()
    button(page, "Retrain now").tap()
    expect(page.locator("#serving")).to_contain_text("own model", timeout=180_000)
    expect(page.locator("#runs")).to_contain_text(re.compile(r"\+\d+\.\d points"))
    expect(page.get_by_role("region", name="Confusion matrix")).to_contain_text("Sleep")
    page.get_by_role("link", name="Today").tap()
    expect(page.locator("#diary")).to_contain_text(OWN_ACTIVITY)
    expect(page.locator("#diary")).to_contain_text("Piano <b>practice")

    page.get_by_role("link", name="Model").tap()
    button(page.locator("#run-0"), "Roll back").tap()
    expect(page.locator("#serving")).to_contain_text("The starter model")


def test_the_page_follows_the_home_and_says_when_it_cannot(opening, listener, mosquitto):
    home = opening(empty=True)
    page = home.page
    expect(page.get_by_role("heading", level=1)).to_have_text("Waiting for the first sensor")
    listener.publish("homeadl/event", {"sensor": "Stove", "room": "Kitchen", "value": "ON"})
    expect(page.get_by_role("heading", level=1)).to_have_text("Today")

    page.get_by_role("link", name="Not right?").tap()
    button(page.get_by_role("dialog"), "Eating").tap()
    listener.wait_for("homeadl/activity", lambda heard: heard.json["activity"] == "Eat")
    expect(page.locator("#now h2")).to_have_text("Eating")

    mosquitto.stop()
    expect(page.get_by_text("The sensors are not being heard")).to_be_visible()
    home.daemon.stop()
    expect(page.get_by_text("homeadl is not answering")).to_be_visible()


def test_by_keyboard_alone_with_a_password(opening):
    page = opening(web_password="a long phrase").page
    expect(page.get_by_label("Password")).to_be_focused()
    page.keyboard.type("a long phrase\n")
    line = an_episode(page).locator("a")
    line.focus()
    with page.expect_response(lambda response: response.url == page.url):
        pass  # the page refreshes itself, and the focus must stay
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="What was this?")).to_be_focused()
    for key in ("Tab", "Tab", "Tab", "Enter"):  # past Close and Adjust, to the first activity
        page.keyboard.press(key)
    expect(line).to_contain_text("Answered")
    expect(line).to_be_focused()


def test_a_near_tap_finds_its_episode_and_a_mistake_keeps_the_form(opening):
    page = opening().page
    mark = page.locator("#lane-bathroom a").last  # nothing lies to its right
    mark.scroll_into_view_if_needed()
    box, start = mark.bounding_box(), re.search(r"\d\d:\d\d", mark.text_content())[0]
    page.touchscreen.tap(box["x"] + box["width"] + 6, box["y"] + 5)
    sheet = page.get_by_role("dialog")
    expect(sheet).to_contain_text(f"{start} to")
    sheet.get_by_text("Adjust the start or end").tap()
    sheet.get_by_label("Until").fill("2020-01-01T00:00")
    button(sheet, "Bathing").tap()
    expect(sheet.get_by_role("alert")).to_contain_text("must end after it starts")
    expect(sheet.get_by_label("Until")).to_have_value("2020-01-01T00:00")


def test_without_script(opening):
    page = opening(scripts=False).page
    an_episode(page).tap()
    button(page, "Working").tap()
    expect(page.get_by_role("status")).to_contain_text("Saved: Working")


def test_every_page_fits_a_small_phone_with_room_for_a_thumb(opening):
    home = opening()
    small = """targets => targets.filter(target => {
        const box = target.getBoundingClientRect();
        return box.width > 0 && Math.min(box.width, box.height) < 40;
    }).map(target => target.textContent)"""
    for address in (*PAGES, "/?events=1", f"/correct?start={wall_clock() - 10**9}"):
        home.page.goto(home.site + address)
        assert home.page.evaluate("document.documentElement.scrollWidth") == 360, address
        targets = home.page.locator("button, a.button, a.row, summary, .tabs a, select")
        assert targets.evaluate_all(small) == [], address
