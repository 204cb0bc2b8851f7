"""Train a model on a home's labelled events, be they a handful of spans or years."""

import time
from collections.abc import Iterable, Sequence
from datetime import tzinfo
from typing import Any

import numpy as np

from homeadl.events import Event
from homeadl.progress import Report, silently, within
from homeadl.recognition.ballot import Method
from homeadl.recognition.model import KNOTS, SIGHTS, Lessons, Model, starter_model
from homeadl.training.examples import Examples, gather
from homeadl.training.measures import calibration_error, confusion, count_doses, headline
from homeadl.training.pupil import Adapter, Pupil
from homeadl.training.record import Record
from homeadl.training.school import Taught, teach
from homeadl.training.scores import Scores

BUDGET_S = 600.0


def train(
    logs: Sequence[tuple[Iterable[Event], tzinfo]],
    *,
    seed: int = 0,
    budget_s: float = BUDGET_S,
    report: Report = silently,
    adviser: Model | None = None,
) -> Model:
    """A model of the labelled events in ``logs``; the others serve as context.

    The same events and ``seed`` give the same model, unless ``budget_s`` cuts the work short.
    """
    deadline = time.monotonic() + budget_s
    report("Reading", 0)
    records = [Record.of(events, zone) for events, zone in logs]
    return fit(records, seed=seed, deadline=deadline, report=report, adviser=adviser)


def fit(
    records: Sequence[Record],
    *,
    seed: int,
    deadline: float,
    report: Report,
    adviser: Model | None = None,
) -> Model:
    """``train``, for events that have been read already."""
    examples = gather(records, np.random.default_rng(seed))

    def lesson(hindsight: bool) -> Taught:
        report("Describing events", hindsight / 2)
        if examples.method is Method.OWN:
            pupil = Pupil(examples, hindsight)
        else:
            pupil = Adapter(examples, hindsight, adviser or starter_model())
        until = deadline if hindsight else deadline - 0.6 * (deadline - time.monotonic())
        return teach(pupil, seed, until, within(report, hindsight, 2))

    live, settled = lesson(False), lesson(True)
    lessons = Lessons(
        sum(record.digest() for record in records),
        np.concatenate([record.spans() for record in records]),
    )
    scores = summarise(examples, live, settled) | {"events": int(lessons.spans[:, 2].sum())}
    voters = live.voter, settled.voter
    return Model(
        examples.method, examples.activities, examples.sensors, *voters, scores, lessons, adviser
    )


def summarise(examples: Examples, live: Taught, settled: Taught) -> dict[str, Any]:
    """A model's settings and held-out scores. The confusion matrix is the settled labels'."""
    summary: dict[str, Any] = {}
    names = np.array(examples.activities, dtype=object)
    for sight, (voter, tuned, held_out) in zip(SIGHTS, (live, settled), strict=True):
        summary[sight] = dict(tuned)
        if held_out is None:
            continue
        truth, said = names[examples.label[held_out.rows]], names[held_out.said]
        scores = Scores.of(truth, said)
        error = calibration_error(np.interp(held_out.won, KNOTS, voter.calibration), truth == said)
        summary[sight] |= headline(scores) | {"calibration_error": error}
        summary |= confusion(scores)
        # Only where every event has a label can a false dose be seen for what it is.
        whole = len(held_out.rows) >= 0.99 * np.count_nonzero(examples.fold >= 0)
        if sight == "settled" and examples.method is Method.OWN and whole:
            doses = count_doses(examples.time[held_out.rows], truth, said)
            summary |= {"doses_said": doses.said, "doses_right": doses.right}
    return summary
