"""The starter model in a home that it has not seen, by groups of activities.

python -m benchmarks.starter CACHE LOG...
"""

from benchmarks.homes import arguments, read_homes, score, show
from homeadl.events.times import SECOND
from homeadl.training.paces import by_room, held

PACES = {
    "As recorded": lambda events: events,
    "Motion sensors that hold for 60 s": lambda events: held(events, 60 * SECOND),
    "One a room, blind for 90 s": lambda events: held(
        by_room(events), 90 * SECOND, retrigger=False
    ),
}


def main() -> None:
    homes = read_homes(arguments(__doc__).parse_args())
    for title, pace in PACES.items():
        show(title, {h.name: score(h.label(h.starter, pace(h.events)), coarse=True) for h in homes})


if __name__ == "__main__":
    main()
