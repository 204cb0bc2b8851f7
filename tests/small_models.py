"""Models of the simulated flat, trained as ever but with few trees."""

from contextlib import contextmanager
from datetime import UTC
from functools import cache
from unittest.mock import patch

from msgspec.structs import replace

from homeadl.recognition.ballot import Method
from homeadl.recognition.model import starter_model
from homeadl.simulator import simulate
from homeadl.training import pupil, starter
from homeadl.training.fit import train
from homeadl.training.growth import Cut


@contextmanager
def few_trees():
    small = {"largest": Cut(trees=20, depth=30), "draws": 1000}
    with (
        patch.multiple(pupil.Pupil, **small),
        patch.multiple(pupil.Adapter, **small),
        patch.multiple(starter._Traveller, **small),
    ):
        yield


@cache
def flat(days=5, seed=0):
    return simulate(days, seed, pace=0.3)


def labelled_only(events, *activities, rename=None):
    return [
        replace(event, label=(rename or event.label) if event.label in activities else None)
        for event in events
    ]


@cache
def model_of(method):
    if method is Method.STARTER:
        return starter_model()
    events = flat() if method is Method.OWN else labelled_only(flat(), "Watch_TV", "Eat_Dinner")
    with few_trees():
        model = train([(events, UTC)])
    assert model.method is method
    return model
