"""``homeadl sensors``"""

from fnmatch import fnmatchcase

import click

from homeadl.cli import options
from homeadl.cli.tables import print_table
from homeadl.events import RoomKind, SensorKind


@click.group("sensors", invoke_without_command=True, short_help="List and correct the sensors.")
@options.home
@click.pass_context
def command(context: click.Context) -> None:
    """List the home's sensors, or change one. A running daemon follows within a second."""
    from homeadl.cli.home import chosen_home
    from homeadl.events.times import to_datetime
    from homeadl.store.sensors import Registry

    if context.invoked_subcommand:
        return
    with chosen_home() as (store, zone), store.reading() as db:
        rows = [
            (
                known.sensor.name,
                known.sensor.room or "-",
                known.sensor.room_kind,
                f"{known.sensor.kind}{' (ignored)' if known.ignored else ''}",
                f"{to_datetime(known.heard, zone):%Y-%m-%d %H:%M}" if known.heard else "never",
            )
            for known in Registry(db).by_id.values()
        ]
    print_table(("Sensor", "Room", "Room kind", "Kind", "Last heard"), rows)


@command.command("set")
@click.argument("sensor")
@click.option("--room", help="The room's name.")
@click.option("--room-kind", type=click.Choice(RoomKind, case_sensitive=False))
@click.option("--kind", type=click.Choice(SensorKind, case_sensitive=False))
@options.home
def set_(
    sensor: str, room: str | None, room_kind: RoomKind | None, kind: SensorKind | None
) -> None:
    """Correct a sensor's room or kind."""
    from homeadl.cli.home import chosen_home
    from homeadl.events.rooms import guess_room_kind
    from homeadl.home.sensors import edit_sensor
    from homeadl.store.sensors import Registry

    with chosen_home() as (store, _):
        with store.reading() as db:
            was = Registry(db).named(sensor).sensor
        room_kind = room_kind or (guess_room_kind(room) if room else was.room_kind)
        edit_sensor(store, sensor, was.room if room is None else room, room_kind, kind or was.kind)
    click.echo(f"{sensor} is a {kind or was.kind} sensor in a room of the kind '{room_kind}'.")


@command.command()
@click.argument("sensor")
@click.option("--undo", is_flag=True, help="Use it again.")
@options.home
def ignore(sensor: str, undo: bool) -> None:
    """Keep storing a sensor's events, but leave them out of every label."""
    from homeadl.cli.home import chosen_home
    from homeadl.home.sensors import ignore_sensor

    with chosen_home() as (store, _):
        ignore_sensor(store, sensor, not undo)
    click.echo(f"{sensor} is {'used again' if undo else 'ignored'}.")


@command.command()
@click.argument("old")
@click.argument("new")
@options.home
def replace(old: str, new: str) -> None:
    """NEW is OLD, renamed or swapped: give them one history."""
    from homeadl.cli.home import chosen_home
    from homeadl.home.sensors import replace_sensor

    with chosen_home() as (store, _):
        replace_sensor(store, old, new)
    click.echo(f"Events from {new} now count as {old}.")


@command.command()
@click.argument("pattern")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@options.home
def forget(pattern: str, yes: bool) -> None:
    """Delete the sensors that match PATTERN (such as 'test_*'), with all their events."""
    from homeadl.cli.home import chosen_home
    from homeadl.home.sensors import forget_sensor
    from homeadl.store.sensors import Registry

    with chosen_home() as (store, _):
        with store.reading() as db:
            registry = Registry(db)
        names = [known.sensor.name for known in registry.by_id.values()]
        names = [name for name in names if fnmatchcase(name, pattern)]
        names = names or [registry.named(pattern).sensor.name]
        if not yes:
            more = f" and {len(names) - 5} more" if len(names) > 5 else ""
            click.confirm(f"Delete {', '.join(names[:5])}{more}, with all events?", abort=True)
        for name in names:
            forget_sensor(store, name)
    click.echo(f"Sensors deleted: {len(names)}.")
