"""Real parts for tests and benchmarks: Mosquitto, the daemon, and its parts on a bench."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

from homeadl.daemon.parts import Parts
from homeadl.daemon.turn import Message, encode
from homeadl.mqtt import new_client
from homeadl.settings import load_settings
from homeadl.store import Store

HOMEADL = [sys.executable, "-m", "homeadl"]
MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin:/usr/local/sbin")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, timeout=30, what="the condition"):
    """Poll until ``condition`` gives something true, and return that."""
    deadline = time.monotonic() + timeout
    while not (found := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return found


def homeadl(*args, check=True, **more):
    """Run the command in its own process."""
    done = subprocess.run(
        [*HOMEADL, *map(str, args)], capture_output=True, text=True, check=False, **more
    )
    assert not check or done.returncode == 0, done.stderr
    return done


class Mosquitto:
    """A broker on loopback that keeps its sessions across ``stop`` and ``start``."""

    def __init__(self, folder: Path, *lines):
        self.port = free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.config = folder / "mosquitto.conf"
        self.process = None
        own = ["user root"] if os.geteuid() == 0 else []
        own += [f"listener {self.port} 127.0.0.1", "allow_anonymous true", "set_tcp_nodelay true"]
        own += ["persistence true", f"persistence_location {folder}/"]
        given = {line.split()[0] for line in lines}
        self.config.write_text(
            "\n".join([*(x for x in own if x.split()[0] not in given), *lines, ""])
        )

    def start(self):
        self.process = subprocess.Popen([MOSQUITTO, "-c", self.config], stderr=subprocess.DEVNULL)
        wait_until(self._answers, what="Mosquitto")
        return self

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait()

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Heard(NamedTuple):
    topic: str
    text: str
    retained: bool
    at: float

    @property
    def json(self):
        return json.loads(self.text)


class Listener:
    """Records what is published, and publishes. Its session outlives a restart of the broker."""

    def __init__(self, url, topics=("#",), **settings):
        self.heard = []
        self.news = threading.Condition()
        settings = load_settings(environ={}, broker=url, **settings)
        self.client = new_client(settings, f"listener-{id(self)}")
        self.client.reconnect_delay_set(0.1, 0.2)
        self.client.on_connect = lambda *_: self.client.subscribe([(topic, 0) for topic in topics])
        self.client.on_message = self._on_message
        subscribed = threading.Event()
        self.client.on_subscribe = lambda *_: subscribed.set()
        self.client.connect(*settings.broker_address)
        self.client.loop_start()
        assert subscribed.wait(10)

    def on(self, topic):
        """Everything heard on ``topic`` so far."""
        return [heard for heard in list(self.heard) if heard.topic == topic]

    def wait_for(self, topic, fits=lambda heard: True, timeout=30):
        """Wait until the latest message on ``topic`` fits, and return it."""
        latest = wait_until(lambda: [h for h in self.on(topic)[-1:] if fits(h)], timeout, topic)
        return latest[0]

    def publish(self, topic, payload, qos=1, retain=False):
        payload = payload if isinstance(payload, bytes) else encode(payload)
        return self.client.publish(topic, payload, qos, retain)

    def sync(self, prefix="homeadl", timeout=30):
        """Wait until the daemon has dealt with everything published so far."""
        token = str(time.monotonic_ns())
        self.publish(f"{prefix}/ping", token)
        self.wait_for(f"{prefix}/pong", lambda heard: heard.text == token, timeout)

    def close(self):
        self.client.disconnect()

    def _on_message(self, _client, _data, message):
        text = message.payload.decode(errors="replace")
        with self.news:
            self.heard.append(Heard(message.topic, text, message.retain, time.perf_counter()))
            self.news.notify_all()


class DaemonProcess:
    """``homeadl run`` in its own process. Later arguments override the defaults here."""

    def __init__(self, url, data_dir: Path, *args, env=None, command=HOMEADL):
        self.url, self.data_dir = url, data_dir
        defaults = ["--broker", url, "--data-dir", data_dir, "--timezone", "UTC", "--web", "off"]
        self.command = [*command, "run", *map(str, [*defaults, *args])]
        self.env = {**os.environ, **(env or {})}
        self.log_file = data_dir.with_suffix(".log")
        self.process = None

    @property
    def log(self):
        return self.log_file.read_text()

    def start(self, wait=True):
        self.log_file.touch()
        before = self.log.count("connected to")
        with self.log_file.open("a") as log:
            self.process = subprocess.Popen(self.command, stderr=log, env=self.env)
        if wait:
            wait_until(lambda: self.log.count("connected to") > before or self.process.poll(), 60)
            assert self.process.poll() is None, self.log
        return self

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(30)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Bench:
    """The daemon's parts on a real database, with no broker, and a clock that the test sets."""

    def __init__(self, data_dir: Path, **settings):
        self.settings = load_settings(
            environ={}, **{"data_dir": data_dir, "timezone": "UTC", **settings}
        )
        self.store = Store(data_dir)
        """A connection of the test's own, as the web page or a command would have."""
        self.shown, self.published, self.delivered = {}, [], []
        self._own = None
        self.restart()

    def restart(self):
        if self._own:
            self._own.close()
        self._own = Store(self.settings.data_dir)
        self.parts = Parts(self.settings, self._own)

    def turn(self, now, messages=(), **link):
        """One turn. A message is a ``Message``, or a topic and a payload."""
        messages = [
            m
            if isinstance(m, Message)
            else Message(m[0], m[1] if isinstance(m[1], bytes) else encode(m[1]), now, qos=1)
            for m in messages
        ]
        turn = self.parts.take_turn(messages, now, **link)
        self.shown |= turn.shown
        self.published += turn.published
        self.delivered += turn.delivered
        return turn

    def said(self, topic):
        """The JSON of everything published or delivered on ``topic`` so far."""
        return [json.loads(p) for t, p in self.published + self.delivered if t == topic]

    def close(self):
        self._own.close()
        self.store.close()
