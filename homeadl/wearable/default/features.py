"""Everything that the default pipeline measures in a window."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from homeadl.wearable.arrays import Floats, Ints
from homeadl.wearable.bank import feature_bank
from homeadl.wearable.default.body import Body
from homeadl.wearable.default.convolutions import Convolutions
from homeadl.wearable.windows import Windows

_RANDOM, _NAMED, _SLANT = 1, 2, 6  # emphasis: the fewer of a kind, the more each says


class _Block(NamedTuple):
    rows: Floats
    emphasis: int
    is_levelled: bool


@dataclass(frozen=True)
class Features:
    """The bank and the convolutions, of the channels as they are and as gravity levels them."""

    body: Body
    raw: Convolutions
    levelled: Convolutions | None

    @classmethod
    def fit(cls, windows: Windows, random: np.random.Generator) -> Self:
        """Find the accelerometers, and draw the convolutions."""
        body = Body.find(windows.channels, windows.samples)
        return cls(
            body,
            Convolutions.fit(windows.samples, random),
            Convolutions.fit(body.levelled(windows.samples), random) if body.columns.size else None,
        )

    def __call__(self, windows: Windows) -> Floats:
        return np.hstack([block.rows for block in self._blocks(windows)], dtype=np.float32)

    def describe(self, like: Windows) -> tuple[Floats, Ints]:
        """How much each feature counts, and the places of those that no turning changes."""
        rows, emphasis, is_levelled = zip(*self._blocks(like[:1]), strict=True)
        widths = [each.shape[1] for each in rows]
        levelled = np.flatnonzero(np.repeat(is_levelled, widths))
        return np.repeat(emphasis, widths).astype(np.float32), levelled

    def _blocks(self, windows: Windows) -> Iterator[_Block]:
        samples, rate = windows.samples, windows.rate
        yield _Block(self.raw(samples), _RANDOM, False)
        yield _Block(feature_bank(samples, windows.channels, rate), _NAMED, False)
        if self.levelled:
            # Without its sign, gravity reads the same when the sensor is back to front.
            slant = np.abs(self.body.verticals(samples)).reshape(len(samples), -1).clip(max=1)
            yield _Block(np.hstack([slant, slant**2, np.arccos(slant)]), _SLANT, False)
            levelled = self.body.levelled(samples)
            yield _Block(self.levelled(levelled), _RANDOM, True)
            yield _Block(feature_bank(levelled, [""] * levelled.shape[1], rate), _NAMED, True)
