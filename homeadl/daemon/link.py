"""The daemon's connection to the broker. Callbacks only enqueue; the loop does the work."""

import logging
import sys
import time
from collections.abc import Iterable, Sequence
from threading import Lock, Thread
from typing import Any

from paho.mqtt.client import Client, ConnectFlags, MQTTMessage, MQTTMessageInfo
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from homeadl.daemon.inbox import Arrival, Inbox
from homeadl.daemon.turn import Message
from homeadl.events.times import wall_clock
from homeadl.mqtt import KEEPALIVE_S, cannot_reach, new_client
from homeadl.settings import Settings

log = logging.getLogger(__name__)

IN_FLIGHT = 1000
"""Messages that the broker may send ahead of our acknowledgements: one commit serves them all."""
LARGEST_PACKET = 8_000_000
SESSION_S = 30 * 24 * 3600


class Link:
    """Keeps a persistent session, and reconnects by itself."""

    def __init__(self, settings: Settings, session: str, inbox: Inbox) -> None:
        self.connected = False
        self.connection = 0
        self.changed_at = time.monotonic()
        self._settings, self._inbox = settings, inbox
        self._status = f"{settings.prefix}/status"
        self._topics: Sequence[str] = ()
        self._complaint = ""
        self._resumed = False
        self._acking = Lock()
        self._thread: Thread | None = None
        name = f"homeadl:{settings.prefix}:{session}"
        client = self._client = new_client(settings, name, manual_ack=True)
        client.will_set(self._status, "offline", qos=1, retain=True)
        client.reconnect_delay_set(1, 4)
        client.on_connect, client.on_subscribe = self._on_connect, self._on_subscribe
        client.on_message, client.on_disconnect = self._on_message, self._on_disconnect
        client.on_pre_connect = lambda *_: self._lose()
        client.on_connect_fail = lambda *_: self._complain(sys.exception())

    def start(self, topics: Sequence[str]) -> None:
        self._topics = topics
        properties = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        properties.SessionExpiryInterval = SESSION_S
        properties.ReceiveMaximum = IN_FLIGHT
        properties.MaximumPacketSize = LARGEST_PACKET
        self._client.connect_async(
            *self._settings.broker_address, KEEPALIVE_S, clean_start=False, properties=properties
        )
        self._client.loop_start()
        self._thread = self._client._thread  # paho offers no other way to see its thread die

    def stop(self) -> None:
        """Leave in good order, asking the broker to publish the will all the same."""
        self._inbox.close()
        self._client.disconnect(ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message"))
        if self._thread and self.connected:
            self._thread.join(2)

    @property
    def alive(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def acknowledge(self, arrivals: Iterable[Arrival]) -> None:
        """An id from an earlier connection now means another message, and must not be sent."""
        with self._acking:
            for message, connection, packet_id in arrivals:
                if connection == self.connection:
                    self._client.ack(packet_id, message.qos)

    def publish(
        self, topic: str, payload: bytes | str, qos: int = 0, *, retain: bool = False
    ) -> MQTTMessageInfo:
        return self._client.publish(topic, payload, qos, retain)

    def say_status(self, *, online: bool) -> None:
        self.publish(self._status, "online" if online else "offline", 1, retain=True)

    def _on_connect(
        self, client: Client, _data: Any, flags: ConnectFlags, code: ReasonCode, _properties: Any
    ) -> None:
        if code.is_failure:
            self._complain(code)
            return
        # The broker handles packets in order, so the subscription stands before anyone sees this.
        client.subscribe([(topic, SubscribeOptions(qos=1)) for topic in self._topics])
        self.say_status(online=True)
        self.connected, self.changed_at, self._complaint = True, time.monotonic(), ""
        self._resumed = flags.session_present
        self._inbox.wake()

    def _on_subscribe(
        self, _client: Client, _data: Any, _id: int, codes: list[ReasonCode], _properties: Any
    ) -> None:
        # Not on connecting: until the subscription stands, an event can go unheard.
        session = "resuming our session" if self._resumed else "in a new session"
        log.info("connected to %s:%d, %s", *self._settings.broker_address, session)
        for topic, code in zip(self._topics, codes, strict=False):
            if code.is_failure:
                log.error("the broker refuses %s (%s); check its access rules", topic, code)

    def _on_message(self, _client: Client, _data: Any, raw: MQTTMessage) -> None:
        message = Message(raw.topic, bytes(raw.payload), wall_clock(), bool(raw.retain), raw.qos)
        self._inbox.put(Arrival(message, self.connection, raw.mid))

    def _on_disconnect(
        self, _client: Client, _data: Any, _flags: Any, code: ReasonCode, _properties: Any
    ) -> None:
        if code.is_failure and not self._complaint:
            self._complain(f"it closed the connection: {code}")
        self._lose()

    def _lose(self) -> None:
        with self._acking:
            self.connection += 1
            if self.connected:
                self.connected, self.changed_at = False, time.monotonic()
                self._inbox.wake()

    def _complain(self, cause: object) -> None:
        complaint = cannot_reach(self._settings, cause)
        if complaint != self._complaint:
            log.warning("%s. Trying again until it answers", complaint)
        self._complaint = complaint
