"""The demo: an embedded broker, the daemon, and a simulated home with a week behind it."""

import socket
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from threading import Event as Flag
from threading import Thread
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from iotcore import Broker
from msgspec.structs import replace
from paho.mqtt.client import Client, MQTTMessage

from homeadl.daemon.service import run_daemon
from homeadl.errors import BrokerError
from homeadl.events import Event
from homeadl.events.times import HOUR, day_bounds, day_of, wall_clock
from homeadl.home.importing import import_events
from homeadl.home.schedule import set_windows
from homeadl.home.timeline import refresh_timeline
from homeadl.home.zone import home_zone
from homeadl.medication import Window, parse_window
from homeadl.mqtt import connected
from homeadl.replay import Replay
from homeadl.settings import Settings, load_settings
from homeadl.simulator import DOSES, PILL_BOX, simulate
from homeadl.store import Store
from homeadl.store.runs import request_run

DAYS_BEHIND, DAYS_AHEAD = 7, 7
STARTS_AT = 17 * HOUR
LONGEST_WAIT_S = 1.5

_BROKER_CONFIG = """
id = 0
[router]
max_connections = 100
max_outgoing_packet_count = 200
max_segment_size = 10000000
max_segment_count = 4
[v5.1]
name = "demo"
listen = "127.0.0.1:{port}"
next_connection_delay_ms = 1
[v5.1.connections]
connection_timeout_ms = 60000
max_payload_size = 1000000
max_inflight_count = 100
"""


def run_demo(
    folder: Path,
    web: str | None,
    speed: float,
    on_label: Callable[[dict[str, Any]], None],
    stop: Flag,
) -> None:
    """Run until ``stop`` is set, in a folder of its own. No setting of a real home applies."""
    with _embedded_broker(folder) as url:
        settings = load_settings(
            environ={}, broker=url, data_dir=folder / "home", clock="events", web=web
        )
        zone, to_come = _furnish(settings)
        replay = Thread(
            target=_replay, args=(settings, zone, to_come, speed, on_label), daemon=True
        )
        replay.start()
        run_daemon(settings, stop)


def dose_windows() -> list[Window]:
    """The simulated resident's schedule."""
    return [
        replace(parse_window(f"{name}={hours}"), pillboxes=(PILL_BOX,))
        for name, hours in DOSES.items()
    ]


@contextmanager
def _embedded_broker(folder: Path) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    config = folder / "broker.toml"
    config.write_text(_BROKER_CONFIG.format(port=port))
    with Broker(listen="127.0.0.1", config_path=str(config)):
        yield f"mqtt://127.0.0.1:{port}"


def _furnish(settings: Settings) -> tuple[ZoneInfo, Sequence[Event]]:
    """Store the labelled week and a dose schedule, and return the events that are yet to come."""
    with Store(settings.data_dir) as store:
        with store.reading() as db:
            zone = home_zone(db)
        today = day_of(wall_clock(), zone)
        events = simulate(DAYS_BEHIND + DAYS_AHEAD, start=today - timedelta(DAYS_BEHIND), zone=zone)
        cut = bisect_left(events, day_bounds(today, zone)[0] + STARTS_AT, key=lambda e: e.time)
        import_events(store, events[:cut], zone)
        refresh_timeline(store)  # or the page would open before the week is drawn
        with store.writing() as db:
            set_windows(db, dose_windows(), events[cut - 1].time, since=events[0].time)
            request_run(db, wall_clock())
    return zone, [replace(event, label=None) for event in events[cut:]]


def _replay(
    settings: Settings,
    zone: ZoneInfo,
    events: Sequence[Event],
    speed: float,
    on_label: Callable[[dict[str, Any]], None],
) -> None:
    def show(_client: Client, _data: Any, message: MQTTMessage) -> None:
        on_label(msgspec.json.decode(message.payload))

    with suppress(BrokerError), connected(settings) as client:  # the broker ends with the demo
        client.message_callback_add(f"{settings.prefix}/label", show)
        client.subscribe(f"{settings.prefix}/label")
        replay = Replay(client, settings.prefix, zone)
        replay.wait_for_daemon()
        replay.send(events, speed, longest_wait_s=LONGEST_WAIT_S)
