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
    SLEEP: "Sleep_Out_Of_Bed Go_To_Sleep Wake_Up Nap Sleeping",
    BATHROOM: "Toilet Personal_Hygiene Groom Bed_Toilet_Transition Bed_to_Toilet",
    "Bathe": "Shower",
    "Dress": "",
    "Kitchen": "Cook Cook_Breakfast Cook_Lunch Cook_Dinner Drink Meal_Preparation Wash_Dishes "
    "Wash_Breakfast_Dishes Wash_Lunch_Dishes Wash_Dinner_Dishes",
    EAT: "Eat_Breakfast Eat_Lunch Eat_Dinner Eating",
    "Relax": "Watch_TV Read Phone",
    "Work": "Work_On_Computer Work_At_Table",
    DOOR: f"Leave_Home Enter_Home Step_Out {AWAY}",
    MEDICINE: "Morning_Meds Evening_Meds Eve_Meds Take_Medicine Night_Meds",
}
GROUPS = (*_MEMBERS, OTHER)

_GROUP_OF = {
    member.lower(): group
    for group, members in _MEMBERS.items()
    for member in (group, *members.split())
}
_RESIDENT = re.compile(r"^r\d[._]")


@lru_cache(maxsize=1024)
def group_of(activity: str) -> str:
    """The coarse group of an activity; these are the starter model's labels.

    >>> group_of("R1_Morning_Meds"), group_of("Piano")
    ('Medicine', 'Other_Activity')
    """
    return _GROUP_OF.get(_RESIDENT.sub("", activity.lower()), OTHER)


def spoken(name: str) -> str:
    """A name as people read it.

    >>> spoken("Watch_TV"), spoken("Cook_Breakfast"), spoken(UNKNOWN)
    ('Watch TV', 'Cook breakfast', 'Unknown')
    """
    first, *rest = name.split("_")
    tail = (word.lower() if word.istitle() else word for word in rest)
    return " ".join((first[:1].upper() + first[1:], *tail))
