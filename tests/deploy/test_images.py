"""The containers' steps, run without an engine: a scratch folder stands in for their root."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import yaml

from homeadl.errors import BrokerError
from homeadl.mqtt import connected
from homeadl.settings import load_settings
from tests.deploy.test_files import DEPLOY, ROOT, output_of
from tests.rig import free_port, wait_until

pytestmark = pytest.mark.home_assistant  # they need root, and install every dependency afresh


def steps(dockerfile, root):
    text = re.sub(r"(?<=[ =\"])/(src|opt|data)\b", rf"{root}/\1", dockerfile.read_text())
    lines = text.replace("\\\n", "").splitlines()
    return [tuple(line.split(" ", 1)) for line in lines if line and not line.startswith("#")]


def build(todo):
    allowed = [line[1:] for line in (ROOT / ".dockerignore").read_text().split() if line[0] == "!"]
    python = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "PIP_NO_COMPILE": "0"}
    for word, rest in todo:
        if word == "RUN":
            subprocess.run(rest, shell=True, check=True, env=os.environ | python, cwd="/")
        elif word == "COPY":
            *sources, target = rest.split()
            Path(target if target.endswith("/") else Path(target).parent).mkdir(exist_ok=True)
            for source in sources:
                assert source.startswith(tuple(allowed))
                (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(
                    ROOT / source, target
                )


def test_both_images_build_and_the_daemon_becomes_healthy(mosquitto, tmp_path):
    plain, add_on = steps(DEPLOY / "Dockerfile", tmp_path), steps(ROOT / "Dockerfile", tmp_path)
    build(plain)
    build([step for step in add_on if step not in plain])
    assert "--supervisor" in output_of(*json.loads(dict(add_on)["CMD"])[:2], "--help")

    said, address = dict(plain), f"127.0.0.1:{free_port()}"
    environment = dict(pair.split("=") for pair in said["ENV"].split()) | {
        "HOMEADL_WEB": address,
        "HOMEADL_WEB_PASSWORD": "a long password",
        "HOMEADL_BROKER": mosquitto.url,
    }
    check = json.loads(said["HEALTHCHECK"].partition("CMD")[2].replace("127.0.0.1:8235", address))

    def healthy():
        return not subprocess.call(check, env=environment, stderr=subprocess.DEVNULL)

    assert not healthy()
    command = json.loads(said["ENTRYPOINT"]) + json.loads(said["CMD"])
    with subprocess.Popen(command, env=environment, cwd="/") as process:
        try:
            wait_until(healthy, 60, "the health check")
        finally:
            process.terminate()
    assert process.returncode == 0
    assert (tmp_path / "data/homeadl.db").exists()


def test_the_compose_files_broker_starts_and_wants_its_password():
    service = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["mosquitto"]
    port = free_port()

    def accepts(**login):
        settings = load_settings(environ={}, broker=f"mqtt://127.0.0.1:{port}", **login)
        try:
            with connected(settings):
                return True
        except BrokerError:
            return False

    with TemporaryDirectory() as root:
        Path(root).chmod(0o755)
        for folder in ("config", "data"):
            Path(root, folder).mkdir()
        shipped = (DEPLOY / "mosquitto.conf").read_text().replace("/mosquitto/", f"{root}/")
        config = shipped.replace("listener 1883", f"listener {port} 127.0.0.1")
        Path(root, "config/mosquitto.conf").write_text(config)
        command = [
            p.replace(" /mosquitto/", f" {root}/").replace("$$", "$") for p in service["command"]
        ]
        with subprocess.Popen(command, env=os.environ | {"MQTT_PASSWORD": "a $ecret"}) as process:
            try:
                wait_until(lambda: accepts(broker_user="homeadl", broker_password="a $ecret"))
                assert not accepts()
            finally:
                process.terminate()
        assert Path(root, "data/mosquitto.db").exists()
