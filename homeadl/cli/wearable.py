"""``homeadl wearable``: activities from body-worn accelerometers and gyroscopes."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from homeadl.cli import options
from homeadl.errors import InputError
from homeadl.wearable.pipelines import PIPELINES

if TYPE_CHECKING:
    from homeadl.training.report import Section
    from homeadl.wearable.recordings import Dataset


def _names(flag: str, about: str) -> Callable[[Any], Any]:
    def split(_: click.Context, __: click.Parameter, text: str | None) -> list[str]:
        return [name.strip() for name in (text or "").split(",") if name.strip()]

    return click.option(flag, metavar="A,B", callback=split, help=about)


_data = click.argument("path", metavar="DATA", type=click.Path(exists=True, path_type=Path))
_pipeline = click.option(
    "--pipeline", type=click.Choice(list(PIPELINES)), default="default", show_default=True
)
_channels = _names("--channels", "Use only these channels or sensors, such as acc or left_leg.")
_activities = _names("--activities", "Use only these activities.")
_test_people = _names("--test-people", "Score these subjects, and train on the others.")
_json = click.option("--json", "as_json", is_flag=True, help="Print every score as JSON.")
_report = click.option(
    "--report", "html", type=options.NEW_FILE, help="Write an HTML report to this file."
)


@click.group("wearable")
def command() -> None:
    """Learn activities from body-worn sensors.

    DATA is a CSV of subject,time,label and channels, with time in seconds; or HAPT, MotionSense,
    Daily and Sports Activities, UCI HAR or WISDM, as a folder or as downloaded.
    """


@command.command()
@_data
@click.option("--model", "out", type=options.NEW_FILE, required=True, help="The model to write.")
@_pipeline
@_channels
@_activities
@_names("--leave-out", "Do not train on these subjects.")
def train(
    path: Path,
    out: Path,
    pipeline: str,
    channels: list[str],
    activities: list[str],
    leave_out: list[str],
) -> None:
    """Train a model on labelled recordings."""
    from homeadl.cli.progress import progress
    from homeadl.wearable.model import Model
    from homeadl.wearable.pipelines import pipeline_named
    from homeadl.wearable.windows import Windows

    data = _read(path, out).narrowed(channels, activities).without(leave_out)
    with progress() as report:
        windows = Windows.cut(data, cut_off_hz=pipeline_named(pipeline).CUT_OFF_HZ)
        model = Model.fit(pipeline, windows, data.activities, report)
    model.save(out)
    click.echo(
        f"Wrote {out}\n"
        f"Subjects: {len(data.subjects)}, with {windows.labelled.sum():,} labelled windows\n"
        f"Channels: {', '.join(model.channels)}, at {model.rate} Hz\n"
        f"Activities: {', '.join(model.activities)}"
    )
    if scarce := [name for name in data.activities if name not in model.activities]:
        click.echo(f"Left out, as never labelled for long enough: {', '.join(scarce)}", err=True)


@command.command()
@click.argument("path", metavar="CSV", type=click.Path(exists=True, path_type=Path))
@click.option("--model", type=options.EXISTING_FILE, required=True, help="From 'wearable train'.")
@click.option("--out", type=options.NEW_FILE, help="The CSV to write.  [default: standard output]")
def label(path: Path, model: Path, out: Path | None) -> None:
    """Label one recording: a CSV of time and channels, or a phyphox export.

    Writes start,end,activity,confidence for each window, in the recording's seconds.
    """
    import csv

    from homeadl.cli.progress import progress
    from homeadl.sources.tables import inert
    from homeadl.wearable.model import Model

    loaded = Model.load(model)
    data = _read(path, out, model)
    if len(data.subjects) > 1:
        raise InputError(f"{path} holds {len(data.subjects)} subjects; give one person's recording")
    with progress() as report:
        report("Labelling", 0)
        windows = loaded.cut(data)
        labels = loaded.label(windows)
    columns = windows.start, windows.end, labels.activity, labels.confidence
    with click.open_file(out or "-", "w", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["start", "end", "activity", "confidence"])
        writer.writerows(
            (round(start, 3), round(end, 3), inert(activity), round(confidence, 3))
            for start, end, activity, confidence in zip(*(c.tolist() for c in columns), strict=True)
        )


@command.command()
@_data
@_pipeline
@_channels
@_activities
@_test_people
@click.option("--folds", type=click.IntRange(2), help="Split the people into this many folds.")
@_json
@_report
def evaluate(
    path: Path,
    pipeline: str,
    channels: list[str],
    activities: list[str],
    test_people: list[str],
    folds: int | None,
    as_json: bool,
    html: Path | None,
) -> None:
    """Score a pipeline on people it was not trained on.

    These are the data set's official test people, if it has them. Otherwise each person is left
    out in turn, in at most 12 folds.
    """
    from homeadl.cli.progress import progress
    from homeadl.wearable import evaluation, summary

    data = _read(path, html).narrowed(channels, activities)
    split = evaluation.choose_folds(data, folds, test_people)
    with progress() as report:
        result = evaluation.evaluate(data, pipeline, split, report)
    section = summary.section_of(result)
    section = summary.with_timeline(section, result) if html else section
    _show(section, result.to_json() if as_json else None, html)


@command.command()
@_data
@click.option("--pipeline", type=click.Choice(["mrmr-ga", "adaptive-svm"]), required=True)
@_channels
@_activities
@_test_people
@_json
@_report
def compare(
    path: Path,
    pipeline: str,
    channels: list[str],
    activities: list[str],
    test_people: list[str],
    as_json: bool,
    html: Path | None,
) -> None:
    """Print a published method's table of variants.

    They are scored on the data set's official test people, or else on every third person.
    """
    from homeadl.cli.progress import progress
    from homeadl.wearable import evaluation, summary
    from homeadl.wearable.method_a import comparison as method_a
    from homeadl.wearable.method_b import comparison as method_b
    from homeadl.wearable.pipelines import pipeline_named
    from homeadl.wearable.windows import Windows

    data = _read(path, html).narrowed(channels, activities)
    people = evaluation.choose_folds(data, None if data.test_subjects else 3, test_people)[0]
    method = method_a if pipeline == "mrmr-ga" else method_b
    with progress() as report:
        windows = Windows.cut(data, cut_off_hz=pipeline_named(pipeline).CUT_OFF_HZ)
        known, new = evaluation.hold_out(windows, people)
        section = method.compare(known, new, evaluation.describe(data, [people]), report)
    _show(section, summary.as_json(section) if as_json else None, html)


def _read(path: Path, out: Path | None, *other_inputs: Path) -> "Dataset":
    from homeadl.cli.logs import check_output
    from homeadl.cli.progress import progress
    from homeadl.wearable.readers import read_dataset

    check_output(out, path, *other_inputs)
    with progress() as report:
        report("Reading", 0)
        return read_dataset(path)


def _show(section: "Section", as_json: dict[str, Any] | None, html: Path | None) -> None:
    import json

    from homeadl.training.report import write_report
    from homeadl.wearable.summary import as_text

    click.echo(json.dumps(as_json) if as_json else as_text(section))
    if html:
        write_report(html, "Wearable evaluation", [section])
