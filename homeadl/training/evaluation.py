"""Score homeadl on a labelled log: learn from its past, and label its future."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo

from msgspec.structs import replace

from homeadl.events import Event
from homeadl.events.times import to_datetime
from homeadl.progress import Report, silently
from homeadl.recognition.recogniser import label_log
from homeadl.training import paper
from homeadl.training.fit import train
from homeadl.training.results import Result, in_time_order, two_thirds
from homeadl.training.rivals import rivals


@dataclass(frozen=True)
class Evaluation:
    """A log's results by name. The first is the headline."""

    log: str
    zone: tzinfo
    protocol: str
    results: dict[str, Result]
    rivals: dict[str, Result]


def evaluate(
    name: str,
    events: Sequence[Event],
    zone: tzinfo,
    *,
    protocol: str = "chronological",
    with_rivals: bool = False,
    seed: int = 0,
    report: Report = silently,
) -> Evaluation:
    """Evaluate one log by the ``chronological`` protocol, or by the ``paper``'s."""
    shuffle = protocol == "paper"
    windows = paper.Windows(events, zone, seed) if shuffle or with_rivals else None
    if windows and shuffle:
        results = {
            "shuffled": paper.shuffled(windows, seed, report),
            "chronological": paper.chronological(windows, seed, report),
        }
    else:
        results = _on_later_days(events, zone, seed, report)
    others = rivals(windows, seed, report, shuffle=shuffle) if windows and with_rivals else {}
    return Evaluation(name, zone, protocol, results, others)


def _on_later_days(
    events: Sequence[Event], zone: tzinfo, seed: int, report: Report
) -> dict[str, Result]:
    """Just what ``train`` on the first two thirds, and then ``label`` on all of it, would do."""
    cut = two_thirds(events)
    model = train([(events[:cut], zone)], seed=seed, report=report)
    unlabelled = [replace(event, label=None) for event in events]
    live, settled = label_log(model, zone, unlabelled, report)
    since = to_datetime(events[cut].time, zone)
    results = {}
    for name, labels, sight in (
        ("live", live, "Live labels use only the past"),
        ("settled", settled, "Settled labels look up to 30 minutes ahead"),
    ):
        rows = in_time_order(events[cut:], [label.activity for label in labels[cut:]])
        method = (
            f"{sight}. Trained and tuned on the first {cut:,} events, and scored on the "
            f"{len(rows):,} labelled ones from {since:%Y-%m-%d %H:%M} on."
        )
        held_out = model.scores.get(name, {})
        tuned = {key: held_out[key] for key in ("trees", "depth") if key in held_out}
        results[name] = Result(method, rows, tuned, held_out.get("convergence", ()))
    return results
