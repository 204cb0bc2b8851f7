"""Telling a change of activity from a flicker of labels."""

from msgspec import Struct

from homeadl.events.activities import OTHER, group_of


class Lead(Struct):
    """An activity has been ahead since ``start``, and by ``score`` microseconds."""

    start: int
    score: float = 0


def are_siblings(one: str, other: str) -> bool:
    """Whether two activities are of one group, such as cooking and washing up."""
    return group_of(one) == group_of(other) != OTHER


class Race:
    """Each activity gains the time for which it is the label, and loses part of all other time.

    This is a cumulative-sum test. A stray label's lead soon runs out, while a real change keeps
    gaining through stray labels, and remembers when it began.

    >>> race = Race(loss=0.5)
    >>> for start, activity in enumerate(["Eat", "Read", "Eat", "Eat"]):
    ...     lead = race.run(activity, start, 1)
    >>> race.leads
    {'Eat': Lead(start=0, score=2.5)}
    """

    def __init__(self, loss: float) -> None:
        self._loss = loss
        self.leads: dict[str, Lead] = {}

    def run(self, activity: str, start: int, length: float) -> Lead:
        """Give ``activity`` a stretch of time, and return its lead."""
        for rival, lead in list(self.leads.items()):
            if rival != activity:
                lead.score -= self._loss * length
                if lead.score <= 0:
                    del self.leads[rival]
        lead = self.leads.setdefault(activity, Lead(start))
        lead.score += length
        return lead
