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
    time, key = _time_of(command, turn), command.dose
    held = not command.time and time - not_before > TOGETHER and "/" not in key
    if name != "confirm":
        if held:
            raise InputError(
                "the command was delayed and names neither time nor day; send it again"
            )
        source = Source.CONFIRMED if name == "undo" else Source.PILLBOX
        dismiss_latest(turn.db, turn.zone, time, source, key)
    else:
        confirm(turn.db, turn.zone, time, _dose_meant(turn, key, not_before) if held else key)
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


def _time_of(command: _Command, turn: Turn) -> int:
    # A replay has its own present, which the button's clock knows nothing of.
    stated = command.time and turn.settings.clock == "wall"
    time = parse_time(command.time, turn.zone) if stated else turn.now
    if time < CLOCK_SET or (turn.now > CLOCK_SET and time > turn.now + TOGETHER):
        raise InputError("the sender's clock or homeadl's is wrong; set it, and send this again")
    return time


def _dose_meant(turn: Turn, name: str, not_before: int) -> str:
    """A press that was held up since the morning must not confirm the evening's dose."""
    then = slot_near(turn.db, turn.zone, not_before) if turn.now - not_before < DAY else None
    if then and then == slot_near(turn.db, turn.zone, turn.now):
        return name or then.key
    return NO_DOSE
