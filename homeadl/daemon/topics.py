"""The daemon's own input topics."""

from homeadl.daemon.turn import Message, Part, Turn
from homeadl.sources.casas import WallClock
from homeadl.sources.message import read_message
from homeadl.store.runs import request_run


class EventTopic(Part):
    """Takes CASAS lines and JSON events."""

    def __init__(self, turn: Turn) -> None:
        self.topics = (turn.topic("event"),)
        self._clock = WallClock(turn.zone)

    def receive(self, turn: Turn, message: Message) -> None:
        received = None if message.retained else message.received
        event = read_message(message.payload, self._clock, received)
        known = turn.sensors.resolve(turn.db, event.sensor)
        if known.qos != message.qos:
            turn.sensors.hear(turn.db, known, min(event.time, message.received), message.qos)
        turn.heard.append(event)


class RetrainTopic(Part):
    """Any message asks for a training run."""

    def __init__(self, turn: Turn) -> None:
        self.topics = (turn.topic("retrain"),)

    def receive(self, turn: Turn, message: Message) -> None:
        if not message.retained:
            request_run(turn.db, message.received)


class PingTopic(Part):
    """Echoes a message once everything sent before it is stored, so a sender can pace itself."""

    def __init__(self, turn: Turn) -> None:
        self.topics = (turn.topic("ping"),)
        self._pings: list[bytes] = []

    def receive(self, turn: Turn, message: Message) -> None:
        self._pings.append(message.payload[:100])

    def advance(self, turn: Turn) -> None:
        for ping in self._pings:
            turn.publish(turn.topic("pong"), ping.decode(errors="replace"))
        self._pings.clear()
