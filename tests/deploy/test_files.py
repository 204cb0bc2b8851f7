"""What can be checked of deploy/ without a container engine or a running systemd."""

import json
import shutil
import subprocess
import sys
import tomllib
from datetime import time
from pathlib import Path

import pytest
import yaml
from msgspec import structs

from homeadl.events.times import wall_clock
from homeadl.home.schedule import set_windows
from homeadl.medication import Window
from homeadl.settings import Settings, load_settings

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
SETTINGS = {field.name for field in structs.fields(Settings)}

needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@needs_systemd
def test_the_unit_is_valid_and_hardened(tmp_path):
    unit = tmp_path / "homeadl.service"
    shipped = (DEPLOY / unit.name).read_text()
    unit.write_text(shipped.replace("/opt/homeadl/bin", str(Path(sys.executable).parent)))
    assert "homeadl" not in output_of("systemd-analyze", "verify", unit)
    output_of("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)


def test_the_units_settings_use_its_state_directory():
    assert load_settings(DEPLOY / "homeadl.toml", {}).data_dir == Path("/var/lib/homeadl")


def test_the_compose_file_follows_the_schema_and_names_real_settings():
    file = DEPLOY / "compose.yaml"
    output_of(sys.executable, "-m", "check_jsonschema", "--builtin-schema", "compose-spec", file)
    variables = yaml.safe_load(file.read_text())["services"]["homeadl"]["environment"]
    assert {name.removeprefix("HOMEADL_").lower() for name in variables} <= SETTINGS


def test_the_add_on_has_the_packages_version_and_only_real_settings():
    add_on = yaml.safe_load((ROOT / "config.yaml").read_text())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert add_on["version"] == project["version"]
    assert set(add_on["options"]) <= set(add_on["schema"]) <= SETTINGS | {"import_history"}
    assert f"0.0.0.0:{add_on['ingress_port']}" in (ROOT / "Dockerfile").read_text()


def test_the_supervisor_finds_no_second_add_on():
    folders = [path for path in ROOT.iterdir() if path.is_dir() and path.name[0] != "."]
    found = [file for folder in folders for file in folder.rglob("config.*")]
    assert not [file for file in found if file.suffix in (".yaml", ".yml", ".json")]


def test_the_dashboard_shows_only_entities_that_exist(bench):
    with bench.store.writing() as db:
        set_windows(db, [Window("morning", time(7), time(9))], wall_clock())
    bench.turn(wall_clock())
    components = json.loads(bench.shown["homeassistant/device/homeadl/config"])["components"]
    existing = {component["default_entity_id"] for component in components.values()}
    text = (DEPLOY / "dashboard.yaml").read_text()
    named = {word for word in text.split() if ".homeadl_" in word}
    assert yaml.safe_load(text)["views"]
    assert named
    assert named <= existing
