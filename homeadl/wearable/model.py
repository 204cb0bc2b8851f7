"""A wearable model, and its file of plain arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self, get_args, get_type_hints

import numpy as np

from homeadl.errors import InputError, ModelError
from homeadl.progress import Report, silently
from homeadl.recognition.archive import read_arrays, write_arrays
from homeadl.wearable.arrays import Floats, Names
from homeadl.wearable.pipelines import Pipeline, pipeline_named
from homeadl.wearable.recordings import UNLABELLED, Dataset
from homeadl.wearable.units import check_units, sensor_sizes
from homeadl.wearable.windows import WINDOW_S, Windows

FORMAT = 1
"""A file holds weights for features by their place: a change to any feature needs a new format."""

_FEWEST_WINDOWS = 2


class Labels(NamedTuple):
    """For each window: its activity, the chance that this is right, and the label unsmoothed."""

    activity: Names
    confidence: Floats
    unsmoothed: Names | None


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted pipeline, with what it was fitted on."""

    name: str
    channels: tuple[str, ...]
    rate: int
    activities: tuple[str, ...]
    sizes: Floats  # by which other units are noticed
    pipeline: Pipeline

    @classmethod
    def fit(
        cls, name: str, windows: Windows, activities: tuple[str, ...], report: Report = silently
    ) -> Self:
        """Train the pipeline ``name`` on those of ``activities`` that the windows hold."""
        counts = np.bincount(windows.activity[windows.labelled], minlength=len(activities))
        present = np.flatnonzero(counts >= _FEWEST_WINDOWS)
        if len(present) < 2:
            raise ModelError(
                f"training needs two activities or more, each labelled for {2 * WINDOW_S:g} s "
                "without a break; add a label column, or more labels"
            )
        number = np.full(len(activities) + 1, UNLABELLED)
        number[present] = np.arange(len(present))
        windows = replace(windows, activity=number[windows.activity])
        pipeline = pipeline_named(name).fit(windows, report)
        known = tuple(activities[each] for each in present)
        return cls(name, windows.channels, windows.rate, known, sensor_sizes(windows), pipeline)

    def cut(self, data: Dataset) -> Windows:
        """Cut recordings as the training data was cut, or say why this model cannot read them."""
        if missing := [name for name in self.channels if name not in data.channels]:
            raise InputError(
                f"{data.name} has no {', '.join(missing)} (it has {', '.join(data.channels)}); "
                "rename its columns, or train a model without those by --channels"
            )
        windows = Windows.cut(
            data.with_channels(self.channels), self.rate, self.pipeline.CUT_OFF_HZ
        )
        check_units(data.name, windows, self.sizes)
        return windows

    def label(self, windows: Windows) -> Labels:
        """Label windows from their samples alone."""
        names = np.array(self.activities)
        alone, smoothed = self.pipeline.chances(windows)
        if smoothed is None:
            return Labels(names[alone.argmax(axis=1)], alone.max(axis=1), None)
        best = np.arange(len(alone)), smoothed.argmax(axis=1)
        # Smoothing takes every window for a fresh witness, and so is too sure of itself.
        confidence = (alone[best] + smoothed[best]) / 2
        return Labels(names[best[1]], confidence, names[alone.argmax(axis=1)])

    def save(self, path: Path) -> None:
        """Write the model. ``path`` holds the old file or the new one, never a part."""
        about = {
            "wearable_format": FORMAT,
            "pipeline": self.name,
            "channels": self.channels,
            "rate": self.rate,
            "activities": self.activities,
        }
        write_arrays(path, about, dict(_flatten("pipeline", self.pipeline), sizes=self.sizes))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a model, or raise ModelError."""
        remedy = "make one with 'homeadl wearable train'"
        with read_arrays(path, "wearable_format", FORMAT, remedy) as (about, arrays):
            name, channels, activities = about["pipeline"], about["channels"], about["activities"]
            pipeline = _restore("pipeline", pipeline_named(name), arrays)
            return cls(name, (*channels,), about["rate"], (*activities,), arrays["sizes"], pipeline)


def _flatten(name: str, part: Any) -> Iterator[tuple[str, Any]]:
    if is_dataclass(part):
        for field in fields(part):
            yield from _flatten(f"{name}.{field.name}", getattr(part, field.name))
    elif part is not None:
        yield name, part


def _restore(name: str, kind: Any, arrays: dict[str, Any]) -> Any:
    if type(None) in get_args(kind):
        present = any(key.startswith(name) for key in arrays)
        return _restore(name, get_args(kind)[0], arrays) if present else None
    if isinstance(kind, type) and is_dataclass(kind):
        kinds = get_type_hints(kind)
        return kind(*(_restore(f"{name}.{f.name}", kinds[f.name], arrays) for f in fields(kind)))
    return kind(arrays[name]) if kind in (int, float) else arrays[name]
