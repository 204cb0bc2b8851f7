"""The doses as MQTT topics, and as the Home Assistant entities that read them."""

import re
from collections.abc import Sequence
from datetime import tzinfo
from typing import Any
from zlib import crc32

from homeadl.daemon.turn import Turn
from homeadl.events.times import day_bounds, iso
from homeadl.medication import Dose, Report, Schedule, Source, Status
from homeadl.medication.alerts import Alert, Kind
from homeadl.medication.slots import REACH
from homeadl.medication.wording import describe, message
from homeadl.store.doses import latest_evidence

PAUSED = "paused"

_PRESSED = '{"time": "{{ now().isoformat() }}"}'


def components(turn: Turn, schedule: Schedule) -> dict[str, dict[str, Any]]:
    """The entities for a schedule; a home without one gets none."""
    if not schedule.windows:
        return {}
    state = turn.topic("medication")

    def timestamp(name: str, field: str) -> dict[str, Any]:
        value = {"state_topic": state, "value_template": f"{{{{ value_json.{field} }}}}"}
        return {"platform": "sensor", "name": name, "device_class": "timestamp", **value}

    def button(name: str, command: str, icon: str) -> dict[str, Any]:
        press = {"command_topic": turn.topic(f"medication/{command}"), "command_template": _PRESSED}
        return {"platform": "button", "name": name, "icon": icon, **press}

    entities: dict[str, dict[str, Any]] = {
        "medication_overdue": {
            "platform": "binary_sensor",
            "name": "Medication overdue",
            "device_class": "problem",
            "state_topic": turn.topic("medication/overdue"),
            "json_attributes_topic": state,
            "json_attributes_template": "{{ {'doses': value_json.overdue} | tojson }}",
        },
        "medication_alert": {
            "platform": "event",
            "name": "Medication alert",
            "event_types": list(Kind),
            "state_topic": turn.topic("medication/alert"),
        },
        "last_dose": timestamp("Last dose", "last_dose"),
        "next_dose": timestamp("Next dose", "next_dose"),
        "confirm_dose": button("Confirm dose", "confirm", "mdi:check"),
        "undo_confirmation": button("Undo confirmation", "undo", "mdi:undo"),
    }
    if schedule.pillboxes:
        entities["mark_refill"] = button("That was a refill", "refill", "mdi:pill-multiple")
    for window in schedule.windows:
        own = f"value_json.doses.get('{_slug(window.name)}', {{}})"
        entities[f"dose_{_slug(window.name)}"] = {
            "platform": "sensor",
            "name": f"Dose {window.name}",
            "icon": "mdi:pill",
            "device_class": "enum",
            "options": [*Status, PAUSED],
            "state_topic": state,
            "value_template": f"{{{{ {own}.get('status') }}}}",
            "json_attributes_topic": state,
            "json_attributes_template": f"{{{{ {own} | tojson }}}}",
        }
    return entities


def show_doses(turn: Turn, schedule: Schedule, report: Report) -> None:
    """Bring the retained topics up to date."""
    now, zone = turn.now, turn.zone
    overdue = [dose for dose in report.doses if dose.needs_check and now < dose.slot.deadline]
    waiting = (d.slot.opens for d in report.doses if not d.confirmed and now < d.slot.closes)
    last = latest_evidence(turn.db, (Source.CONFIRMED, Source.PILLBOX), now)
    doses = {}
    for window in schedule.windows:
        slug = _slug(window.name)
        dose = _current([d for d in report.doses if _slug(d.slot.name) == slug], zone, now)
        resting = schedule.is_paused(now) and (not dose or dose.status is Status.UPCOMING)
        doses[slug] = (
            _dose_payload(dose, zone)
            if dose and not resting
            else {"name": window.name, "status": PAUSED}
        )
    state = {
        "doses": doses,
        "overdue": [
            {"dose": dose.slot.key, "status": dose.status, "message": message(dose, zone, now)}
            for dose in overdue
        ],
        "last_dose": _iso(last, zone),
        "next_dose": _iso(next(waiting, None), zone),
    }
    turn.show(turn.topic("medication"), state)
    turn.show(turn.topic("medication/overdue"), "ON" if overdue else "OFF")


def alert_payload(alert: Alert, zone: tzinfo) -> dict[str, str]:
    return {
        "event_type": alert.kind,
        "id": alert.id,
        "time": iso(alert.time, zone),
        "dose": alert.dose,
        "status": alert.status,
        "message": alert.message,
    }


def _current(doses: Sequence[Dose], zone: tzinfo, now: int) -> Dose | None:
    """Today's dose of one name: by the morning, yesterday's "taken" would mislead."""
    showing = [
        dose
        for dose in doses
        if now < max(day_bounds(dose.slot.day, zone)[1], dose.slot.deadline + REACH)
    ]
    begun = [dose for dose in showing if dose.slot.opens <= now or dose.confirmed]
    return begun[-1] if begun else next(iter(showing), None)


def _dose_payload(dose: Dose, zone: tzinfo) -> dict[str, object]:
    return {
        "name": dose.slot.name,
        "status": dose.status,
        "dose": dose.slot.key,
        "opens": iso(dose.slot.opens, zone),
        "closes": iso(dose.slot.closes, zone),
        "time": _iso(dose.time, zone),
        "possibly_repeated": dose.possibly_repeated,
        "message": describe(dose, zone),
    }


def _iso(moment: int | None, zone: tzinfo) -> str | None:
    return None if moment is None else iso(moment, zone)


def _slug(name: str) -> str:
    """A key for any name, and another for any other.

    >>> _slug("Late evening"), _slug("früh")
    ('late_evening', 'fr_h_89963d20')
    """
    name = name.casefold()
    plain = re.sub(r"[^a-z0-9]+", "_", name).strip("_")
    if plain.replace("_", " ") == name:
        return plain
    return f"{plain}_{crc32(name.encode()):x}".strip("_")
