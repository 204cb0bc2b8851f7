"""The features of events in a stream: for the live label, the settled one, and the paper's.

A model's trees name features by position, so any change here needs a new model format.
"""

from typing import NamedTuple

import numpy as np

from homeadl.events.times import DAY, MINUTE
from homeadl.recognition import context, window
from homeadl.recognition import stream as field
from homeadl.recognition.arrays import Ints, Table
from homeadl.recognition.view import View, mirrored

BEHIND, MOST_BEHIND = DAY // field.TICK, 10_000
"""Features look back this many ticks, and over this many events at most."""
AHEAD, MOST_AHEAD = 29 * MINUTE // field.TICK, 2_000
"""Hindsight ends a minute short of the half hour, which leaves that minute for late events."""
MOST_SLOTS = 96
"""Sensors with features of their own. Any more count towards their room and kind only."""

_SPANS = np.array([15, 80, 400, 1_700]) * 1000
_ROUTINE_SPANS = np.append(_SPANS, 14_000 * 1000)
_NEAR_SPANS = np.array([45, 240]) * 1000
_ROOMS = len(field.ROOM_KINDS)
_PLACES = _ROOMS + len(field.KINDS)
_DIALS = np.arange(2, 24, 2) * 3600


class _Side(NamedTuple):
    """The features of one direction in time, with the present stay's events and length."""

    blocks: list[Ints]
    stay_counts: Ints
    stay_length: Ints


def describe(stream: Ints, rows: Ints, sensors: int, hindsight: bool) -> Table:
    """What is known at each of ``rows``, which ascend. ``sensors`` is how many the model knows.

    With no sensors, the features are those that mean the same in any home. ``hindsight`` adds
    the same for the time ahead, and the present stay in a room as a whole.
    """
    slots = min(sensors, MOST_SLOTS)
    past = _past(stream, rows, slots)
    if not hindsight:
        return _table(past.blocks)
    ahead = _side(View(*mirrored(stream, rows), AHEAD, MOST_AHEAD), slots, _SPANS)
    length = past.stay_length + ahead.stay_length[::-1]
    progress = 1000 * past.stay_length // (length + 1000)
    return _table(
        [
            *past.blocks,
            *(block[::-1] for block in ahead.blocks),
            past.stay_counts + ahead.stay_counts[::-1],
            *[length, progress] * 4,  # a split tries few features, and should often try these
        ]
    )


def nearby(stream: Ints, rows: Ints, sensors: int, hindsight: bool, advice: Ints) -> Table:
    """Few enough features to learn from a handful of labels: where, when, and the ``advice``."""
    slots = min(sensors, MOST_SLOTS)
    view = View(stream, rows, AHEAD, MOST_AHEAD)
    blocks = [
        view.events[field.SLOT][view.rows] == np.arange(slots),
        (view.events[field.WALL][view.rows] - _DIALS[::3]) % 86_400,
        *_whereabouts(view, slots),
    ]
    if hindsight:
        ahead = _whereabouts(View(*mirrored(stream, rows), AHEAD, MOST_AHEAD), slots)
        blocks += [block[::-1] for block in ahead]
    return _table([*blocks, *[advice] * 3])


def standard(stream: Ints, rows: Ints, sensors: int) -> Table:
    """The published method's features alone: the window, and the time since each sensor fired."""
    slots = min(sensors, MOST_SLOTS)
    view = View(stream, rows, BEHIND, MOST_BEHIND)
    latest = context.Tally(view, _slots(view, slots)[None], slots, view.oldest).latest()
    own = window.sensors(view, slots)
    return _table([*window.time_of_day(view), *window.shape(view), *own, view.age(latest)])


def _past(stream: Ints, rows: Ints, slots: int) -> _Side:
    view = View(stream, rows, BEHIND, MOST_BEHIND)
    side = _side(view, slots, _ROUTINE_SPANS if slots else _SPANS)
    hour, second, weekday = window.time_of_day(view)
    side.blocks.extend((hour, second, view.events[field.KIND][view.rows]))
    side.blocks.append(view.events[field.ACTIVE][view.rows])
    if slots:  # on a dial that starts at the right hour, one split cuts out any part of the day
        side.blocks.extend((weekday, (second - _DIALS) % 86_400))
    return side


def _side(view: View, slots: int, spans: Ints) -> _Side:
    visits = context.Visits(view)
    recent = view.since(spans)
    arrival = np.maximum(visits.first[:, :1], view.oldest)
    tally = _tally(view, slots, np.concatenate((recent, arrival), axis=1))
    counts, latest = tally.sums(), tally.latest()
    # Each event counts for the part of a span that it has left, and so fades out.
    fading = tally.sums(view.clock)[:, :-1] - counts[:, :-1] * (view.now - spans)[:, :, None]
    blocks = [
        *window.shape(view),
        *visits.features(latest[:, :_ROOMS]),
        *context.silences(view),
        *context.habits(view, np.concatenate((recent, view.oldest), axis=1)),
        fading.reshape(len(recent), -1),
        counts[:, -1],
        view.events[field.ACTIVE][latest[:, _PLACES:]],
    ]
    if slots:
        blocks += [*window.sensors(view, slots), view.age(latest)]
    return _Side(blocks, counts[:, -1], view.age(visits.first[:, :1]))


def _whereabouts(view: View, slots: int) -> list[Ints]:
    """Each sensor's part in the last minute, the last few, and the stay; and the stay's length."""
    arrival = context.Visits(view).first[:, :1]
    starts = np.concatenate((view.since(_NEAR_SPANS), np.maximum(arrival, view.oldest)), axis=1)
    counts = context.Tally(view, _slots(view, slots)[None], slots, starts).sums()
    parts = 1000 * counts // (view.rows - starts + 1)[:, :, None]
    return [parts.reshape(len(starts), -1), view.age(arrival)]


def _tally(view: View, slots: int, starts: Ints) -> context.Tally:
    """A tally with a channel for each kind of room, each kind of sensor and each slot."""
    events, width = view.events, _PLACES + slots
    channels = np.array(
        (events[field.ROOM_KIND], events[field.KIND] + _ROOMS, _slots(view, slots) + _PLACES)
    )
    np.copyto(channels[:2], width, where=events[field.PRESENT] == 0)
    return context.Tally(view, channels if slots else channels[:2], width, starts)


def _slots(view: View, slots: int) -> Ints:
    """Each event's slot, and ``slots`` itself for a sensor without one."""
    own: Ints = view.events[field.SLOT]
    return np.where((own < 0) | (own > slots), slots, own)


def _table(blocks: list[Ints]) -> Table:
    return np.concatenate(blocks, axis=1, dtype=np.float32)
