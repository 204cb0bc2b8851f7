"""The learning curve: five answers a day to the product's own questions, and training each night.

    python -m benchmarks.few_labels CACHE LOG... [--days 7] [--one-tap]

A home begins with a starter from the other homes. An answer is the true activity that most of
the episode's events have. The person also moves the episode's start and end to that activity's
true ones, unless they give --one-tap answers. Scores are of the last third, by groups.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from joblib import Parallel, delayed
from msgspec.structs import replace

from benchmarks.homes import Figures, Home, arguments, mean_of, read_homes, score, show
from homeadl.events import Episode, Event, Span
from homeadl.events.times import DAY
from homeadl.recognition.episodes import episodes_of
from homeadl.recognition.model import Model
from homeadl.recognition.questions import pick
from homeadl.recognition.recogniser import MEMORY, label_log
from homeadl.store.corrections import corrector
from homeadl.training.fit import train

SHOWN_DAYS = (1, 2, 4, 7, 10)


def answer(episode: Episode, events: Sequence[Event], *, one_tap: bool) -> Span | None:
    def inside(some: Sequence[Event]) -> list[Event]:
        return [event for event in some if episode.start <= event.time < episode.end]

    if not (votes := Counter(event.label for event in inside(events) if event.label)):
        return None
    activity = votes.most_common(1)[0][0]
    if one_tap:
        return Span(activity, episode.start, episode.end)
    runs = [list(run) for label, run in groupby(events, lambda e: e.label) if label == activity]
    run = max(runs, key=lambda run: len(inside(run)))
    return Span(activity, run[0].time, run[-1].time + 1)


def nightly_models(home: Home, days: int, *, one_tap: bool) -> Iterator[Model]:
    model, spans = home.starter, []
    for day in range(days):
        start = home.past[0].time + day * DAY
        heard = [event for event in home.past if event.time < start + DAY]
        lately = [event for event in heard if event.time >= start - MEMORY]
        _, settled = label_log(model, home.zone, [replace(e, label=None) for e in lately])
        today = [episode for episode in episodes_of(settled) if episode.start >= start]
        asked = pick(today, [], times=[event.time for event in lately])
        spans += filter(None, (answer(episode, lately, one_tap=one_tap) for episode in asked))
        said = corrector(spans)
        told = [replace(event, label=said(event.time)) for event in heard]
        model = train([(told, home.zone)], adviser=home.starter)
        yield model


def curve(home: Home, days: int, one_tap: bool) -> dict[str, Figures]:
    models = {"starter": home.starter}
    for day, model in enumerate(nightly_models(home, days, one_tap=one_tap), 1):
        if day in SHOWN_DAYS or day == days:
            models[f"day {day}"] = model
    models["all labels"] = home.model
    return {name: score(home.label(model), coarse=True) for name, model in models.items()}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--days", type=int, default=7)
    parser.add_argument("--one-tap", action="store_true")
    asked = parser.parse_args()
    homes = read_homes(asked)
    jobs = (delayed(curve)(home, asked.days, asked.one_tap) for home in homes)
    curves = Parallel(-1, "multiprocessing")(jobs)
    means = {step: mean_of([one[step] for one in curves]) for step in curves[0]}
    show("Means over the homes", means, mean=False)
    for sight in ("live", "settled"):
        rows = {
            home.name: {(sight, step): figures[sight, "accuracy"] for step, figures in one.items()}
            for home, one in zip(homes, curves, strict=True)
        }
        show("Accuracy", rows)


if __name__ == "__main__":
    main()
