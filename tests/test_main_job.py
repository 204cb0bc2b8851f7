"""Train, label, replay through Mosquitto and export, as a user would.

CI sets INSTALLED_HOMEADL to run this against an installed copy instead of the checkout.
"""

import csv
import os
import subprocess
from datetime import UTC
from urllib.request import urlopen

from homeadl.simulator import simulate
from homeadl.sources.casas import format_line
from tests.rig import HOMEADL, free_port, wait_until

COMMAND = [os.environ["INSTALLED_HOMEADL"]] if "INSTALLED_HOMEADL" in os.environ else HOMEADL


def test_the_daemon_says_what_label_says_and_stores_each_event_once(
    tmp_path, mosquitto, listener, daemon, monkeypatch
):
    def run(*args):
        return subprocess.run([*COMMAND, *args], check=True, capture_output=True, text=True).stdout

    monkeypatch.chdir(tmp_path)
    lines = [format_line(event, UTC) + "\n" for event in simulate(5, pace=0.5)]
    past, later = lines[: len(lines) * 2 // 3], lines[len(lines) * 2 // 3 :]
    later.insert(50, later[50])  # a log may hold the same line twice
    for name, part in {"past": past, "later": later, "half": later[:700]}.items():
        (tmp_path / f"{name}.txt").write_text("".join(part))
    run("train", "past.txt", "--model", "model.npz")
    run("label", "later.txt", "--model", "model.npz", "--out", "labels.csv")

    page = f"127.0.0.1:{free_port()}"
    flags = ("--model", "model.npz", "--clock", "events", "--timezone", "Asia/Tokyo", "--web", page)
    running = daemon(*flags, command=COMMAND)
    run("replay", "half.txt", "--broker", mosquitto.url, "--speed", "max")
    running.stop()
    assert listener.wait_for("homeadl/status", lambda heard: heard.text == "offline")
    running.start()
    run("replay", "later.txt", "--broker", mosquitto.url, "--speed", "max")

    wait_until(lambda: len(listener.on("homeadl/label")) >= len(later))
    with (tmp_path / "labels.csv").open() as file:
        expected = [(row["sensor"], row["value"], row["live"]) for row in csv.DictReader(file)]
    published = [heard.json for heard in listener.on("homeadl/label")]
    assert [(x["sensor"], x["value"], x["activity"]) for x in published] == expected
    assert run("export", "--data-dir", running.data_dir) == "".join(later)
    assert len(listener.on("homeadl/episode")) > 10
    assert "homeadl" in urlopen(f"http://{page}/").read().decode()
    assert not (tmp_path / "report.log").exists()
