import csv
from pathlib import Path

from click.testing import CliRunner

from homeadl.cli import main

MORNING = Path(__file__).parents[2] / "sample_logs/simulated_morning.txt"


def label(*args):
    return CliRunner().invoke(main, ["label", *map(str, args)])


def test_one_row_an_event_in_the_logs_order(tmp_path):
    assert label(MORNING, "--out", tmp_path / "out.csv").exit_code == 0
    header, *rows = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert header == ["time", "sensor", "value", "live", "settled", "confidence"]
    lines = [line.split() for line in MORNING.read_text().splitlines()]
    assert [row[:3] for row in rows] == [[f"{a} {b}", f"{c}/{d}", e] for a, b, c, d, e, _ in lines]
    assert {"Sleep", "Bathroom", "Kitchen"} <= {row[3] for row in rows} & {row[4] for row in rows}


def test_episodes_follow_each_other():
    rows = list(csv.DictReader(label(MORNING, "--episodes").stdout.splitlines()))
    assert [row["start"] for row in rows[1:]] == [row["end"] for row in rows[:-1]]
    assert ("Sleep", "Bedroom") in [(row["activity"], row["room"]) for row in rows]


def test_names_cannot_run_as_formulas_and_bad_lines_go_to_stderr(tmp_path):
    (tmp_path / "log").write_text("2024-03-05 07:10:02 =cmd() -3.5\n2024-03-05 07:10:03 M01 O\n")
    result = label(tmp_path / "log")
    assert result.stdout.splitlines()[1].startswith("2024-03-05 07:10:02.000000,'=cmd(),-3.5,")
    assert "line 2: no sensor and value" in result.stderr


def test_bare_ids_without_their_rooms_are_pointed_out():
    log = MORNING.with_name("simulated_morning_begin_end.txt")
    assert "--sensor-map" in label(log).stderr
    assert not label(log, "--sensor-map", log.with_suffix(".translate")).stderr


def test_the_log_is_never_overwritten(tmp_path):
    (tmp_path / "log").write_text("2024-03-05 07:10:02 M01 ON\n")
    result = label(tmp_path / "log", "--out", tmp_path / "log")
    assert "would be overwritten" in result.stderr
    assert (tmp_path / "log").read_text() == "2024-03-05 07:10:02 M01 ON\n"
