"""Fixtures that several packages' tests share."""

import pytest
from hypothesis import settings

from tests.rig import MOSQUITTO, Bench, DaemonProcess, Listener, Mosquitto

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture
def mosquitto(tmp_path):
    if not MOSQUITTO:
        pytest.skip("needs Mosquitto: apt install mosquitto")
    broker = Mosquitto(tmp_path).start()
    yield broker
    broker.stop()


@pytest.fixture
def listener(mosquitto):
    listener = Listener(mosquitto.url)
    yield listener
    listener.close()


@pytest.fixture
def daemon(mosquitto, tmp_path):
    """Starts ``homeadl run`` with the arguments given, and waits until it is connected."""
    started = []

    def start(*args, data_dir=tmp_path / "home", wait=True, **more):
        started.append(DaemonProcess(mosquitto.url, data_dir, *args, **more))
        return started[-1].start(wait)

    yield start
    for process in started:
        process.stop()


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path / "home")
    yield bench
    bench.close()
