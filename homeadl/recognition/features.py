"""The features of events in a stream: for the live label, the settled one, and the paper's."""

import numpy as np

from homeadl.events.times import DAY, MINUTE
from homeadl.recognition import context, window
from homeadl.recognition import stream as field
from homeadl.recognition.arrays import Ints, Table
from homeadl.recognition.view import View, mirrored

BEHIND, MOST_BEHIND = DAY // field.TICK, 10_000
"""Features look back this many ticks, and over this many events at most."""
AHEAD, MOST_AHEAD = 29 * MINUTE // field.TICK, 2_000
MOST_SLOTS = 96
"""Sensors with features of their own. Any more count towards their room and kind only."""

_PAST_SPANS = np.array([15, 80, 400, 2_000, 14_000]) * 1000
_FUTURE_SPANS = np.array([15, 80, 400, 1_700]) * 1000
_ROOMS = len(field.ROOM_KINDS)
_PLACES = _ROOMS + len(field.KINDS)
_DAWN = 4 * 3600


def live(stream: Ints, rows: Ints, sensors: int) -> Table:
    """What is known at each of ``rows``, which ascend. ``sensors`` is how many the model knows."""
    return _table(_past(stream, rows, min(sensors, MOST_SLOTS)))


def settled(stream: Ints, rows: Ints, sensors: int) -> Table:
    """The live features, followed by those of the time ahead."""
    slots = min(sensors, MOST_SLOTS)
    return _table(_past(stream, rows, slots) + _future(stream, rows, slots))


def standard(stream: Ints, rows: Ints, sensors: int) -> Table:
    """The published method's features alone: the window, and the time since each sensor fired."""
    slots = min(sensors, MOST_SLOTS)
    view = View(stream, rows, BEHIND, MOST_BEHIND)
    latest = context.Tally(view, _slots(view, slots)[None], slots, view.oldest).latest()
    own = window.sensors(view, slots)
    return _table([*window.time_of_day(view), *window.shape(view), *own, view.age(latest)])


def _past(stream: Ints, rows: Ints, slots: int) -> list[Ints]:
    view = View(stream, rows, BEHIND, MOST_BEHIND)
    since_dawn = (view.events[field.WALL][view.rows] - _DAWN) % 86_400 * 1000 + 1000
    today = view.since(since_dawn)
    return [
        *window.time_of_day(view),
        since_dawn,
        view.events[field.KIND][view.rows],
        view.events[field.ACTIVE][view.rows],
        *_surroundings(view, slots, _PAST_SPANS, today),
    ]


def _future(stream: Ints, rows: Ints, slots: int) -> list[Ints]:
    view = View(*mirrored(stream, rows), AHEAD, MOST_AHEAD)
    blocks = _surroundings(view, slots, _FUTURE_SPANS, view.oldest[:, :0])
    return [block[::-1] for block in blocks]


def _surroundings(view: View, slots: int, spans: Ints, whole: Ints) -> list[Ints]:
    """The features of one direction in time. ``whole`` holds starts for counts that do not fade."""
    starts = np.concatenate((view.since(spans), whole), axis=1)
    width = _PLACES + slots
    absent = view.events[field.PRESENT] == 0
    channels = np.stack(
        (view.events[field.ROOM_KIND], view.events[field.KIND] + _ROOMS, _slots(view, slots))
    )
    channels[2] += _PLACES
    np.copyto(channels[:2], width, where=absent)
    tally = context.Tally(view, channels, width, starts)
    fading, counts = context.fading_counts(view, tally, spans)
    latest = tally.latest()
    return [
        *window.shape(view),
        *context.visits(view, latest[:, :_ROOMS]),
        *context.silences(view),
        *context.habits(view, np.concatenate((starts[:, : len(spans)], view.oldest), axis=1)),
        *(window.sensors(view, slots) if slots else ()),
        fading.reshape(len(starts), -1),
        counts[:, len(spans) :].reshape(len(starts), -1),
        view.age(latest),
        view.events[field.ACTIVE][latest[:, _PLACES:]],
    ]


def _slots(view: View, slots: int) -> Ints:
    """Each event's slot, and ``slots`` itself for a sensor without one."""
    own: Ints = view.events[field.SLOT]
    return np.where((own < 0) | (own > slots), slots, own)


def _table(blocks: list[Ints]) -> Table:
    return np.concatenate(blocks, axis=1, dtype=np.float32)
