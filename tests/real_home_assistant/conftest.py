"""A real Home Assistant and Mosquitto for each test module, cut off from every network."""

import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from tests.real_home_assistant.instance import DEPLOY, HERE, HomeAssistant
from tests.real_home_assistant.network import loopback_only
from tests.rig import Mosquitto


@contextmanager
def running_home_assistant(folder):
    python = subprocess.check_output([HERE / "install.sh"], text=True).strip()
    queueing = (DEPLOY / "mosquitto.conf").read_text().partition("persistence_location")[0]
    with loopback_only(), ExitStack() as stack:
        broker = Mosquitto(folder, *filter(None, queueing.splitlines()))
        instance = HomeAssistant(folder, python, broker)
        for program in (broker, instance):
            stack.callback(program.stop)
            program.start()
        instance.set_up()
        yield instance


@pytest.fixture(scope="module")
def home_assistant(tmp_path_factory):
    with running_home_assistant(tmp_path_factory.mktemp("real")) as instance:
        yield instance


@pytest.fixture
def mosquitto(home_assistant):
    """Home Assistant's broker, which ``daemon`` and ``listener`` then use too."""
    return home_assistant.broker
