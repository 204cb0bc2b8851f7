"""JSON and times from the wire, within limits."""

from datetime import datetime
from typing import TypeVar

import msgspec

from homeadl.errors import InputError
from homeadl.events.times import from_datetime
from homeadl.sources.dates import YEARS

T = TypeVar("T")


def decode(payload: bytes, decoder: msgspec.json.Decoder[T], what: str, largest: int) -> T:
    """``payload`` as the decoder's type, or an error that names ``what`` it should have been."""
    if len(payload) > largest:
        raise InputError(f"{what} is over {largest:,} bytes")
    try:
        return decoder.decode(payload)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{what} is malformed: {str(error)[:200]}") from error


def time_of(text: str) -> int:
    """A time as Home Assistant writes it.

    >>> time_of("1970-01-01T01:00:01.5+01:00")
    1500000
    """
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None or moment.year not in YEARS:
        raise InputError(f"{text[:40]!r} is no ISO 8601 time with an offset")
    return from_datetime(moment)
