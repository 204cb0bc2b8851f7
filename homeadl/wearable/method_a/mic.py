"""The maximal information coefficient (Reshef and others, 2011), for many pairs at once.

MIC lays grids of at most n^0.6 cells over a scatter plot, and reports the largest mutual
information found, scaled to lie between 0 and 1. One axis is cut into rows of equal count; the
best columns for those rows are then found by dynamic programming.

Every array here has one row for each pair, so the Python loops run over grid sizes, never pairs.
"""

import numpy as np
from scipy.special import xlogy

from homeadl.wearable.arrays import Floats, Ints, Mask

_CELLS_IN_CACHE = 200_000


def mic(x: Floats, y: Floats, clump_factor: int = 15) -> Floats:
    """MIC between each row of ``x`` and of ``y``, which broadcast against each other.

    ``clump_factor`` is the paper's c: how many candidate edges are tried for each column.

    >>> x = np.linspace(-1, 1, 200)
    >>> mic(x, np.stack([x, np.cos(9 * x), np.zeros(200)])).round(2)
    array([1., 1., 0.])
    """
    first, second = (_Axis(each) for each in np.broadcast_arrays(*np.atleast_2d(x, y)))
    cells = _most_cells(first.points)
    best = np.zeros(len(first.order))
    for across, down in ((first, second), (second, first)):
        for rows in range(2, int(cells / 2) + 1):
            found = _best_grid(across, down.cut(rows), int(cells / rows), clump_factor)
            best = np.maximum(best, found)
    return best


def mic_with_classes(x: Floats, classes: Ints, clump_factor: int = 15) -> Floats:
    """MIC between each row of ``x`` and classes numbered from 0, which are the grid's fixed rows.

    Plain MIC would merge classes that have neighbouring numbers, and so depend on the numbering.
    """
    across = _Axis(np.atleast_2d(x))
    columns = max(int(_most_cells(across.points) / (classes.max() + 1)), 2)
    return _best_grid(across, np.broadcast_to(classes, across.order.shape), columns, clump_factor)


class _Axis:
    """One variable of each pair, sorted, with the extent of the tie that each point is in."""

    def __init__(self, values: Floats) -> None:
        self.points = values.shape[1]
        self.order = np.argsort(values, axis=1)
        self.opens = _changes(np.take_along_axis(values, self.order, axis=1))
        self.first, self.after = _extents(self.opens)

    def cut(self, rows: int) -> Ints:
        """The row of each point, in the points' original order."""
        opens = np.zeros((len(self.order), self.points + 1), dtype=int)
        np.put_along_axis(opens, _equal_parts(self.first, self.after, rows)[:, 1:], 1, axis=1)
        row_of = np.empty_like(self.order)
        np.put_along_axis(row_of, self.order, opens[:, :-1].cumsum(axis=1), axis=1)
        return row_of


def _most_cells(points: int) -> float:
    return max(float(points**0.6), 4)


def _best_grid(across: _Axis, row_of: Ints, columns: int, clump_factor: int) -> Floats:
    """The best scaled information over grids with these rows and up to ``columns`` columns."""
    rows = np.take_along_axis(row_of, across.order, axis=1)
    edges = _clump_edges(across, rows, clump_factor * columns)
    counts = _counts_before(edges, rows)
    batch = max(_CELLS_IN_CACHE // edges.shape[1] ** 2, 1)
    information = np.concatenate(
        [_information(counts[i : i + batch], columns) for i in range(0, len(counts), batch)]
    )
    rows_used = np.maximum(np.count_nonzero(counts[:, :, -1], axis=1), 2)
    most = np.log(np.minimum(np.arange(2, columns + 1), rows_used[:, None]))
    return np.asarray((information / most).max(axis=1).clip(0, 1))


def _clump_edges(across: _Axis, rows: Ints, most: int) -> Ints:
    """Where a column may end: never inside a tie, nor inside a run of points in one row."""
    inner_changes = np.cumsum(_changes(rows) & ~across.opens, axis=1)
    at_tie_end = np.take_along_axis(inner_changes, across.after - 1, axis=1)
    mixed = at_tie_end > np.take_along_axis(inner_changes, across.first, axis=1)
    opens = _changes(np.where(mixed, -1 - across.first, rows))
    clumps = opens.sum(axis=1)
    parts = min(most, int(clumps.max()))
    return _equal_parts(*_extents(opens), parts, keep_all=clumps <= most)


def _equal_parts(first: Ints, after: Ints, parts: int, keep_all: Mask | bool = False) -> Ints:
    """Edges of parts that are as equal as they can be without splitting a group."""
    pairs, points = first.shape
    pair = np.arange(pairs)
    edges = np.zeros((pairs, parts + 1), dtype=int)
    for part in range(parts):
        start = edges[:, part]
        ideal = start + (points - start) / (parts - part)
        straddler = pair, np.minimum(ideal.astype(int), points - 1)
        low, high = first[straddler], after[straddler]
        nearest = np.where(low + high >= 2 * ideal, low, high)
        soonest = after[pair, np.minimum(start, points - 1)]
        edges[:, part + 1] = np.where(keep_all, soonest, np.maximum(nearest, soonest))
    return edges


def _counts_before(edges: Ints, rows: Ints) -> Ints:
    """How many points of each row lie before each edge, as (pairs, rows, edges)."""
    shape = (len(rows), int(rows.max()) + 1, edges.shape[1])
    next_edge = np.repeat(np.tile(np.arange(1, shape[2]), shape[0]), np.diff(edges).ravel())
    cell = (np.arange(shape[0])[:, None] * shape[1] + rows).ravel() * shape[2] + next_edge
    return np.bincount(cell, minlength=np.prod(shape)).reshape(shape).cumsum(axis=2)


def _information(counts: Ints, columns: int) -> Floats:
    """The most mutual information with 2, 3, ... ``columns`` columns."""
    edges = counts.sum(axis=1)
    points = edges[0, -1]
    n_log_n = xlogy(*[np.arange(points + 1)] * 2)
    # purity[pair, s, t] is that of one column from edge s to edge t: sum n ln n - N ln N.
    widths = edges[:, None, :] - edges[:, :, None]
    purity = np.where(widths < 0, -np.inf, -n_log_n[widths])
    for row in counts.swapaxes(0, 1):
        purity += n_log_n[row[:, None, :] - row[:, :, None]]
    best, gains = purity[:, 0], []
    for _ in range(2, columns + 1):
        best = (best[:, :, None] + purity).max(axis=1)
        gains.append(best[:, -1] - purity[:, 0, -1])
    return np.asarray(np.stack(gains, axis=1) / points)


def _changes(values: Floats | Ints) -> Mask:
    opens = np.ones(values.shape, dtype=bool)
    opens[:, 1:] = values[:, 1:] != values[:, :-1]
    return opens


def _extents(opens: Mask) -> tuple[Ints, Ints]:
    """For each point, the first place in its group and the place after its last."""
    starts = np.flatnonzero(opens)
    sizes = np.diff(starts, append=opens.size)
    starts %= opens.shape[1]
    first, after = (np.repeat(at, sizes).reshape(opens.shape) for at in (starts, starts + sizes))
    return first, after
