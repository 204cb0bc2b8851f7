"""Whether a newly trained model has earned the serving model's place."""

import time
from collections.abc import Iterable
from datetime import tzinfo
from typing import Any, NamedTuple

import numpy as np

from homeadl.events import Event
from homeadl.events.activities import head_of
from homeadl.events.times import HOUR
from homeadl.progress import Report, silently
from homeadl.recognition.arrays import Bools, Ints
from homeadl.recognition.ballot import Method
from homeadl.recognition.model import Model, starter_model
from homeadl.recognition.recogniser import Recogniser
from homeadl.training.fit import BUDGET_S, fit
from homeadl.training.measures import confusion, headline
from homeadl.training.record import Record
from homeadl.training.scores import Scores

FEWEST_SPANS, MOST_SPANS = 10, 300
"""The newest third of the new labelled spans is judged, within these limits."""

_FEWEST_HOURS = 6  # with less of ordinary life to compare, one label would be given to everything
_MOST_JUDGED = 20_000
_CLOSE_ROWS = 3000


class Verdict(NamedTuple):
    """The candidate, if one was trained; the decision, in words too; and the scores behind it."""

    model: Model | None
    promoted: bool
    reason: str
    scores: dict[str, Any]


def challenge(
    serving: Model,
    events: Iterable[Event],
    zone: tzinfo,
    *,
    seed: int = 0,
    budget_s: float = BUDGET_S,
    report: Report = silently,
) -> Verdict:
    """Train a candidate, and judge it against ``serving`` on labels that neither has learnt.

    The labels that are held back for judging are learnt in a later run. With too few new labels
    to judge by, the candidate learns them all, and takes over unless ``serving`` learnt mostly
    from events that are not among ``events``, since that knowledge would be lost.
    """
    deadline = time.monotonic() + 0.85 * budget_s
    record = Record.of(events, zone)
    taught = _within(record.times, serving.lessons.spans)
    stored_here = 2 * taught.sum() >= serving.lessons.spans[:, 2].sum()
    if not record.labelled.any():
        if serving.method is Method.ADAPTED and stored_here:
            return Verdict(
                starter_model(), True, "Every answer was undone; the starter serves.", {}
            )
        return Verdict(None, False, "No sensor event has a label yet; correct a few episodes.", {})
    if np.ptp(record.times) < _FEWEST_HOURS * HOUR:
        return Verdict(None, False, f"Under {_FEWEST_HOURS} hours of events are too few.", {})
    if record.digest() == serving.lessons.digest:
        return Verdict(None, False, "The serving model has learnt every label already.", {})

    fresh = record.hiding(taught)
    firsts = np.flatnonzero(fresh.firsts)
    spans = min(len(firsts) // 3, MOST_SPANS)
    too_few = f"Too few new labels to judge by ({len(firsts)} of {3 * FEWEST_SPANS} spans)"
    if spans < FEWEST_SPANS:
        if not stored_here:
            why = "the serving model stays, as it learnt from events that are not stored here"
            return Verdict(None, False, f"{too_few}; {why}.", {})
        model = fit([record], seed=seed, deadline=deadline, report=report)
        return Verdict(model, True, f"{too_few}; the new model serves, as it has them all.", {})

    judged = fresh.labelled & (np.arange(len(taught)) >= firsts[-spans])
    candidate = fit([record.hiding(judged)], seed=seed, deadline=deadline, report=report)
    report("Judging", 1)
    rows = np.flatnonzero(judged)[-_MOST_JUDGED:]
    # A model that leans on the starter says "Kitchen", which is not wrong for "Cook_Lunch".
    coarse = serving.method is not Method.OWN
    new, old = (_score(model, record, rows, coarse=coarse) for model in (candidate, serving))
    promoted = new.accuracy >= old.accuracy
    reason = (
        f"On {len(rows):,} labelled events that neither had learnt, the new model was right "
        f"{new.accuracy:.1%} of the time and the old one {old.accuracy:.1%}"
        f"{', by group of activities' if coarse else ''}; "
        f"the {'new one serves' if promoted else 'old one stays'}."
    )
    scores: dict[str, Any] = {
        "candidate": headline(new),
        "serving": headline(old),
        "events": len(rows),
    }
    scores |= {"spans": spans, "by_groups": coarse}
    return Verdict(candidate, promoted, reason, scores | confusion(new))


def _within(times: Ints, spans: Ints) -> Bools:
    """Which ``times`` lie in any of the spans."""
    begun = np.sort(spans[:, 0]).searchsorted(times, side="right")
    inside: Bools = begun > np.sort(spans[:, 1]).searchsorted(times)
    return inside


def _score(model: Model, record: Record, rows: Ints, *, coarse: bool) -> Scores:
    """The scores of a model's live and settled labels together, as the daemon would give them."""
    said: list[str] = []
    for close in np.split(rows, np.flatnonzero(np.diff(rows) > _CLOSE_ROWS) + 1):
        for events, places in record.stretches(close):
            recogniser = Recogniser(model, record.zone)
            recogniser.prime(events[: places[0]])
            both = recogniser.feed(events[places[0] :]), recogniser.finish()
            said += [labels[at].activity for at in places - places[0] for labels in both]
    truth = [record.labels[number] for number in record.label[rows].repeat(2)]
    if coarse:
        truth, said = ([head_of(name) for name in names] for names in (truth, said))
    return Scores.of(truth, said)
