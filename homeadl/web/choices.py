"""The activities that a person may choose from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from homeadl.errors import ModelError
from homeadl.events import Episode
from homeadl.events.activities import AWAY, GROUPS, OTHER, UNKNOWN, group_of
from homeadl.events.names import one_word
from homeadl.home.models import SERVING, load_model
from homeadl.store.corrections import corrected_activities
from homeadl.store.folder import Folder
from homeadl.web.lanes import LANES, lane_of
from homeadl.web.visit import site, visit


@dataclass(frozen=True)
class About:
    """What the page needs of a model, without the memory that its forests take."""

    activities: tuple[str, ...]
    scores: dict[str, Any]


def about_serving() -> About:
    """The serving model's activities and scores; none while the daemon replaces a damaged one."""
    try:
        return _about(site().store.folder, SERVING.get(visit().db))
    except (ModelError, FileNotFoundError):
        return About((), {})


def activities() -> list[str]:
    """What the model knows, what people have named, and each group that has neither; by lane."""
    known = {*about_serving().activities, *corrected_activities(visit().db), OTHER}
    known |= {AWAY, *GROUPS} - {group_of(activity) for activity in known}
    order = list(LANES)
    return sorted(known - {UNKNOWN}, key=lambda name: (order.index(lane_of(name)), name.lower()))


def activity_named(typed: str) -> str:
    """The activity that a person means: "watch tv" must not become a second Watch_TV."""
    name = one_word(typed)
    same = [known for known in activities() if known.casefold() == name.casefold()]
    return name if name in same or not same else same[0]


def alternatives(episode: Episode, others: Sequence[Episode], count: int = 2) -> list[str]:
    """What else an episode may have been: what is most often done in its room."""
    seen = Counter[str]()
    for other in others:
        if other.room == episode.room and other.activity not in (episode.activity, AWAY):
            seen[other.activity] += 10 if other.corrected else 1
    return [activity for activity, _ in seen.most_common(count)]


@lru_cache(maxsize=4)
def _about(folder: Folder, run: int) -> About:
    model = load_model(folder, run)
    return About(model.activities, model.scores)
