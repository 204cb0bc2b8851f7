"""The standard features of a sliding window of 30 events, as the CASAS literature has them."""

import numpy as np

from homeadl.recognition import stream as field
from homeadl.recognition.arrays import Ints
from homeadl.recognition.view import View

WINDOW = 30

_STEPS = np.arange(WINDOW)
_RECENCY = WINDOW - _STEPS
_SURPRISE = np.round(1000 * np.log2(WINDOW / np.arange(WINDOW + 1).clip(1))).astype(np.int64)


def time_of_day(view: View) -> list[Ints]:
    """Hour, second of the day and weekday."""
    day, second = np.divmod(view.events[field.WALL][view.rows], 86_400)
    return [second // 3600, second, (day + 3) % 7]


def shape(view: View) -> list[Ints]:
    """The window's pace, its variety and its places, whichever home it is from."""
    window = view.seen(view.rows - _STEPS)
    ages = view.age(window)
    sensors = view.events[field.SENSOR][window].astype(np.uint32)
    same = sensors[:, :, None] == sensors[:, None, :]
    counts = np.einsum("rij->ri", same.view(np.uint8))
    rooms = view.events[field.ROOM][window]
    moved = (view.events[field.KIND][window] == 0).argmax(axis=1, keepdims=True)
    room_kinds = view.events[field.ROOM_KIND]
    return [
        ages[:, [1, 2, 4, 9, WINDOW - 1]],
        1000 * ages[:, WINDOW // 2, None] // (ages[:, -1:] + 1),
        _SURPRISE[counts].sum(axis=1, keepdims=True),
        (same.argmax(axis=2) == _STEPS).sum(axis=1, keepdims=True),
        (rooms[:, 1:] != rooms[:, :-1]).sum(axis=1, keepdims=True),
        room_kinds[view.rows],
        room_kinds[view.seen(view.rows - moved)],
    ]


def sensors(view: View, slots: int) -> list[Ints]:
    """The last sensor, the dominant ones of the two windows before, and each one's count."""
    rows = len(view.rows)
    windows = view.events[field.SLOT][view.seen(view.rows - np.arange(3 * WINDOW))]
    cells = (windows.clip(-1, slots) % (slots + 1)).reshape(-1, WINDOW)
    cells += np.arange(3 * rows)[:, None] * (slots + 1)
    counts = np.bincount(cells.ravel(), np.tile(_RECENCY, 3 * rows), 3 * rows * (slots + 1))
    weighed = counts.astype(np.int64).reshape(rows, 3, -1)
    return [windows[:, :1], weighed[:, 1:].argmax(axis=2), weighed[:, 0, :slots]]
