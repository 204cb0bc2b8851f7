"""The MQTT commands with which a person confirms a dose, undoes that or marks a refill."""

import msgspec
from msgspec import Struct

from homeadl.daemon.turn import Message, Turn
from homeadl.errors import InputError
from homeadl.events.times import DAY
from homeadl.home.confirmations import confirm, dismiss_latest, slot_near
from homeadl.medication import Source
from homeadl.medication.evidence import CLOCK_SET, NO_DOSE, TOGETHER
from homeadl.sources.casas import parse_time

COMMANDS = ("confirm", "undo", "refill")
LARGEST_PAYLOAD = 1024


class _Command(Struct, forbid_unknown_fields=True):
    """``time`` is when the person gave it, which makes a second delivery harmless."""

    dose: str = ""
    time: str = ""


def obey(turn: Turn, message: Message, not_before: int) -> int:
    """Carry out a command, and return its time.

    One that states no time was given between ``not_before`` and now: the broker may have held it.
    """
    command, name = _read(message.payload), message.topic.rpartition("/")[2]
    time, key = _time_of(command, turn, message), command.dose
    held = not command.time and time - not_before > TOGETHER and "/" not in key
    if name != "confirm":
        if held:
            raise InputError(
                "the command was delayed and names neither time nor day; send it again"
            )
        source = Source.CONFIRMED if name == "undo" else Source.PILLBOX
        dismiss_latest(turn.db, turn.zone, time, source, key)
    else:
        key = _dose_meant(turn, key, not_before, time) if held else key
        confirm(turn.db, turn.zone, time, key)
    return time


def _read(payload: bytes) -> _Command:
    if len(payload) > LARGEST_PAYLOAD:
        raise InputError(f"the payload is over {LARGEST_PAYLOAD} bytes; send only dose and time")
    try:
        text = payload.decode().strip()
        if text.startswith("{"):
            return msgspec.json.decode(text, type=_Command)
    except (UnicodeDecodeError, msgspec.DecodeError) as error:
        raise InputError(f"the payload is no command: {error}") from error
    return _Command("" if text == "PRESS" else text)


def _time_of(command: _Command, turn: Turn, message: Message) -> int:
    if turn.settings.clock == "events":  # a replay has a present of its own
        time = turn.now
    else:
        time = parse_time(command.time, turn.zone) if command.time else message.received
    if time < CLOCK_SET or (turn.now > CLOCK_SET and time > turn.now + TOGETHER):
        raise InputError("the sender's clock or homeadl's is wrong; set it, and send this again")
    return time


def _dose_meant(turn: Turn, name: str, start: int, end: int) -> str:
    """A press that was held up since the morning must not confirm the evening's dose."""
    then = slot_near(turn.db, turn.zone, start) if end - start < DAY else None
    if then and then == slot_near(turn.db, turn.zone, end):
        return name or then.key
    return NO_DOSE
