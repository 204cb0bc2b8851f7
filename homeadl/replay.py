"""Publishing a log's events to a daemon, at their own pace or as fast as it stores them."""

import time
from collections.abc import Sequence
from datetime import tzinfo
from secrets import token_hex
from threading import Condition
from typing import Any

from paho.mqtt.client import Client, MQTTMessage

from homeadl.errors import BrokerError
from homeadl.events import Event
from homeadl.events.times import SECOND
from homeadl.progress import Report, silently
from homeadl.sources.message import write_message

AHEAD = 800
"""Events sent beyond the last one known to be stored. Mosquitto drops past 1,000 queued."""
PING_EVERY = 200
PATIENCE_S = 60
UNHEARD_PAUSE_S = 0.1
"""After each ping's worth of events, when no daemon is there to set the pace."""


class Replay:
    """Sends events, with pings between them whose echo says how far the daemon has got."""

    def __init__(self, client: Client, prefix: str, zone: tzinfo | None) -> None:
        self._client, self._prefix, self._zone = client, prefix, zone
        self._name = token_hex(4)
        self._status = ""
        self._stored = self._sent = self._pinged = 0
        self._news = Condition()
        client.on_message = self._on_message
        client.on_connect = lambda *_: self._subscribe()
        self._subscribe()
        self._receipt = client.publish(f"{prefix}/ping", self._name, 1)
        self._flush()  # the retained status has arrived by now, if there is one

    @property
    def heard(self) -> bool:
        """Whether a daemon is listening."""
        return self._status == "online"

    def wait_for_daemon(self) -> None:
        with self._news:
            self._news.wait_for(lambda: self.heard)

    def send(
        self,
        events: Sequence[Event],
        speed: float | None,
        report: Report = silently,
        longest_wait_s: float = float("inf"),
    ) -> None:
        """Send at ``speed`` times real time, or flat out if that is None."""
        due, previous = time.monotonic(), events[0].time if events else 0
        for count, event in enumerate(events, 1):
            if speed:
                due += min(max(event.time - previous, 0) / SECOND / speed, longest_wait_s)
                previous = event.time
                time.sleep(max(due - time.monotonic(), 0))
            payload = write_message(event, self._zone)
            self._receipt = self._client.publish(f"{self._prefix}/event", payload, 1)
            self._sent += 1
            if self._sent - self._pinged >= PING_EVERY:
                self._await(self._sent - AHEAD + PING_EVERY)
            if speed or not count % PING_EVERY:
                report("Replaying", count / len(events))
        self._flush()
        if self.heard:
            self._await(self._sent)

    def _await(self, stored: int) -> None:
        self._pinged = self._sent
        if not self._status:
            self._flush()
            time.sleep(UNHEARD_PAUSE_S)
            self._stored = self._sent
            return
        for _ in range(PATIENCE_S // 5):  # an echo is lost if the daemon or the broker restarts
            self._client.publish(f"{self._prefix}/ping", f"{self._name} {self._sent}", 1)
            with self._news:
                if self._news.wait_for(lambda: self._stored >= stored, 5):
                    return
        raise BrokerError(
            f"the daemon has stored nothing for {PATIENCE_S} s; start it and replay the log again, "
            "which adds nothing twice"
        )

    def _flush(self) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not self._receipt.rc and not self._receipt.is_published():
            if time.monotonic() > deadline:
                break
            time.sleep(0.002)
        if self._receipt.rc or not self._receipt.is_published():
            raise BrokerError(
                "the broker went away; replay the log again, which adds nothing twice"
            )

    def _subscribe(self) -> None:
        self._client.subscribe([(f"{self._prefix}/{name}", 0) for name in ("status", "pong")])

    def _on_message(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        text = message.payload.decode(errors="replace")
        name, _, count = text.partition(" ")
        with self._news:
            if message.topic.endswith("/status"):
                self._status = text
            elif name == self._name and count.isdecimal():
                self._stored = max(self._stored, int(count))
            self._news.notify()
