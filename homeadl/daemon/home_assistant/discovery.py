"""The one discovery message that makes homeadl a device in Home Assistant."""

import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

from homeadl.sources.home_assistant.entities import slug

Component = dict[str, Any]

_RUNNING = "running"  # the blueprint waits on this entity


def device_name(prefix: str) -> str:
    """What a home's entity ids start with. It always says "homeadl", which marks them as ours.

    >>> device_name("homeadl"), device_name("homeadl/gran"), device_name("Gran")
    ('homeadl', 'homeadl_gran', 'homeadl_gran')
    """
    name = re.sub(r"[^a-z0-9_]", lambda letter: f"{ord(letter[0]):x}", slug(prefix))
    return name if f"{name}_".startswith("homeadl_") else f"homeadl_{name}".rstrip("_")


def own_components(prefix: str, options: Sequence[str]) -> dict[str, Component]:
    """The entities of activity recognition; ``options`` are the activities' names."""

    def showing(topic: str, key: str, platform: str, name: str, **more: Any) -> Component:
        state = {"state_topic": f"{prefix}/home_assistant/{topic}"}
        template = {"value_template": f"{{{{ value_json.{key} }}}}"}
        return {"platform": platform, "name": name, **state, **template, **more}

    def present(key: str, platform: str, name: str, **more: Any) -> Component:
        return showing("present", key, platform, name, **more)

    def health(key: str, name: str, **more: Any) -> Component:
        return showing("health", key, "sensor", name, entity_category="diagnostic", **more)

    def attributes(topic: str, key: str) -> Component:
        return {
            "json_attributes_topic": f"{prefix}/home_assistant/{topic}",
            "json_attributes_template": f"{{{{ value_json.{key} | to_json }}}}",
        }

    return {
        "activity": present(
            "activity",
            "sensor",
            "Activity",
            icon="mdi:human-greeting-variant",
            device_class="enum",
            options=options,
            **attributes("present", "about"),
        ),
        "room": present("room", "sensor", "Room", icon="mdi:floor-plan"),
        "asleep": present("asleep", "binary_sensor", "Asleep", icon="mdi:sleep"),
        "away": present("away", "binary_sensor", "Away", icon="mdi:home-export-outline"),
        "correct_activity": present(
            "activity",
            "select",
            "Correct activity",
            icon="mdi:pencil",
            options=options,
            command_topic=f"{prefix}/home_assistant/correct",
        ),
        "episode": {
            "platform": "event",
            "name": "Episode",
            "icon": "mdi:timeline-clock-outline",
            "state_topic": f"{prefix}/episode",
            "event_types": ["ended"],
            "value_template": "{{ dict(value_json, event_type='ended') | to_json }}",
        },
        "retrain": {
            "platform": "button",
            "name": "Retrain",
            "icon": "mdi:school-outline",
            "entity_category": "config",
            "command_topic": f"{prefix}/retrain",
        },
        "model_trained": health("trained", "Model trained", device_class="timestamp"),
        "model_score": health(
            "score", "Held-out accuracy", icon="mdi:bullseye-arrow", unit_of_measurement="%"
        ),
        "last_training": health(
            "outcome", "Last training", icon="mdi:history", **attributes("health", "training")
        ),
        "silent_sensors": health(
            "silent",
            "Silent sensors",
            icon="mdi:motion-sensor-off",
            **attributes("health", "which"),
        ),
        _RUNNING: {
            "platform": "binary_sensor",
            "name": "Running",
            "device_class": "connectivity",
            "entity_category": "diagnostic",
            "state_topic": f"{prefix}/status",
            "payload_on": "online",
            "payload_off": "offline",
        },
    }


def discovery(
    prefix: str, components: Mapping[str, Component], removed: Mapping[str, str]
) -> dict[str, Any]:
    """``removed`` gives the platform of each entity that Home Assistant should delete."""
    device, release = device_name(prefix), version("homeadl")
    described = {key: {"platform": platform} for key, platform in removed.items()}
    for key, component in components.items():
        described[key] = {
            "unique_id": f"{device}_{key}",
            "default_entity_id": f"{component['platform']}.{device}_{key}",
            **({} if key == _RUNNING else {"availability_topic": f"{prefix}/status"}),
            **component,
        }
    return {
        "device": {
            "identifiers": [device],
            "name": device.replace("_", " "),
            "manufacturer": "homeadl",
            "model": "Activity recognition",
            "sw_version": release,
        },
        "origin": {"name": "homeadl", "sw_version": release},
        "qos": 1,
        "components": described,
    }
