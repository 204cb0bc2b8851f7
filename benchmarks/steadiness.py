"""How steady and how right the published state and the timeline's episodes are on real homes.

    python -m benchmarks.steadiness CACHE LOG... [--starter]

A model is trained on the first two thirds of each labelled log, and the rest is scored. With
--starter the model comes from the other homes, and activities are compared by their coarse groups.
"""

from collections.abc import Callable, Sequence
from datetime import tzinfo
from itertools import groupby, pairwise

import numpy as np

from benchmarks.homes import arguments, read_homes, show
from homeadl.events import Episode, Event
from homeadl.events.activities import AWAY, BATHROOM, MEDICINE, SLEEP, UNKNOWN, group_of
from homeadl.events.times import DAY, MINUTE, SECOND
from homeadl.recognition.episodes import episodes_of
from homeadl.recognition.recogniser import Label, label_log
from homeadl.recognition.silence import AWAY_AFTER
from homeadl.recognition.state import Steadier
from homeadl.training.results import LONGEST_HOLD, two_thirds

Steps = list[tuple[int, str]]
"""Activities, each from its time until the next one's."""

OUT = ("Leave_Home", "Step_Out")


def true_steps(events: Sequence[Event]) -> Steps:
    """The labels. A silence that begins within a minute of leaving home is time away."""
    steps, left = [], 0
    for event, later in pairwise(events):
        left = event.time if event.label in OUT else 0 if event.label == "Enter_Home" else left
        away = event.time - left < MINUTE and later.time - event.time >= AWAY_AFTER
        steps.append((event.time, AWAY if away else event.label or UNKNOWN))
    return steps


def state_steps(live: Sequence[Label], zone: tzinfo) -> Steps:
    """The state, on a clock that ticks each second, and each half minute in a long silence."""
    steadier, steps = Steadier(zone), [(0, UNKNOWN)]
    for label, later in pairwise(live):
        steadier.feed([label])
        now = label.event.time
        while now < later.event.time:
            steadier.tick(now)
            if steadier.state.activity != steps[-1][1]:
                steps.append((now, steadier.state.activity))
            now += SECOND if now - label.event.time < 4 * MINUTE else 30 * SECOND
    return steps


def episode_steps(episodes: Sequence[Episode]) -> Steps:
    """The timeline, with any holes in it."""
    return [step for e in episodes for step in ((e.start, e.activity), (e.end, UNKNOWN))]


def sampled(steps: Steps, times: np.ndarray, view: Callable[[str], str]) -> np.ndarray:
    """The activity at each of the times."""
    starts = np.maximum.accumulate([time for time, _ in steps])
    return np.array([view(name) for _, name in steps])[starts.searchsorted(times, "right") - 1]


def runs(steps: Steps, wanted: Callable[[str], bool]) -> list[tuple[int, int]]:
    """The first and last time of each run of wanted activities."""
    found = ([time for time, _ in run] for on, run in groupby(steps, lambda s: wanted(s[1])) if on)
    return [(times[0], times[-1]) for times in found]


def share_shown(truth: list[tuple[int, int]], episodes: Sequence[Episode], group: str) -> float:
    """The share of true runs that an episode of the group comes within two minutes of."""
    shown = [
        (e.start - 2 * MINUTE, e.end + 2 * MINUTE)
        for e in episodes
        if group_of(e.activity) == group
    ]
    near = [any(start <= last and first <= end for start, end in shown) for first, last in truth]
    return float(np.mean(near)) if near else np.nan


def measure(live: list[Label], settled: list[Label], zone: tzinfo, starter: bool) -> dict:
    """A home's figures, from the labels of its whole log."""
    events = [label.event for label in live]
    cut = two_thirds(events)
    start, scored = events[cut].time, events[cut:]
    holds = [(e.time, min(later.time, e.time + LONGEST_HOLD)) for e, later in pairwise(scored)]
    edges = np.maximum.accumulate([hold[0] for hold in holds])
    times = np.arange(start, scored[-1].time, 2 * SECOND)
    times = times[
        times < np.array([end for _, end in holds])[edges.searchsorted(times, "right") - 1]
    ]
    days = len(times) * 2 * SECOND / DAY

    def view(name: str) -> str:
        return group_of(name) if starter else AWAY if name in OUT else name

    def changes(steps: Steps) -> float:
        return sum(one[1] != then[1] for one, then in pairwise(steps) if then[0] > start) / days

    def right(steps: Steps) -> float:
        return float(np.mean(sampled(steps, times, view) == sampled(truth, times, view)))

    def overlap(wanted: Callable[[str], bool]) -> float:
        true, said = (sampled(steps, times, wanted) for steps in (truth, timeline))
        return 2 * (true & said).sum() / (true.sum() + said.sum()) if true.any() else np.nan

    truth, state = true_steps(scored), state_steps(live[max(cut - 500, 0) :], zone)
    labelled = [(event.time, event.label or UNKNOWN) for event in scored]
    raw, hindsight = ([(x.event.time, x.activity) for x in xs[cut:]] for xs in (live, settled))
    episodes = [episode for episode in episodes_of(settled) if episode.end > start]
    timeline = episode_steps(episodes)
    doses = runs(labelled, lambda name: group_of(name) == MEDICINE)
    said_doses = [
        Episode(MEDICINE, *run) for run in runs(hindsight, lambda n: group_of(n) == MEDICINE)
    ]
    return {
        ("changes a day", "truth"): changes(labelled),
        ("changes a day", "live"): changes(raw),
        ("changes a day", "state"): changes(state),
        ("changes a day", "episodes"): len(episodes) / days,
        ("right per second", "live"): right(raw),
        ("right per second", "state"): right(state),
        ("right per second", "settled"): right(hindsight),
        ("right per second", "episodes"): right(timeline),
        ("F1 of time", "asleep"): overlap(lambda name: group_of(name) == SLEEP),
        ("F1 of time", "away"): overlap(lambda name: name == AWAY),
        ("found", "night visits"): share_shown(
            runs(truth, lambda name: name == "Bed_Toilet_Transition"), episodes, BATHROOM
        ),
        ("found", "doses"): share_shown(doses, episodes, MEDICINE),
        ("found", "by labels"): share_shown(doses, said_doses, MEDICINE),
        ("episodes", "under 20 s"): np.mean([e.end - e.start < 20 * SECOND for e in episodes]),
    }


def main() -> None:
    """Measure the logs named on the command line."""
    parser = arguments(__doc__)
    parser.add_argument("--starter", action="store_true")
    asked = parser.parse_args()
    figures = {}
    for home in read_homes(asked):
        labels = label_log(home.starter if asked.starter else home.model, home.zone, home.events)
        figures[home.name] = measure(*labels, home.zone, asked.starter)
    show("The last third", figures)


if __name__ == "__main__":
    main()
