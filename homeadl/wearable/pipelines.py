"""What every pipeline does, and their names."""

from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol, Self

from homeadl.progress import Report

if TYPE_CHECKING:  # the command's help lists the names, and must not wait for numpy
    from homeadl.wearable.arrays import Floats
    from homeadl.wearable.windows import Windows

PIPELINES = {
    "default": "default.pipeline.DefaultPipeline",
    "mrmr-ga": "method_a.pipeline.SvmPipeline",
    "mrmr-ga-knn": "method_a.pipeline.NeighboursPipeline",
    "adaptive-svm": "method_b.pipeline.AdaptivePipeline",
}


class Chances(NamedTuple):
    """The chance of each activity in each window."""

    alone: "Floats"
    smoothed: "Floats | None" = None


class Pipeline(Protocol):
    """A frozen dataclass of arrays, numbers and more such dataclasses, so that it can be saved."""

    CUT_OFF_HZ: ClassVar[float | None]

    @classmethod
    def fit(cls, windows: "Windows", report: Report) -> Self:
        """Learn from windows whose activities are numbered from 0, with none left out."""

    def chances(self, windows: "Windows") -> Chances:
        """Judge windows by their samples alone; no recording bears on another."""


def pipeline_named(name: str) -> type[Pipeline]:
    """Import one of PIPELINES."""
    module, _, kind = PIPELINES[name].rpartition(".")
    found: type[Pipeline] = getattr(import_module(f"homeadl.wearable.{module}"), kind)
    return found
