"""The daemon's process against a real Mosquitto."""

import subprocess
import threading

import pytest

from homeadl.daemon import inbox
from homeadl.daemon.inbox import Arrival, Inbox
from homeadl.daemon.link import Link
from homeadl.daemon.turn import Message
from homeadl.settings import load_settings
from tests.daemon.stream import day, message, stored
from tests.rig import MOSQUITTO, DaemonProcess, Listener, Mosquitto, homeadl, wait_until


def test_the_will_says_offline_and_the_broker_keeps_events_until_the_return(daemon, listener):
    running = daemon()
    listener.sync()
    running.kill()
    listener.wait_for("homeadl/status", lambda heard: heard.text == "offline")
    for event in day()[:50]:
        listener.publish(*message(event))
    running.start()
    listener.sync()
    assert stored(running.data_dir) == day()[:50]
    assert listener.on("homeadl/status")[-1].text == "online"


def test_an_id_from_an_earlier_connection_is_never_acknowledged(mosquitto, listener):
    def take():
        return wait_until(lambda: box.take(10, 0.1))

    box = Inbox()
    link = Link(load_settings(environ={}, broker=mosquitto.url), "session", box)
    link.start(["in"])
    listener.wait_for("homeadl/status")
    listener.publish("in", "never committed")
    first = take()
    for _ in range(2):  # the broker restarts while the commit is under way
        mosquitto.stop()
        mosquitto.start()
        assert [arrival.message.payload for arrival in take()] == [b"never committed"]
        link.acknowledge(first)
        link.publish("done", "", 1).wait_for_publish(5)
    link.stop()


def test_a_full_inbox_holds_the_network_back():
    box, big = Inbox(), Arrival(Message("t", bytes(inbox.MOST_BYTES), 0), 0, 0)
    box.put(big)
    second = threading.Thread(target=box.put, args=(big,))
    second.start()
    second.join(0.2)
    assert second.is_alive()
    assert len(box.take(10, 0)) == 1
    second.join()


@pytest.mark.skipif(not MOSQUITTO, reason="needs Mosquitto")
def test_tls_and_a_password_that_is_never_logged(tmp_path):
    cert, key, passwords = (tmp_path / name for name in ("cert.pem", "key.pem", "passwords"))
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
    request += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*request.split(), "-keyout", key, "-out", cert], check=True, capture_output=True
    )
    subprocess.run(["mosquitto_passwd", "-b", "-c", passwords, "home", "s3cret"], check=True)
    lines = [f"certfile {cert}", f"keyfile {key}", f"password_file {passwords}"]
    broker = Mosquitto(tmp_path, "allow_anonymous false", *lines).start()
    url, trusting = f"mqtts://127.0.0.1:{broker.port}", {"HOMEADL_BROKER_CA": str(cert)}
    login = {"HOMEADL_BROKER_USER": "home", "HOMEADL_BROKER_PASSWORD": "s3cret"}
    wrong = DaemonProcess(url.replace("//", "//home:s3cret-not@"), tmp_path / "a", env=trusting)
    right = DaemonProcess(url, tmp_path / "b", env=trusting | login)
    (tmp_path / "log.txt").write_text("2024-03-05 07:10:02 Kitchen Stove ON\n")
    try:
        wrong.start(wait=False)
        right.start()
        listener = Listener(url, broker_ca=cert, broker_user="home", broker_password="s3cret")
        listener.sync()
        listener.close()
        wait_until(lambda: "check broker_user and broker_password" in wrong.log)
        untrusted = homeadl("replay", tmp_path / "log.txt", "--broker", url, check=False)
        assert "check broker_ca" in untrusted.stderr
    finally:
        for program in (wrong, right, broker):
            program.stop()
    assert "s3cret" not in wrong.log + right.log
