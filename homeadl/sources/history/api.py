"""A running Home Assistant, whatever its database. It alone knows areas and labels."""

import json
from collections.abc import Iterator
from datetime import UTC
from http import HTTPStatus
from http.client import HTTPException
from typing import TypeVar
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import ProxyHandler, Request, build_opener

import msgspec
from msgspec import Struct, structs

from homeadl.errors import InputError
from homeadl.events.times import DAY, iso
from homeadl.sources.history.records import History, Row
from homeadl.sources.home_assistant.entities import DOMAINS, Entity, described
from homeadl.sources.home_assistant.payloads import decode, time_of

T = TypeVar("T")

LARGEST_REPLY = 200_000_000
_ANSWER_S = 120
_ENTITIES_AT_ONCE = 300  # a template's output is limited

_PLACES = """
{%- set found = namespace(all={}) -%}
{%- for id in ids -%}
  {%- set device = device_id(id) -%}
  {%- set wanted = label_id(label) or label -%}
  {%- set found.all = dict(found.all, **{id: {
    'area': area_name(id) or '',
    'labelled': wanted in labels(id),
    'device_labelled': device is not none and wanted in labels(device),
    'ours': device is not none and device_attr(device, 'manufacturer') == 'homeadl'}}) -%}
{%- endfor -%}
{{ found.all | to_json }}"""


class _Config(Struct):
    time_zone: str


class _State(Struct):
    state: str
    last_changed: str
    entity_id: str = ""
    attributes: dict[str, object] = {}


class _Place(Struct):
    area: str
    labelled: bool
    device_labelled: bool
    ours: bool


class Api:
    """Home Assistant's REST interface, with a long-lived access token."""

    def __init__(self, url: str, token: str) -> None:
        self._url, self._token = url.rstrip("/").removesuffix("/api"), token.strip()
        if not (self._token and self._token.isascii() and self._token.isprintable()):
            raise InputError(
                "a URL needs a token; make one in your Home Assistant profile, under Security"
            )

    def history(self, label: str, days: int, now: int) -> tuple[History, set[str]]:
        """The last ``days``, and the ids of the entities that the blueprint would forward."""
        zone = self._ask("config", _Config).time_zone
        states = self._ask("states", list[_State])
        states = [state for state in states if state.entity_id.partition(".")[0] in DOMAINS]
        places: dict[str, _Place] = {}
        for first in range(0, len(states), _ENTITIES_AT_ONCE):
            ids = [state.entity_id for state in states[first : first + _ENTITIES_AT_ONCE]]
            request = {"template": _PLACES, "variables": {"ids": ids, "label": label}}
            places |= self._ask("template", dict[str, _Place], request)
        entities = [
            _entity(state, place)
            for state in states
            if (place := places.get(state.entity_id)) and not place.ours
        ]
        labelled = {name for name, at in places.items() if at.labelled or at.device_labelled}
        start = now - days * DAY
        return History(entities, lambda entity: self._rows(entity, start, now), now, zone), labelled

    def _rows(self, entity: Entity, start: int, end: int) -> Iterator[Row]:
        query = urlencode({"filter_entity_id": entity.entity_id, "end_time": iso(end, UTC)})
        path = f"history/period/{quote(iso(start, UTC))}?{query}&minimal_response&no_attributes"
        for states in self._ask(path, list[list[_State]]):
            yield from ((time_of(state.last_changed), state.state) for state in states)

    def _ask(self, path: str, shape: type[T], body: object = None) -> T:
        data = None if body is None else json.dumps(body).encode()
        try:
            request = Request(f"{self._url}/api/{path}", data, {"Content-Type": "application/json"})
            # The token is for this host: not for a proxy, nor for wherever a redirect leads.
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
            with build_opener(ProxyHandler({})).open(request, timeout=_ANSWER_S) as reply:
                payload = reply.read(LARGEST_REPLY + 1)
        except HTTPError as error:
            refused = error.code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
            advice = (
                "make a long-lived access token in an administrator's profile, under Security"
                if refused
                else "check that this is Home Assistant's address, and that History is enabled"
            )
            raise InputError(
                f"{self._url} answers {error.code} {error.reason}; {advice}"
            ) from error
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise InputError(f"cannot reach {self._url} ({cause}); check the address") from error
        return decode(payload, msgspec.json.Decoder(shape), f"{self._url}'s reply", LARGEST_REPLY)


def _entity(state: _State, place: _Place) -> Entity:
    entity = described(state.entity_id, state.attributes)
    return structs.replace(entity, area=place.area, chosen=place.labelled)
