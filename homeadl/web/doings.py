"""Activities in a relative's words. The model's "Kitchen" or "Door" is no answer to a person."""

from collections.abc import Callable

from homeadl.events import Episode
from homeadl.events.activities import (
    AWAY,
    BATHROOM,
    DOOR,
    EAT,
    MEDICINE,
    OTHER,
    SLEEP,
    UNKNOWN,
    group_of,
    spoken,
)

_DOING = {
    SLEEP: "Sleeping",
    BATHROOM: "Using the bathroom",
    "Bathe": "Bathing",
    "Dress": "Getting dressed",
    "Kitchen": "Cooking or washing up",
    EAT: "Eating",
    "Relax": "Relaxing",
    "Work": "Working",
    DOOR: "At the door",
    AWAY: "Away from home",
    MEDICINE: "Near the medicine",
    "Take_Medicine": "Taking medicine",  # it must not read as an instruction
    OTHER: "Up and about",
    UNKNOWN: "Not known",
}


def doing(activity: str) -> str:
    """An activity as the answer to "what is happening?"."""
    return _DOING.get(activity) or spoken(activity)


def guessed(activity: str) -> str:
    """An activity that only the model vouches for. Movement cannot show that a dose was taken.

    >>> guessed("Morning_Meds"), guessed("Watch_TV")
    ('Near the medicine', 'Watch TV')
    """
    return doing(MEDICINE if group_of(activity) == MEDICINE else activity)


def title_of(episode: Episode) -> str:
    """What a line of the day says."""
    return doing(episode.activity) if episode.corrected else guessed(episode.activity)


FILTERS: tuple[Callable[..., str], ...] = (doing, guessed, spoken, title_of)
