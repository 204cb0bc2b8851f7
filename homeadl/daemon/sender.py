"""Sending what a committed turn has to say. While the broker is away, nothing piles up."""

from paho.mqtt.client import MQTTMessageInfo

from homeadl.daemon.link import Link
from homeadl.daemon.turn import Turn
from homeadl.store import Store
from homeadl.store.outbox import read_letters, remove_letters


class Sender:
    """Knows what each retained topic holds, and which stored letters the broker has yet to take."""

    def __init__(self, link: Link, store: Store) -> None:
        self._link, self._store = link, store
        self._shown: dict[str, bytes] = {}
        self._posted: dict[int, MQTTMessageInfo] = {}

    @property
    def waiting(self) -> bool:
        """Whether a letter is on its way to the broker."""
        return bool(self._posted) and self._link.connected

    def send(self, turn: Turn) -> None:
        changed = {topic: now for topic, now in turn.shown.items() if self._shown.get(topic) != now}
        self._shown |= changed
        if not (turn.connected and self._link.connected):
            return
        if turn.show_all:
            self._link.say_status(online=True)
        for topic, payload in turn.published:
            self._link.publish(topic, payload)
        for topic, payload in (self._shown if turn.joined or turn.show_all else changed).items():
            self._link.publish(topic, payload, 1, retain=True)
        if turn.delivered or turn.joined or turn.show_all:
            self._post_letters()

    def _post_letters(self) -> None:
        with self._store.reading() as db:
            letters = read_letters(db)
        for number, (topic, payload) in letters.items():
            if number not in self._posted:  # paho itself repeats those that it has
                receipt = self._link.publish(topic, payload, 1)
                if not receipt.rc:
                    self._posted[number] = receipt

    def strike_delivered(self) -> None:
        """Forget the letters that the broker has acknowledged."""
        if done := [number for number, receipt in self._posted.items() if receipt.is_published()]:
            with self._store.writing() as db:
                remove_letters(db, done)
            for number in done:
                del self._posted[number]
