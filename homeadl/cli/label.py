"""``homeadl label``: what was happening at each event of a log."""

from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

import click

from homeadl.cli import options

if TYPE_CHECKING:
    from homeadl.recognition.recogniser import Label

Row = tuple[object, ...]


@click.command("label")
@click.argument("path", metavar="LOG", type=options.EXISTING_FILE)
@options.model
@click.option("--out", type=options.NEW_FILE, help="The CSV to write.  [default: standard output]")
@click.option("--episodes", is_flag=True, help="Write one row an episode, not one an event.")
@options.timezone
@options.sensor_map
def command(
    path: Path,
    model: Path | None,
    out: Path | None,
    episodes: bool,
    timezone: str | None,
    sensor_map: Path | None,
) -> None:
    """Label each event of a log.

    The live label uses only the past, as the daemon's does; the confidence is its chance of being
    right. The settled label may look 30 minutes ahead.
    """
    import csv

    from homeadl.cli.logs import check_output, load
    from homeadl.cli.progress import progress
    from homeadl.recognition.model import Model, starter_model
    from homeadl.recognition.recogniser import label_log

    check_output(out, path, model, sensor_map)
    loaded = Model.load(model) if model else starter_model()
    log = load(path, timezone, sensor_map)
    with progress() as report:
        report("Labelling", 0)
        live, settled = label_log(loaded, log.zone, log.events)
    rows = _episode_rows(settled, log.zone) if episodes else _event_rows(live, settled, log.zone)
    with click.open_file(out or "-", "w", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def _event_rows(live: "list[Label]", settled: "list[Label]", zone: tzinfo) -> Iterator[Row]:
    from functools import cache

    from homeadl.sources.dates import format_time
    from homeadl.sources.tables import inert

    cell = cache(inert)
    yield "time", "sensor", "value", "live", "settled", "confidence"
    for now, later in zip(live, settled, strict=True):
        event = now.event
        names = cell(event.sensor.name), event.value, cell(now.activity), cell(later.activity)
        yield format_time(event.time, zone), *names, round(now.confidence, 3)


def _episode_rows(settled: "list[Label]", zone: tzinfo) -> Iterator[Row]:
    from homeadl.recognition.episodes import episodes_of
    from homeadl.sources.dates import format_time
    from homeadl.sources.tables import inert

    yield "start", "end", "activity", "room", "confidence"
    for episode in episodes_of(settled):
        times = format_time(episode.start, zone), format_time(episode.end, zone)
        yield *times, inert(episode.activity), inert(episode.room), episode.confidence
