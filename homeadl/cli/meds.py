"""``homeadl meds``: the doses of a log or of the home, and the home's schedule."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from homeadl.cli import meds_changes, options


class _Meds(click.Group):
    """Anything but the name of a subcommand is an argument of ``report``."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        shared = 0
        while shared < len(args) and args[shared].startswith(("--data-dir", "--config")):
            shared += 1 if "=" in args[shared] else 2
        word = args[shared] if shared < len(args) else ""
        known = word in self.commands or word in ctx.help_option_names
        return super().parse_args(ctx, args if known else ["report", *args])


@click.group("meds", cls=_Meds, short_help="Whether doses were taken on time.")
@options.home
def command() -> None:
    """Whether doses were taken on time, in the home or in a log.

    \b
    homeadl meds set morning=07:00-09:00 evening=19:00-21:00 --pillbox SENSOR
    homeadl meds
    homeadl meds LOG --dose morning=07:00-09:00 --out doses.csv

    Without a subcommand it runs 'report', whose --help lists the options.
    """


for _subcommand in meds_changes.COMMANDS:
    command.add_command(_subcommand)


@command.command(short_help="Statuses and adherence, in the home or in a log.")
@click.argument("log", type=options.EXISTING_FILE, required=False)
@click.option(
    "--dose",
    "doses",
    multiple=True,
    metavar="NAME=HH:MM-HH:MM",
    help="A dose to look for.  [default without LOG: the home's schedule]",
)
@meds_changes.pillbox
@options.model
@options.timezone
@options.sensor_map
@click.option("--from", "first", type=meds_changes.DATE, help="The first day to report.")
@click.option("--to", "last", type=meds_changes.DATE, help="The last day to report.")
@click.option("--out", type=options.NEW_FILE, help="Write date,dose,status,time to this CSV.")
@options.home
def report(
    log: Path | None,
    first: datetime | None,
    last: datetime | None,
    out: Path | None,
    timezone: str | None,
    **for_log: Any,
) -> None:
    """Each dose's status and the adherence by week, from LOG or else from the home's database."""
    from homeadl.cli.logs import check_output
    from homeadl.cli.meds_reports import print_report, report_home, report_log, write_csv
    from homeadl.medication import Report

    check_output(out, log, for_log["model"], for_log["sensor_map"])
    since, until = (first or datetime.min).date(), (last or datetime.max).date()  # noqa: DTZ901
    if since > until:
        raise click.UsageError("--from is after --to")
    if log:
        found, zone = report_log(log, timezone=timezone, **for_log)
    elif for_log.pop("model") or for_log.pop("sensor_map"):
        raise click.UsageError("--model and --sensor-map need a LOG")
    else:
        found, zone = report_home(since, until, timezone, **for_log)
    found = Report([d for d in found.doses if since <= d.slot.day <= until], found.unscheduled)
    if out:
        write_csv(found, zone, out)
    else:
        print_report(found, zone, (since, until), whole=bool(log or first))


@command.command(short_help="Suggest windows from habit.")
@click.argument("log", type=options.EXISTING_FILE, required=False)
@meds_changes.pillbox
@options.model
@options.timezone
@options.sensor_map
@options.home
def suggest(log: Path | None, timezone: str | None, **for_log: Any) -> None:
    """Windows that suit the times at which doses have been taken, in the home or in LOG."""
    from homeadl.cli.meds_reports import print_suggestions, suggest_home, suggest_log

    if not log and any(for_log.values()):
        raise click.UsageError("those options need a LOG")
    print_suggestions(suggest_log(log, timezone, **for_log) if log else suggest_home(timezone))
