"""How activities look. Each group has an icon and a lane, so that colour never stands alone."""

from collections.abc import Callable
from functools import lru_cache

from homeadl.events.activities import BATHROOM, OTHER, UNKNOWN, group_of

LANES = {
    "sleep": "Sleep",
    "bathroom": "Personal care",
    "kitchen": "Kitchen",
    "eat": "Eating",
    "medicine": "Near medicine",
    "relax": "Relaxing",
    "work": "Work",
    "door": "Door, away",
    "other": "Other",
}
"""Each lane's title, by the name of its colour in the stylesheet and of its icon."""

_SHARED = {"Bathe": BATHROOM, "Dress": BATHROOM}


@lru_cache(maxsize=1024)
def icon_of(activity: str) -> str:
    """The name of an activity's icon.

    >>> icon_of("Shower"), icon_of("Piano")
    ('bathe', 'other')
    """
    group = group_of(activity)
    return UNKNOWN if activity == UNKNOWN else "other" if group == OTHER else group.lower()


@lru_cache(maxsize=1024)
def lane_of(activity: str) -> str:
    """The lane in which an activity is drawn.

    >>> lane_of("Shower"), lane_of("Cook_Dinner")
    ('bathroom', 'kitchen')
    """
    return icon_of(_SHARED.get(group_of(activity), activity))


FILTERS: tuple[Callable[..., str], ...] = (icon_of, lane_of)
