"""What holds of every kind of model."""

import json
from datetime import UTC
from functools import cache
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from homeadl.errors import ModelError
from homeadl.events import Event, Sensor, SensorKind
from homeadl.events.times import HOUR
from homeadl.recognition import features
from homeadl.recognition.ballot import Method
from homeadl.recognition.model import Model
from homeadl.recognition.recogniser import MEMORY, SETTLE, Recogniser, label_log
from homeadl.recognition.stream import Encoder
from tests.recognition.scenes import doing
from tests.small_models import flat, model_of

every_model = pytest.mark.parametrize("method", Method)
DAY = flat(1, seed=1)
cuts = st.lists(st.integers(0, len(DAY)), max_size=12).map(lambda at: sorted({0, *at, len(DAY)}))


@cache
def labels_of(method):
    return label_log(model_of(method), UTC, DAY)


def activities(labels):
    return [label.activity for label in labels]


@pytest.mark.parametrize("hindsight", [False, True])
@settings(max_examples=10)
@given(cuts)
def test_any_batching_gives_the_same_features(hindsight, edges):
    sensors = sorted({event.sensor.name for event in DAY})
    stream, _ = Encoder(sensors, UTC).encode(DAY)
    encoder = Encoder(sensors, UTC)
    pieces = [encoder.encode(DAY[start:stop])[0] for start, stop in pairwise(edges)]
    assert np.array_equal(np.concatenate(pieces, axis=1), stream)

    rows = np.arange(stream.shape[1])
    batches = [some for some in np.split(rows, edges) if len(some)]
    tables = [features.describe(stream, some, len(sensors), hindsight) for some in batches]
    whole = features.describe(stream, rows, len(sensors), hindsight)
    assert np.array_equal(np.concatenate(tables), whole)


@every_model
@settings(max_examples=5)
@given(cuts)
def test_any_batching_gives_the_same_labels(method, edges):
    recogniser, live, settled = Recogniser(model_of(method), UTC), [], []
    for start, stop in pairwise(sorted({*edges, *range(20)})):
        live += recogniser.feed(DAY[start:stop])
        settled += recogniser.settle(DAY[stop - 1].time)
    assert (live, settled + recogniser.finish()) == labels_of(method)


@every_model
def test_no_label_depends_on_more_of_the_future_than_it_may(method):
    live, settled = labels_of(method)
    for cut in (1, len(DAY) // 3, len(DAY) // 2):
        early_live, early_settled = label_log(model_of(method), UTC, DAY[:cut])
        over = sum(DAY[cut].time - event.time > SETTLE for event in DAY[:cut])
        assert early_live == live[:cut]
        assert early_settled[:over] == settled[:over]


@every_model
def test_two_days_of_the_past_are_as_good_as_all_of_it(method):
    events = flat(4, seed=2)
    cut = len(events) - 500
    whole, primed = (Recogniser(model_of(method), UTC) for _ in range(2))
    whole.prime(events[:cut])
    primed.prime([event for event in events[:cut] if event.time >= events[cut].time - MEMORY])
    assert primed.feed(events[cut:]) == whole.feed(events[cut:])
    assert primed.finish() == whole.finish()


@every_model
def test_the_time_of_day_is_the_homes_own(method):
    moved = [replace(event, time=event.time - 9 * HOUR) for event in DAY]
    in_tokyo, _ = label_log(model_of(method), ZoneInfo("Asia/Tokyo"), moved)
    assert activities(in_tokyo) == activities(labels_of(method)[0])


@every_model
def test_a_model_round_trips(method, tmp_path):
    model_of(method).save(tmp_path / "model.npz")
    loaded = Model.load(tmp_path / "model.npz")
    assert label_log(loaded, UTC, DAY) == labels_of(method)
    assert loaded.scores == model_of(method).scores


@pytest.mark.parametrize("kind", [SensorKind.MOTION, SensorKind.AMBIENT])
def test_a_sensor_that_the_model_has_never_seen_changes_no_other_label(kind):
    stranger = Sensor("Attic/Fan", kind=kind)
    noisy = [one for event in DAY for one in (event, Event(event.time, stranger, "ON"))]
    for with_it, without in zip(
        label_log(model_of(Method.OWN), UTC, noisy), labels_of(Method.OWN), strict=True
    ):
        changed = [one for one, other in zip(with_it[::2], without, strict=True) if one != other]
        # An ambient event repeats the label before it, which here is the new sensor's.
        assert all(one.event.sensor.kind is SensorKind.AMBIENT is not kind for one in changed)


@pytest.mark.parametrize("room", ["Kitchen", "Bathroom"])
def test_a_new_homes_first_events_are_not_taken_for_waking_up(room):
    events = [label.event for label in doing("", room, 12 * 3600, 12 * 3600 + 300, every=60)]
    said = activities(label_log(model_of(Method.STARTER), UTC, events)[0])
    assert "Sleep" not in said
    assert said[-1] == room


def test_a_damaged_or_newer_model_is_refused(tmp_path):
    file = tmp_path / "model.npz"
    model_of(Method.OWN).save(file)
    whole, arrays = file.read_bytes(), dict(np.load(file))
    for broken in (b"", b"text", whole[:5000], whole[:5000] + bytes(99) + whole[5099:]):
        file.write_bytes(broken)
        with pytest.raises(ModelError, match="damaged"):
            Model.load(file)
    about = json.loads(str(arrays["about"]))
    np.savez(file, **arrays | {"about": json.dumps(about | {"format": about["format"] + 1})})
    with pytest.raises(ModelError, match="newer"):
        Model.load(file)
