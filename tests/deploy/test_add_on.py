"""The add-on's start, against a stand-in Supervisor on loopback."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

from homeadl.store import Store
from homeadl.store.events import count_events
from tests.daemon.home_assistant.scenes import snapshot, state
from tests.deploy.test_files import DEPLOY
from tests.rig import Listener, Mosquitto, free_port, wait_until
from tests.sources.history.stand_in import HOME_ASSISTANT, PIR, TOKEN, serving

INGRESS = "127.0.0.2"


@contextmanager
def add_on(data, supervisor, port, **options):
    (data / "options.json").write_text(
        json.dumps({"import_history": True, "sources": [], **options})
    )
    command = [sys.executable, DEPLOY / "addon/start.py", "--supervisor", supervisor]
    command += ["--ingress", INGRESS, "--web", f"127.0.0.1:{port}", "--data", data]
    environment = {**os.environ, "SUPERVISOR_TOKEN": TOKEN}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def page(port, peer):
    connection = HTTPConnection("127.0.0.1", port, source_address=(peer, 0))
    with suppress(ConnectionError):
        connection.request("GET", "/", headers={"X-Ingress-Path": "/api/hassio_ingress/abc"})
        reply = connection.getresponse()
        return reply.status, reply.read().decode()
    return None


def test_it_uses_the_supervisors_broker_serves_ingress_and_fetches_history(mosquitto, tmp_path):
    passwords, port = tmp_path / "passwords", free_port()
    subprocess.run(["mosquitto_passwd", "-b", "-c", passwords, "addons", "p@ss/word"], check=True)
    mosquitto.stop()
    broker = Mosquitto(tmp_path, "allow_anonymous false", f"password_file {passwords}").start()
    login = {"username": "addons", "password": "p@ss/word"}
    service = {"host": "127.0.0.1", "port": str(broker.port), "ssl": False, **login}
    replies = {f"/core{path}": reply for path, reply in HOME_ASSISTANT.items()}
    replies["/services/mqtt"] = {"result": "ok", "data": service}
    listener = Listener(broker.url, broker_user="addons", broker_password="p@ss/word")
    try:
        with serving(replies) as url, add_on(tmp_path, url, port, retrain_at="2:00") as process:
            listener.wait_for("homeadl/status", lambda heard: heard.text == "online")
            status, html = wait_until(lambda: page(port, INGRESS), what="the page")
            assert status == 200
            assert '"/api/hassio_ingress/abc/' in html
            assert page(port, "127.0.0.1")[0] == 403

            listener.publish(*snapshot(state(PIR, "off", 200), state("switch.disabled", None, 0)))
            wait_until(lambda: PIR in (tmp_path / "imported.txt").read_text(), what="the import")
            with Store(tmp_path / "homeadl") as store, store.reading() as db:
                assert count_events(db) == 2
        assert process.returncode == 0
    finally:
        listener.close()
        broker.stop()


def test_without_a_broker_it_says_what_to_do(tmp_path):
    with serving({}) as url, add_on(tmp_path, url, free_port()) as process:
        assert "start the Mosquitto add-on" in process.stderr.read()
        assert process.wait() == 1
