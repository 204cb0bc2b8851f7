"""The activities that a person may choose from."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from homeadl.errors import ModelError
from homeadl.events import Episode
from homeadl.events.activities import AWAY, GROUPS, OTHER, UNKNOWN, group_of
from homeadl.events.names import one_word
from homeadl.events.times import DAY
from homeadl.home.models import SERVING, load_model
from homeadl.home.timeline import read_timeline
from homeadl.store.corrections import corrected_activities
from homeadl.store.folder import Folder
from homeadl.web.doings import doing
from homeadl.web.lanes import LANES, lane_of
from homeadl.web.visit import site, visit

FITS_A_PHONE = 14
LIKELY = 6


def activities() -> list[str]:
    """What the model knows, what people have named, and each group that has neither; by lane."""
    known = {*_known_to_model(), *corrected_activities(visit().db), OTHER}
    known |= {AWAY, *GROUPS} - {group_of(activity) for activity in known}
    # Of two that read alike, as "Sleep" and "Sleeping" do, the home's own is offered.
    by_words = {doing(name): name for name in sorted(known - {UNKNOWN}, key=_is_own)}
    order = list(LANES)
    return sorted(by_words.values(), key=lambda n: (order.index(lane_of(n)), doing(n).lower()))


def offered_for(episode: Episode) -> dict[str, list[str]]:
    """The activities under their headings. If they are many, the likely ones come first."""
    every = activities()
    if len(every) <= FITS_A_PHONE:
        return {"Activities": every}
    usual = alternatives(episode, around(episode.start), LIKELY)
    likely = [name for name in (episode.activity, *usual) if name in every][:LIKELY]
    rest = [name for name in every if name not in likely]
    return {"Most likely": likely, "The others": rest} if likely else {"Activities": every}


def activity_named(typed: str) -> str:
    """The activity that a person means: "watch tv" must not become a second Watch_TV."""
    name, every = one_word(typed), activities()
    spelt = {one_word(words).casefold(): one for one in every for words in (one, doing(one))}
    return name if name in every else spelt.get(name.casefold(), name)


def around(time: int) -> list[Episode]:
    """The episodes that show what is usual in the days about a time."""
    return read_timeline(visit().db, time - 2 * DAY, time + DAY)


def alternatives(episode: Episode, others: Sequence[Episode], count: int) -> list[str]:
    """What else an episode may have been: what is most often done in its room."""
    no_answers = episode.activity, group_of(episode.activity), AWAY, OTHER
    seen = Counter[str]()
    for other in others:
        if other.room == episode.room and other.activity not in no_answers:
            seen[other.activity] += 10 if other.corrected else 1
    return [activity for activity, _ in seen.most_common(count)]


def _is_own(activity: str) -> bool:
    return activity not in GROUPS


def _known_to_model() -> tuple[str, ...]:
    """None, while the daemon replaces a damaged model."""
    try:
        return _activities_of(site().store.folder, SERVING.get(visit().db))
    except (ModelError, FileNotFoundError):
        return ()


@lru_cache(maxsize=4)
def _activities_of(folder: Folder, run: int) -> tuple[str, ...]:
    """Kept without the model, whose forests are large."""
    return load_model(folder, run).activities
