import csv
import json
from datetime import UTC
from statistics import fmean

import pytest
from click.testing import CliRunner
from threadpoolctl import threadpool_limits

from homeadl.cli import main
from homeadl.simulator import simulate
from homeadl.sources.casas import format_line
from homeadl.training import paper, school
from homeadl.training.growth import Cut
from homeadl.training.pupil import Adapter
from homeadl.training.swarm import Swarm

LINES = [format_line(event, UTC) + "\n" for event in simulate(2, pace=0.1)]


def homeadl(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture(autouse=True)
def small_forests(monkeypatch):
    monkeypatch.setattr(Adapter, "largest", Cut(trees=20, depth=30))
    monkeypatch.setattr(school, "SWARM", Swarm(particles=3, iterations=2))
    monkeypatch.setattr(paper, "MOST_TREES", 8)


@pytest.fixture
def log(tmp_path):
    (tmp_path / "flat.txt").write_text("".join(LINES))
    return tmp_path / "flat.txt"


def test_the_figures_are_those_of_training_on_the_past_and_labelling_the_rest(log, tmp_path):
    cut = 2 * len(LINES) // 3
    (tmp_path / "past.txt").write_text("".join(LINES[:cut]))
    homeadl("train", tmp_path / "past.txt", "--model", tmp_path / "m.npz")
    rows = csv.DictReader(homeadl("label", log, "--model", tmp_path / "m.npz").stdout.splitlines())
    scored = list(zip(rows, LINES, strict=True))[cut:]

    scores = json.loads(homeadl("evaluate", log, "--json", "--report", tmp_path / "r.html").stdout)
    for column in ("live", "settled"):
        right = fmean(row[column] == line.split()[-1] for row, line in scored)
        assert scores[column]["accuracy"] == pytest.approx(right)
    assert [scores[key] for key in ("accuracy", "macro_f1")] == [
        scores["live"][key] for key in ("accuracy", "macro_f1")
    ]
    assert (tmp_path / "r.html").read_text().count("Chart: Timeline") == 2


def test_the_papers_figure_stands_beside_the_chronological_one_and_the_rivals(log, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    log.write_text("".join(LINES[:400]))
    with threadpool_limits(1):  # BLAS threads spin while they wait for a busy core
        table = homeadl("evaluate", log, "--protocol", "paper", "--rivals").stdout.split("\n\n")[0]
    assert (table.count("shuffled"), table.count("chronological")) == (6, 6)


def test_several_homes_are_scored_in_parallel_and_averaged(log, tmp_path):
    log.write_text("".join(LINES[:90]))
    (tmp_path / "short.txt").write_text("".join(LINES[90:150]))
    result = homeadl("evaluate", log, tmp_path / "short.txt", "--protocol", "paper", "--json")
    scores = json.loads(result.stdout)
    assert [home["log"] for home in scores["logs"]] == ["flat.txt", "short.txt"]
    assert scores["accuracy"] == fmean(home["accuracy"] for home in scores["logs"])


def test_a_log_without_labels_is_refused(log):
    log.write_text("".join(line.rsplit(" ", 1)[0] + "\n" for line in LINES))
    assert "flat.txt: 0 events have a label" in homeadl("evaluate", log).stderr
