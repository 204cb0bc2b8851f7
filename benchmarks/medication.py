"""Doses in real homes: the model and the windows come from the first two thirds of each log.

    python -m benchmarks.medication CACHE LOG... [--starter]

A true dose is a run of the log's own medicine labels. The homes have no pill box, so one is
played by an opening at the start of each true dose.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from datetime import UTC
from operator import attrgetter

import msgspec
from msgspec.structs import replace

from benchmarks import homes
from homeadl.events import Episode, Event, Sensor, SensorKind
from homeadl.events.times import DAY, HOUR, MINUTE
from homeadl.medication import Dose, Evidence, Intake, Schedule, Slot, Status, Window
from homeadl.medication.alerts import Kind, due_alerts
from homeadl.medication.evidence import TOGETHER, gather, guesses
from homeadl.medication.logs import track_log
from homeadl.medication.slots import nearest
from homeadl.medication.suggestions import suggest
from homeadl.recognition.episodes import episodes_of
from homeadl.recognition.recogniser import MEMORY, SETTLE, label_log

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
    """A home's true doses, the windows that its past suggests, and the episodes of its model."""

    def __init__(self, home: homes.Home, *, starter: bool) -> None:
        self.cache = home.cache / ("starter episodes" if starter else "episodes")
        self.cache.mkdir(exist_ok=True)
        self.events = sorted(home.events, key=attrgetter("time"))
        self.cut = home.past[-1].time
        self.model = home.starter if starter else home.model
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
    parser = homes.arguments(__doc__)
    parser.add_argument("--starter", action="store_true", help="use no labels of the home itself")
    options = parser.parse_args()
    print(f"| Home | {' | '.join(COLUMNS)} |\n|{' --- |' * (len(COLUMNS) + 1)}")
    total: Counter[str] = Counter()
    for home in homes.read_homes(options):
        counts = measure(Home(home, starter=options.starter))
        print_row(home.name, counts)
        total += counts
    print_row("All", total)


if __name__ == "__main__":
    main()
