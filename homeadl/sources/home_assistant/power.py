"""Watts into on and off, with a standby level that each plug learns for itself."""

import math

from msgspec import Struct, field

from homeadl.events.times import DAY, HOUR, MINUTE

HOLD = MINUTE
"""An appliance is off once it has stayed low for this long, which bridges a hob's pulses."""

_BANDS_AN_OCTAVE = 4
_MEMORY = 14 * DAY
_USUAL_STANDBY = 30.0  # watts; more counts as use, unless the plug is never seen below it


class Meter(Struct, omit_defaults=True):
    """How long a plug has drawn each band of watts, and what it draws now.

    More watts than ``threshold`` is use.

    >>> idle, kettle = Meter(), Meter()
    >>> idle.record(3.5, 0), kettle.record(2000.0, 0)
    (None, None)
    >>> idle.threshold, kettle.threshold
    (8.5, 45.0)
    """

    spent: dict[int, int] = field(default_factory=dict)
    watts: float | None = None
    since: int = 0
    low_since: int | None = None
    threshold: float = 0.0
    learn_in: int = 0

    def record(self, watts: float | None, time: int) -> None:
        """Credit the time since the last reading to that reading's band."""
        if self.watts is not None and time > self.since:
            band, span = _band(self.watts), min(time - self.since, DAY)
            self.spent[band] = self.spent.get(band, 0) + span
            self.learn_in -= span
        self.watts, self.since = watts, time
        if self.learn_in <= 0:
            self._learn()

    def _learn(self) -> None:
        """Once for each hundredth more of time: a plug may report every second."""
        total = sum(self.spent.values())
        if total > _MEMORY:
            self.spent = {band: span // 2 for band, span in self.spent.items() if span > 1}
        standby = self._standby()
        self.threshold, self.learn_in = max(standby + 5, standby * 1.5), total // 100

    def _standby(self) -> float:
        """The highest draw at which the plug rests.

        It rests in a band where it spends a tenth of its time. Above the lowest of those, a band
        counts only if it is far below real use: a television's standby, not a lamp's few watts.
        """
        total = sum(self.spent.values())
        resting = [band for band, span in self.spent.items() if span * 10 >= total]
        if not resting:
            return min(self.watts or 0.0, _USUAL_STANDBY)
        lowest = min(resting)
        if _watts(lowest) > _USUAL_STANDBY:
            return _watts(lowest) if self.spent[lowest] >= 12 * HOUR else _USUAL_STANDBY
        ceiling = min(_watts(max(self.spent)) / 6, _USUAL_STANDBY)
        return _watts(max(band for band in resting if band == lowest or _watts(band) <= ceiling))


def _band(watts: float) -> int:
    return round(math.log2(watts + 1) * _BANDS_AN_OCTAVE)


def _watts(band: int) -> float:
    return math.exp2(band / _BANDS_AN_OCTAVE) - 1
