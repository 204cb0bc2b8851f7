"""The measures in which a changed routine shows: sleep, nights, meals and time out."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from homeadl.events import Episode
from homeadl.events.activities import BATHROOM, DOOR, EAT, SLEEP, group_of
from homeadl.events.times import MINUTE
from homeadl.web.axis import Axis

HEARD_ENOUGH = 0.9
"""A day counts only if this much of it is known. Otherwise an outage would look like no sleep."""
NIGHT = (22, 7)
BACK_IN_BED = 30 * MINUTE
MEALTIMES = (4, 11, 16, 24)
SHORTEST_MEAL = 5 * MINUTE


@dataclass(frozen=True)
class Routine:
    """One day's measures, or their means over several days."""

    asleep: float
    night_visits: float
    meals: float
    out: float


def routine_of(
    axis: Axis, episodes: Sequence[Episode], deaf: Iterable[tuple[int, int]]
) -> Routine | None:
    """A day's measures, if enough of it was heard. ``episodes`` may reach into its neighbours."""
    time: dict[str, int] = defaultdict(int)
    for episode in episodes:
        inside = axis.start <= episode.start and episode.end <= axis.end
        own = episode.end - episode.start if inside else axis.within(episode.start, episode.end)
        time[group_of(episode.activity)] += own
    whole = axis.end - axis.start
    listening = whole - sum(axis.within(*span) for span in deaf)
    if min(sum(time.values()), listening) < HEARD_ENOUGH * whole:
        return None
    evening, morning = axis.strikes[NIGHT[0]], axis.strikes[NIGHT[1]]
    visits = [t for t in _visits_from_bed(episodes) if not morning <= t < evening]
    return Routine(
        asleep=time[SLEEP],
        night_visits=sum(axis.start <= start < axis.end for start in visits),
        meals=_meals(axis, episodes),
        out=time[DOOR],
    )


def mean(days: Sequence[Routine]) -> Routine | None:
    """The average day."""
    columns = zip(*(vars(day).values() for day in days), strict=True)
    return Routine(*(sum(column) / len(days) for column in columns)) if days else None


def _visits_from_bed(episodes: Sequence[Episode]) -> Iterator[int]:
    """When the sleeper got up, went to the bathroom and was soon asleep again."""
    groups = [group_of(episode.activity) for episode in episodes]
    for last, following in pairwise(i for i, group in enumerate(groups) if group == SLEEP):
        woke = episodes[last].end
        if BATHROOM in groups[last:following] and episodes[following].start - woke <= BACK_IN_BED:
            yield woke


def _meals(axis: Axis, episodes: Sequence[Episode]) -> int:
    """How many of breakfast, lunch and dinner there were: snacks must not hide a skipped one."""
    food = Counter[int]()
    edges = [axis.strikes[hour] for hour in MEALTIMES]
    for episode in filter(_is_food, episodes):
        food[bisect_right(edges, episode.start)] += episode.end - episode.start
    return sum(food[meal] >= SHORTEST_MEAL for meal in range(1, len(edges)))


def _is_food(episode: Episode) -> bool:
    group = group_of(episode.activity)
    return group == EAT or (
        group == "Kitchen" and not episode.activity.startswith(("Wash", "Drink"))
    )
