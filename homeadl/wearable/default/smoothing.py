"""Smoothing within an unbroken stretch, by a hidden Markov chain.

Every change of activity is as likely as any other, so no data set's script is learnt. The chance
of a change follows how far the sensor turned: nobody sits down without moving.
"""

import numpy as np

from homeadl.wearable.arrays import Floats, Ints, Mask
from homeadl.wearable.default.body import angle

_TELLING_TURN = np.radians(16)
_LEAST_CHANGE, _USUAL_CHANGE, _MOST_CHANGE = 0.001, 0.05, 0.5


def chance_of_change(verticals: Floats, stretch: Ints, resting: Mask) -> Floats:
    """For each window, the chance that its activity owes nothing to the window before."""
    chance = np.full(len(stretch), _USUAL_CHANGE)
    if verticals.size:
        turn = angle(verticals[1:], verticals[:-1]).max(axis=1)
        least = np.where(resting[1:] & resting[:-1], _LEAST_CHANGE, _USUAL_CHANGE)
        chance[1:] = ((turn / _TELLING_TURN) ** 2).clip(least, _MOST_CHANGE)
    return np.where(np.diff(stretch, prepend=-1) != 0, 1, chance)


def smooth(evidence: Floats, change: Floats) -> Floats:
    """The chance of each activity in each window, given the evidence of them all.

    >>> evidence = np.array([[0.9, 0.1], [0.4, 0.6], [0.9, 0.1], [0.4, 0.6]])
    >>> smooth(evidence, change=np.array([1, 0.01, 0.01, 1])).argmax(axis=1)
    array([0, 0, 0, 1])
    """
    before = _expected(evidence, change)
    after = _expected(evidence[::-1], np.r_[1, change[:0:-1]])[::-1]
    joint = before * evidence * after
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))


def _expected(evidence: Floats, change: Floats) -> Floats:
    """What the earlier windows alone expect of each."""
    expected = np.empty(evidence.shape)
    belief = np.zeros(evidence.shape[1])
    for index, chance in enumerate(change.tolist()):
        expected[index] = belief = (1 - chance) * belief + chance / len(belief)
        belief = belief * evidence[index]
        belief /= belief.sum()
    return expected
