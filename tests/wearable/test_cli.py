import json
import subprocess
import sys
from functools import partial
from io import StringIO

import numpy as np
import pandas as pd
import pytest

from homeadl.wearable.channels import axes_of
from homeadl.wearable.evaluation import choose_folds, evaluate
from homeadl.wearable.method_a import comparison
from homeadl.wearable.method_b import kohonen
from homeadl.wearable.readers import read_dataset
from homeadl.wearable.simulator import simulate
from tests.wearable.conftest import PEOPLE, RECORDING, wearable

ACC, GYRO = list(axes_of("acc")), list(axes_of("gyro"))


def test_label_gives_just_what_evaluate_scored(saved, tmp_path):
    table = simulate(3, bouts=4)
    table[ACC + GYRO] += np.random.default_rng(0).normal(scale=0.3, size=(len(table), 6))
    people, model = saved(table), tmp_path / "model"
    scored = evaluate(read_dataset(people), "default", [["3"]]).rows
    wearable("train", people, "--model", model, "--leave-out", 3)
    recording = saved(table.query("subject == 3").drop(columns=["subject", "label"]), "own.csv")
    wearable("label", recording, "--model", model, "--out", tmp_path / "out.csv")
    labels = pd.read_csv(tmp_path / "out.csv")
    assert labels.columns.tolist() == ["start", "end", "activity", "confidence"]
    labels = labels.set_index("start").loc[scored["start"]]
    assert labels["activity"].tolist() == scored["said"].tolist()
    np.testing.assert_allclose(labels["confidence"], scored["confidence"], atol=1e-3)


def test_scored_people_are_never_trained_on(saved):
    table = simulate(2, bouts=4)
    table["label"] += table["subject"].astype(str)
    assert json.loads(wearable("evaluate", saved(table), "--json").stdout)["accuracy"] == 0


def test_evaluate_prints_scores_and_writes_a_report(tmp_path):
    result = wearable("evaluate", PEOPLE, "--test-people", 2, "--report", tmp_path / "r.html")
    assert "people 2, after training on the other 2" in result.stdout
    assert "without smoothing" in result.stdout
    assert "Timeline" in (tmp_path / "r.html").read_text()


def test_folds_follow_the_publisher_unless_told_otherwise(people):
    official = type(people)(**vars(people) | {"test_subjects": ("3", "9")})
    assert choose_folds(people) == [["1"], ["2"], ["3"]]
    assert choose_folds(official) == [["3"]]
    assert choose_folds(official, 2) == [["1", "3"], ["2"]]


def test_labels_keep_the_recordings_seconds_and_skip_its_gaps(model_file, saved, stranger):
    table = stranger.query("time < 5 or 20 <= time < 24").assign(time=lambda t: t["time"] + 1.7e9)
    labels = pd.read_csv(StringIO(wearable("label", saved(table), "--model", model_file).stdout))
    assert (labels["start"] - 1.7e9).tolist() == [0, 1.25, 2.5, 20, 21.25]
    assert set(labels["end"] - labels["start"]) == {2.5}


def test_a_label_is_never_a_formula(saved, stranger, tmp_path):
    path = saved(stranger.assign(label="=" + stranger["label"]))
    wearable("train", path, "--model", tmp_path / "model", "--pipeline", "adaptive-svm")
    assert ",'=walk," in wearable("label", path, "--model", tmp_path / "model").stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda t: t.drop(columns=GYRO), "has no gyro_x, gyro_y, gyro_z"),
        (lambda t: t.assign(**np.degrees(t[GYRO])), "cannot be radians"),
        (lambda t: t.assign(**t[ACC] * 16384), "in the same unit"),
        (lambda t: t.assign(**t[ACC] - t.groupby("label")[ACC].transform("mean")), "with gravity"),
        (lambda t: t.assign(subject=t["time"] > 50), "holds 2 subjects"),
    ],
)
def test_label_refuses_what_the_model_would_misread(model_file, saved, stranger, change, cause):
    result = wearable("label", saved(change(stranger)), "--model", model_file)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", RECORDING, "--model", "model"], "add a label column"),
        (["train", PEOPLE, "--model", "model", "--activities", "sit"], "two activities or more"),
        (["train", PEOPLE, "--model", "model", "--channels", "wrist"], "no channel 'wrist'"),
        (["train", PEOPLE, "--model", "model", "--leave-out", "1,2,3"], "nobody"),
        (["evaluate", RECORDING], "has no labels"),
        (["evaluate", PEOPLE, "--test-people", "1,2,3"], "nobody"),
    ],
)
def test_what_is_missing_is_named(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    result = wearable(*arguments)
    assert result.exit_code == 1
    assert cause in result.stderr


def test_method_as_comparison(monkeypatch):
    monkeypatch.setattr(comparison, "FusedMRMR", partial(comparison.FusedMRMR, 6, max_samples=40))
    monkeypatch.setattr(
        comparison, "GeneticSelector", partial(comparison.GeneticSelector, generations=5)
    )
    result = wearable("compare", PEOPLE, "--pipeline", "mrmr-ga", "--json")
    accuracy, convergence, features = json.loads(result.stdout)["tables"].values()
    assert [row["kNN features"] for row in accuracy.values()][:4] == [350, 50, 6, 6]
    assert accuracy["fused mRMR + GA"]["SVM features"] == sum(
        f["kept for SVM"] for f in features.values()
    )
    assert list(convergence) == ["0", "5"]


def test_method_bs_table(monkeypatch):
    monkeypatch.setattr(kohonen, "_STEPS", 1000)
    result = wearable(
        "compare", PEOPLE, "--pipeline", "adaptive-svm", "--channels", "acc_x,acc_z", "--json"
    )
    table, weights = json.loads(result.stdout)["tables"].values()
    assert (len(table), len(weights)) == (15, 14)
    assert all(min(row.values()) > 0.5 for row in table.values())


def test_labelling_needs_neither_scikit_learn_nor_the_extra(model_file):
    script = (
        "import sys; sys.modules.update(sklearn=None, pygad=None, minisom=None, matplotlib=None)\n"
        "from homeadl.cli import main; main()"
    )
    arguments = ["wearable", "label", RECORDING, "--model", model_file]
    output = subprocess.check_output([sys.executable, "-c", script, *arguments], text=True)
    assert output.count("\n") == 28
