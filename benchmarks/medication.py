"""Doses in real homes: the model and the windows come from the first two thirds of each log.

    python -m benchmarks.medication CACHE LOG... [--budget SECONDS] [--starter]

Models and their episodes are kept in the folder CACHE; empty it after changing the recogniser.
A true dose is a run of the log's own medicine labels. The homes have no pill box, so one is
played by an opening at the start of each true dose.
"""

import argparse
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from datetime import UTC
from operator import attrgetter
from pathlib import Path

import msgspec
from msgspec.structs import replace

from homeadl.events import Episode, Event, Sensor, SensorKind
from homeadl.events.times import DAY, HOUR, MINUTE
from homeadl.medication import Dose, Evidence, Intake, Schedule, Slot, Status, Window
from homeadl.medication.alerts import Kind, due_alerts
from homeadl.medication.evidence import TOGETHER, gather, guesses
from homeadl.medication.logs import track_log
from homeadl.medication.slots import nearest
from homeadl.medication.suggestions import suggest
from homeadl.recognition.episodes import episodes_of
from homeadl.recognition.model import Model, starter_model
from homeadl.recognition.recogniser import MEMORY, SETTLE, label_log
from homeadl.sources.casas import read_log
from homeadl.training.fit import BUDGET_S, train

BOX = Sensor("Pill/Box", kind=SensorKind.DOOR)
TICK = Sensor("Clock", kind=SensorKind.AMBIENT)  # moves a log's end without being a sign of life

COLUMNS = {
    "Doses found": ("found", "true"),
    "Guesses right": ("right", "said"),
    "False `probable`": ("false probable", "probable"),
    "Taken and `probable`": ("seen", "taken"),
    "Wrongly `missed`": ("wrongly missed", "taken"),
    "Reminder fires": ("reminded", "taken"),
    "if guesses silenced it": ("reminded, trusting", "taken"),
    "with a pill box": ("reminded, box", "taken"),
    "Pill box confirms": ("box confirms", "taken"),
}


class Home:
    """One log, cut at two thirds of its events."""

    def __init__(self, path: Path, cache: Path, budget: float, *, starter: bool) -> None:
        self.name = path.name.partition(".")[0]
        self.cache = cache / f"{self.name}{'-starter' * starter}"
        self.cache.mkdir(parents=True, exist_ok=True)
        events = read_log(path).events
        past = events[: 2 * len(events) // 3]
        self.events = sorted(events, key=attrgetter("time"))
        self.cut = past[-1].time
        file = self.cache / "model.npz"
        if not starter and not file.exists():
            train([(past, UTC)], budget_s=budget).save(file)
        self.model = starter_model() if starter else Model.load(file)
        self.truth = runs(guesses(Episode(e.label or "", e.time, e.time) for e in self.events))
        found = suggest((run.time for run in self.truth if run.time <= self.cut), UTC)
        self.windows = [suggestion.window for suggestion in found]

    def between(self, start: int, end: int) -> list[Event]:
        first, stop = (bisect_left(self.events, t, key=attrgetter("time")) for t in (start, end))
        return self.events[first:stop]

    def episodes(self, name: str, events: Sequence[Event]) -> list[Episode]:
        file = self.cache / f"{name}.json"
        if not file.exists():
            _, settled = label_log(self.model, UTC, [replace(e, label=None) for e in events])
            file.write_bytes(msgspec.json.encode(list(episodes_of(settled))))
        return msgspec.json.decode(file.read_bytes(), type=list[Episode])


def runs(evidence: Sequence[Evidence]) -> list[Intake]:
    return gather(evidence, [])[None]


def end_of(run: Intake) -> int:
    return max(piece.end for piece in run.evidence)


def count_found(home: Home, episodes: Sequence[Episode]) -> Counter[str]:
    """Each true dose may be found by one guess, within 15 minutes."""
    truth = [run for run in home.truth if run.time > home.cut]
    said = [run for run in runs(guesses(episodes)) if run.time > home.cut]
    left = list(said)
    for run in truth:
        for guess in left:
            if guess.time - TOGETHER <= end_of(run) and run.time <= end_of(guess) + TOGETHER:
                left.remove(guess)
                break
    found = len(said) - len(left)
    return Counter(true=len(truth), said=len(said), found=found, right=found)


def at_windows_end(
    windows: Sequence[Window], slot: Slot, events: Sequence[Event], episodes: Sequence[Episode]
) -> tuple[Dose, bool]:
    """The dose as it stood when its window closed, and whether the reminder fired."""
    heard = [*(e for e in events if e.time <= slot.closes), Event(slot.closes, TICK, "0")]
    settled = [episode for episode in episodes if episode.start <= slot.closes - SETTLE]
    report = track_log(windows, UTC, heard, settled)
    alerts = due_alerts(report, Schedule(), UTC, slot.closes - MINUTE, slot.closes, ())
    fired = any((alert.dose, alert.kind) == (slot.key, Kind.NOT_CONFIRMED) for alert in alerts)
    return next(dose for dose in report.doses if dose.slot.key == slot.key), fired


def measure(home: Home) -> Counter[str]:
    episodes = home.episodes("whole", home.events)
    counts = count_found(home, episodes)
    boxed = [replace(window, pillboxes=(BOX.name,)) for window in home.windows]
    box = {run: Event(run.time, BOX, "OPEN") for run in home.truth}
    doses = track_log(home.windows, UTC, home.events, episodes).doses
    with_box = track_log(boxed, UTC, [*home.events, *box.values()], episodes).doses
    confirmed = {dose.slot.key for dose in with_box if dose.confirmed}
    slots = [dose.slot for dose in doses]
    for dose in doses:
        slot = dose.slot
        if slot.earliest <= home.cut or slot.deadline > home.events[-1].time:
            continue
        own = [run for run in home.truth if nearest(slots, run.time) == slot]
        counts["probable"] += dose.status is Status.PROBABLE
        counts["false probable"] += dose.status is Status.PROBABLE and not own
        if not own:
            continue
        counts["taken"] += 1
        counts["seen"] += dose.status is Status.PROBABLE
        counts["wrongly missed"] += dose.status is Status.MISSED
        counts["box confirms"] += slot.key in confirmed

        rest = [
            event
            for event in home.between(slot.earliest - MEMORY, slot.closes + HOUR)
            if not any(run.time <= event.time <= end_of(run) for run in own)
        ]
        forgotten = home.episodes(f"{slot.opens}-{slot.closes}", rest)
        unaided, fired = at_windows_end(home.windows, slot, rest, forgotten)
        counts["reminded"] += fired
        counts["reminded, trusting"] += fired and unaided.status is not Status.PROBABLE
        others = [e for run, e in box.items() if run not in own and e.time > slot.opens - 2 * DAY]
        counts["reminded, box"] += at_windows_end(boxed, slot, rest + others, forgotten)[1]
    return counts


def print_row(name: str, counts: Counter[str]) -> None:
    cells = (
        f"{counts[part]}/{counts[whole]} ({counts[part] / counts[whole]:.0%})"
        if counts[whole]
        else "-"
        for part, whole in COLUMNS.values()
    )
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path)
    parser.add_argument("logs", type=Path, nargs="+")
    parser.add_argument("--budget", type=float, default=BUDGET_S, help="seconds to train a home")
    parser.add_argument("--starter", action="store_true", help="train nothing")
    options = parser.parse_args()
    print(f"| Home | {' | '.join(COLUMNS)} |\n|{' --- |' * (len(COLUMNS) + 1)}")
    total: Counter[str] = Counter()
    for path in options.logs:
        home = Home(path, options.cache, options.budget, starter=options.starter)
        counts = measure(home)
        print_row(home.name, counts)
        total += counts
    print_row("All", total)


if __name__ == "__main__":
    main()
