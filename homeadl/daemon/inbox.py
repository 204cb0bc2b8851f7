"""Messages on their way from the network thread to the loop."""

from collections import deque
from threading import Condition
from typing import NamedTuple

from homeadl.daemon.turn import Message

MOST_BYTES = 16_000_000
_OVERHEAD = 400  # of the Python objects round a payload


class Arrival(NamedTuple):
    """A message, with what it takes to acknowledge it. Packet ids start anew on each connection."""

    message: Message
    connection: int
    packet_id: int


class Inbox:
    """A queue of bounded size. When it is full the network waits, and the broker holds the rest."""

    def __init__(self) -> None:
        self._arrivals: deque[Arrival] = deque()
        self._bytes = 0
        self._woken = self._closed = False
        self._changed = Condition()

    def put(self, arrival: Arrival) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._bytes < MOST_BYTES or self._closed)
            self._arrivals.append(arrival)
            self._bytes += _size(arrival)
            self._changed.notify_all()

    def take(self, most: int, timeout: float) -> list[Arrival]:
        """Whatever has arrived, after waiting for a message, a wake or the timeout."""
        with self._changed:
            self._changed.wait_for(lambda: self._arrivals or self._woken, timeout)
            self._woken = False
            taken = [self._arrivals.popleft() for _ in range(min(most, len(self._arrivals)))]
            self._bytes -= sum(map(_size, taken))
            self._changed.notify_all()
        return taken

    def wake(self) -> None:
        """Make the loop take a turn now."""
        with self._changed:
            self._woken = True
            self._changed.notify_all()

    def close(self) -> None:
        """Nobody will take any more, so never block again."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()


def _size(arrival: Arrival) -> int:
    return len(arrival.message.payload) + len(arrival.message.topic) + _OVERHEAD
