"""Starts homeadl as a Home Assistant add-on, with its options and the Supervisor's broker."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import click

from homeadl.daemon.service import run_daemon, stop_on_signals
from homeadl.errors import HomeadlError
from homeadl.home.entities import FORWARDED
from homeadl.settings import load_settings
from homeadl.sources.home_assistant.entities import sensor_of
from homeadl.store import Store

LOOK_EVERY_S = 5


@click.command()
@click.option("--supervisor", required=True, help="The Supervisor's URL.")
@click.option("--ingress", required=True, help="The address from which it passes on requests.")
@click.option("--web", required=True, help="Where the page listens.")
@click.option("--data", required=True, type=click.Path(path_type=Path))
def main(supervisor: str, ingress: str, web: str, data: Path) -> None:
    options = json.loads((data / "options.json").read_text())
    wants_history = options.pop("import_history")
    if not options.get("broker"):
        options |= _broker(supervisor)
    stop = stop_on_signals()
    try:
        settings = load_settings(**options, data_dir=data / "homeadl", web=web, web_ingress=ingress)
        if wants_history:
            Thread(
                target=_import_history, args=(supervisor, settings.data_dir), daemon=True
            ).start()
        run_daemon(settings, stop)
    except HomeadlError as error:
        raise click.ClickException(str(error)) from error


def _broker(supervisor: str) -> dict[str, Any]:
    """The settings for the broker add-on, with the credentials that it issues to add-ons."""
    token = {"Authorization": f"Bearer {os.environ['SUPERVISOR_TOKEN']}"}
    request = Request(f"{supervisor}/services/mqtt", headers=token)
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=30) as reply:
            service = json.load(reply)["data"]
    except OSError as error:
        raise click.ClickException(
            f"the Supervisor offers no broker ({error}); "
            "start the Mosquitto add-on, or set the option broker"
        ) from error
    scheme = "mqtts" if service.get("ssl") else "mqtt"
    return {
        "broker": f"{scheme}://{service['host']}:{service['port']}",
        "broker_user": service.get("username"),
        "broker_password": service.get("password"),
    }


def _import_history(supervisor: str, folder: Path) -> None:
    """Fetch the past of each entity once, when the blueprint first forwards it."""
    record = folder.with_name("imported.txt")
    record.touch()
    tried = set(record.read_text().split())
    while True:
        time.sleep(LOOK_EVERY_S)
        with suppress(HomeadlError):  # the daemon reports what is wrong with the database
            with Store(folder, create=False) as store, store.reading() as db:
                new = {e.entity_id for e in FORWARDED.get(db) if sensor_of(e)} - tried
            tried |= new
            if new and _import(supervisor, folder, new):
                with record.open("a") as lines:
                    lines.writelines(f"{name}\n" for name in new)


def _import(supervisor: str, folder: Path, entities: set[str]) -> bool:
    command = [sys.executable, "-m", "homeadl", "import", f"{supervisor}/core"]
    command += [f"--data-dir={folder}", *(f"--entity={name}" for name in sorted(entities))]
    environment = {**os.environ, "HOMEADL_TOKEN": os.environ["SUPERVISOR_TOKEN"]}
    return subprocess.run(command, env=environment, check=False).returncode == 0


if __name__ == "__main__":
    main()
