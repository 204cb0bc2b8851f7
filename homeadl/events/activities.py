"""Activity names. Any name will do; CASAS's own fall into groups that mean the same in any home."""

import re
from functools import lru_cache

OTHER = "Other_Activity"
SLEEP = "Sleep"
BATHROOM = "Bathroom"
EAT = "Eat"
DOOR = "Door"
MEDICINE = "Medicine"
AWAY = "Away"
UNKNOWN = "unknown"

_MEMBERS = {
    SLEEP: "Sleep_Out_Of_Bed Go_To_Sleep Wake_Up Nap Sleeping Asleep Napping",
    BATHROOM: "Toilet Personal_Hygiene Groom Bed_Toilet_Transition Bed_to_Toilet",
    "Bathe": "Shower Showering Bath Bathing",
    "Dress": "Dressing",
    "Kitchen": "Cook Cook_Breakfast Cook_Lunch Cook_Dinner Drink Meal_Preparation Wash_Dishes "
    "Wash_Breakfast_Dishes Wash_Lunch_Dishes Wash_Dinner_Dishes Cooking Washing_Up",
    EAT: "Eat_Breakfast Eat_Lunch Eat_Dinner Eating Breakfast Lunch Dinner Supper",
    "Relax": "Watch_TV Read Phone Watching_TV TV Reading Relaxing",
    "Work": "Work_On_Computer Work_At_Table Working",
    DOOR: f"Leave_Home Enter_Home Step_Out {AWAY}",
    MEDICINE: "",
}
GROUPS = (*_MEMBERS, OTHER)

_GROUP_OF = {
    member.lower(): group
    for group, members in _MEMBERS.items()
    for member in (group, *members.split())
}
_RESIDENT = re.compile(r"^r\d[._]")
_MEDICINE = re.compile(
    r"\b(meds?|m[eé]di(cin|cat|cam|cac|cij|kam|zin)\w*|pill(s|en)?|tablet(s|ten))\b"
)
_NO_DOSE = re.compile(r"fill|sort|order|buy|fetch|collect")


@lru_cache(maxsize=1024)
def group_of(activity: str) -> str:
    """The coarse group of an activity; these are the starter model's labels.

    >>> group_of("R1_Morning_Meds"), group_of("Piano")
    ('Medicine', 'Other_Activity')
    >>> group_of("Take_pills"), group_of("Refill_pills"), group_of("Medical_visit")
    ('Medicine', 'Other_Activity', 'Other_Activity')
    """
    name = _RESIDENT.sub("", activity.lower())
    if _MEDICINE.search(name.replace("_", " ")) and not _NO_DOSE.search(name):
        return MEDICINE
    return _GROUP_OF.get(name, OTHER)


def head_of(activity: str) -> str:
    """An activity's group, but a household's own activity stays itself."""
    return activity if group_of(activity) == OTHER else group_of(activity)


def spoken(name: str) -> str:
    """A name as people read it.

    >>> spoken("Watch_TV"), spoken("Cook_Breakfast"), spoken(UNKNOWN)
    ('Watch TV', 'Cook breakfast', 'Unknown')
    """
    first, *rest = name.split("_")
    tail = (word.lower() if word.istitle() else word for word in rest)
    return " ".join((first[:1].upper() + first[1:], *tail))
