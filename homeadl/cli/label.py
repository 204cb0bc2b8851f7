"""``homeadl label``: what was happening at each event of a log."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import tzinfo
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from homeadl.cli import options
from homeadl.progress import Report

if TYPE_CHECKING:
    from homeadl.events import Event
    from homeadl.recognition.recogniser import Label, Recogniser

Row = tuple[object, ...]
Pair = tuple["Label", "Label"]

_BATCH = 2048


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
    from homeadl.events import RoomKind
    from homeadl.recognition.model import Model, starter_model
    from homeadl.recognition.recogniser import Recogniser

    check_output(out, path, model, sensor_map)
    loaded = Model.load(model) if model else starter_model()
    log = load(path, timezone, sensor_map)
    if not model and all(event.sensor.room_kind is RoomKind.OTHER for event in log.events):
        click.echo(
            f"{path}: no sensor's room is known, so the starter model can only guess; "
            "give the rooms with --sensor-map, or train a model",
            err=True,
        )
    rows = _episode_rows if episodes else _event_rows
    with click.open_file(out or "-", "w", encoding="utf-8") as file, ExitStack() as stack:
        report = (lambda *_: None) if file.isatty() else stack.enter_context(progress())
        pairs = _pairs(Recogniser(loaded, log.zone), log.events, report)
        csv.writer(file, lineterminator="\n").writerows(rows(pairs, log.zone))


def _pairs(recogniser: "Recogniser", events: "list[Event]", report: Report) -> Iterator[Pair]:
    """Each event's live and settled label, as soon as it has both."""
    live: deque[Label] = deque()
    for at in range(0, len(events), _BATCH):
        report("Labelling", at / len(events))
        batch = events[at : at + _BATCH]
        live += recogniser.feed(batch)
        yield from ((live.popleft(), settled) for settled in recogniser.settle(batch[-1].time))
    yield from zip(live, recogniser.finish(), strict=True)


def _event_rows(pairs: Iterable[Pair], zone: tzinfo) -> Iterator[Row]:
    from homeadl.sources.dates import format_time
    from homeadl.sources.tables import inert

    cell = cache(inert)
    yield "time", "sensor", "value", "live", "settled", "confidence"
    for live, settled in pairs:
        event = live.event
        names = cell(event.sensor.name), event.value, cell(live.activity), cell(settled.activity)
        yield format_time(event.time, zone), *names, round(live.confidence, 3)


def _episode_rows(pairs: Iterable[Pair], zone: tzinfo) -> Iterator[Row]:
    from homeadl.recognition.episodes import episodes_of
    from homeadl.sources.dates import format_time
    from homeadl.sources.tables import inert

    yield "start", "end", "activity", "room", "confidence"
    for episode in episodes_of(settled for _, settled in pairs):
        times = format_time(episode.start, zone), format_time(episode.end, zone)
        yield *times, inert(episode.activity), inert(episode.room), episode.confidence
