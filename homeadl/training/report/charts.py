"""The charts of a report."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from io import BytesIO

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from homeadl.events.activities import spoken
from homeadl.training.report.page import Chart

_PIXELS = 1440
_BAR = 4  # an image's rows in each bar of the timeline; one more parts the lanes
_COLOURS = [
    *colormaps["tab20"](np.r_[0:14:2, 16:20:2, 1:14:2, 17:20:2]),
    *colormaps["tab20b"](np.r_[0:20:4, 2:20:4, 1:20:4, 3:20:4]),
]


def convergence_chart(curves: Mapping[str, Sequence[float]], fitness: str = "Accuracy") -> Chart:
    """The best fitness of each named search after each of its iterations."""
    axes = _axes(6.5, 2.8)
    for name, curve in curves.items():
        axes.plot(range(1, len(curve) + 1), curve, drawstyle="steps-post", label=name)
    axes.set(xlabel="Iteration", ylabel=fitness)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.legend(frameon=False, loc="lower right")
    return _chart("The search's convergence: the best found so far", axes)


def timeline_chart(rows: pd.DataFrame, unit: str, extent: float | None = None) -> Chart:
    """True against given labels, a lane for each day or recording.

    ``rows`` has the columns ``lane``, ``start``, ``end``, ``truth`` and ``said``. Within a lane,
    starts ascend, and times are in ``unit`` from 0 to ``extent``.
    """
    extent = extent or float(rows["end"].max())
    times = (np.arange(_PIXELS) + 0.5) * extent / _PIXELS
    lanes = rows.groupby("lane", sort=False)
    bars = np.full((lanes.ngroups, 2, _PIXELS), None, dtype=object)
    for bar, (_, lane) in zip(bars, lanes, strict=True):
        at = lane["start"].to_numpy().searchsorted(times, "right") - 1
        covered = (at >= 0) & (times < lane["end"].to_numpy()[at])
        bar[:, covered] = lane[["truth", "said"]].to_numpy()[at[covered]].T
    names = pd.Series(bars.ravel()).value_counts().index
    colours = np.array([*(_COLOURS[n % len(_COLOURS)] for n in range(len(names))), (1, 1, 1, 1)])
    codes = names.get_indexer(pd.Index(bars.ravel())).reshape(bars.shape).repeat(_BAR, axis=1)
    parted = np.pad(codes, ((0, 0), (1, 1), (0, 0)), constant_values=-1).reshape(-1, _PIXELS)

    axes = _axes(11, 0.8 + 0.42 * lanes.ngroups + 0.2 * len(names) / 5)
    frame = (0, extent, lanes.ngroups - 0.5, -0.5)
    axes.imshow(colours[parted], aspect="auto", interpolation="none", extent=frame)
    axes.set_yticks(range(lanes.ngroups), [str(name) for name, _ in lanes], parse_math=False)
    axes.xaxis.set_major_locator(MaxNLocator(9, steps=[1, 2, 3, 5, 10]))
    axes.set_xlabel(unit)
    patches = [Patch(color=colour) for colour in colours[:-1]]
    labels = [spoken(str(name)).replace("$", r"\$") for name in names]
    axes.figure.legend(patches, labels, loc="outside lower center", ncols=5, frameon=False)
    return _chart("Timeline: in each lane, the truth above and the model's labels below", axes)


def _axes(width: float, height: float) -> Axes:
    axes = Figure(figsize=(width, height), layout="constrained").add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _chart(caption: str, axes: Axes) -> Chart:
    picture = BytesIO()
    assert isinstance(axes.figure, Figure)
    axes.figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return Chart(caption, f"data:image/svg+xml;base64,{b64encode(picture.getvalue()).decode()}")
