"""What the diagnostic entities show."""

from typing import Any

from homeadl.daemon.turn import Turn
from homeadl.events.times import iso
from homeadl.home.models import SERVING
from homeadl.home.silence import silent_sensors
from homeadl.store.runs import Run, RunStatus, read_runs

_MOST_NAMED = 50  # the recorder drops attributes over 16 kB
_OUTCOMES = {
    RunStatus.REQUESTED: "Waiting",
    RunStatus.RUNNING: "Running",
    RunStatus.PROMOTED: "New model",
    RunStatus.KEPT: "Model kept",
    RunStatus.FAILED: "Failed",
}


def health(turn: Turn) -> dict[str, Any]:
    """The serving model's age and score, what the last training gained, and silent sensors."""
    serving = next(iter(read_runs(turn.db, id=SERVING.get(turn.db))), None)
    last = next(iter(read_runs(turn.db, limit=1)), None)
    silent = list(silent_sensors(turn.sensors, turn.gaps.current.values(), turn.now))
    promoted = _percent(serving.scores, "candidate") if serving else None
    return {
        "trained": iso(serving.finished, turn.zone) if serving and serving.finished else None,
        "score": promoted or _percent(turn.model.scores, "live"),
        "outcome": _OUTCOMES[last.status] if last else "None yet",
        "training": _training(turn, last) if last else {},
        "silent": len(silent),
        "which": {"sensors": silent[:_MOST_NAMED]},
    }


def _training(turn: Turn, run: Run) -> dict[str, Any]:
    return {
        "started": iso(run.started, turn.zone),
        "reason": run.reason,
        "accuracy_before": _percent(run.scores, "serving"),
        "accuracy_of_candidate": _percent(run.scores, "candidate"),
    }


def _percent(scores: dict[str, Any], whose: str) -> float | None:
    accuracy = (scores.get(whose) or {}).get("accuracy")
    return None if accuracy is None else float(round(100 * accuracy, 1))
