import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from homeadl.errors import ModelError
from homeadl.wearable.method_a import genetic, mrmr
from homeadl.wearable.model import Model
from homeadl.wearable.pipelines import PIPELINES
from homeadl.wearable.readers import read_dataset
from homeadl.wearable.windows import Windows
from tests.wearable.conftest import RECORDING


@pytest.mark.parametrize("name", PIPELINES)
def test_every_pipeline_learns_and_survives_its_file(people, tmp_path, monkeypatch, name):
    monkeypatch.setattr(genetic, "GeneticSelector", partial(genetic.GeneticSelector, generations=1))
    monkeypatch.setattr(mrmr, "FusedMRMR", partial(mrmr.FusedMRMR, 15, max_samples=60))
    model = Model.fit(name, Windows.cut(people.without(["1"])), people.activities)
    model.save(tmp_path / "model")
    loaded = Model.load(tmp_path / "model")
    windows = loaded.cut(people.without(["2", "3"]))
    labels = loaded.label(windows)
    np.testing.assert_allclose(labels.confidence, model.label(windows).confidence, atol=1e-6)
    right = labels.activity == np.array(people.activities)[windows.activity]
    assert right[windows.labelled].mean() > 0.7


def test_a_model_of_format_1_still_gives_its_labels():
    model = Model.load(Path(__file__).with_name("format_1.npz"))
    labels = model.label(model.cut(read_dataset(RECORDING)))
    assert labels.activity.tolist() == ["stand"] * 19 + ["sit"] * 8
    assert labels.confidence[17:21] == pytest.approx([0.999, 0.7, 0.993, 0.999], abs=0.002)


def test_a_damaged_file_is_refused(model_file, tmp_path):
    for content in (b"", b"time,x\n", model_file.read_bytes()[:-5000]):
        (tmp_path / "model").write_bytes(content)
        with pytest.raises(ModelError, match="damaged"):
            Model.load(tmp_path / "model")


def test_a_newer_file_is_refused(tmp_path):
    np.savez(tmp_path / "model.npz", about=json.dumps({"wearable_format": 2}))
    with pytest.raises(ModelError, match="newer"):
        Model.load(tmp_path / "model.npz")
