"""An MQTT 5 client set up from the settings, for the daemon and for the commands."""

import socket
import ssl
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from secrets import token_hex
from urllib.parse import unquote

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from homeadl.errors import BrokerError, SettingsError
from homeadl.settings import Settings

KEEPALIVE_S = 30
ANSWER_S = 10


def new_client(settings: Settings, client_id: str = "", *, manual_ack: bool = False) -> Client:
    """A client with the home's credentials and certificates, not yet connected."""
    client = Client(CallbackAPIVersion.VERSION2, client_id, protocol=MQTTv5, manual_ack=manual_ack)
    url = settings.broker_url
    if user := settings.broker_user or unquote(url.username or ""):
        client.username_pw_set(user, settings.broker_password.text or unquote(url.password or ""))
    if url.scheme == "mqtts":
        client.tls_set_context(_tls_context(settings))
    # Nagle's algorithm would hold each small packet back for 40 ms.
    client.on_socket_open = lambda _client, _data, sock: sock.setsockopt(  # type: ignore[attr-defined]
        socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
    )
    return client


def _tls_context(settings: Settings) -> ssl.SSLContext:
    key = "broker_ca"
    try:
        context = ssl.create_default_context(cafile=settings.broker_ca)
        if settings.broker_cert:
            key = "broker_cert and broker_key"
            context.load_cert_chain(settings.broker_cert, settings.broker_key)
    except OSError as error:
        raise SettingsError(f"{key}: expected a readable PEM file ({error.strerror})") from error
    return context


def cannot_reach(settings: Settings, cause: object) -> str:
    """What to tell a person when there is no connection."""
    host, port = settings.broker_address
    if isinstance(cause, ReasonCode):
        advice = "check broker_user and broker_password"
    elif isinstance(cause, ssl.SSLError):
        advice = "check broker_ca, and that the certificate names this host"
    else:
        advice = "check that it is running, and that it speaks MQTT 5 there"
    return f"no connection to the broker at {host}:{port} ({cause}); {advice}"


@contextmanager
def connected(settings: Settings) -> Iterator[Client]:
    """A connection for one command, with its network thread running."""
    client = new_client(settings)
    answers: list[ReasonCode] = []
    client.on_connect = lambda _client, _data, _flags, code, _properties: answers.append(code)
    try:
        client.connect(*settings.broker_address, KEEPALIVE_S)
    except OSError as error:
        raise BrokerError(cannot_reach(settings, error)) from error
    client.loop_start()
    try:
        deadline = time.monotonic() + ANSWER_S
        while not answers and time.monotonic() < deadline:
            time.sleep(0.002)
        if not answers or answers[0].is_failure:
            raise BrokerError(cannot_reach(settings, answers[0] if answers else "no answer"))
        yield client
    finally:
        client.disconnect()
        client.loop_stop()


class Survey:
    """Pings the daemon under ``prefix``, and keeps the last message on its topics and ``more``."""

    def __init__(
        self, client: Client, prefix: str, patience_s: float, more: Iterable[str] = ()
    ) -> None:
        self.heard: dict[str, bytes] = {}
        self._prefix, self._token = prefix, token_hex(8).encode()
        client.on_message = self._on_message
        topics = [*map(self.own, ("ping", "pong", "status")), *more]
        client.subscribe([(topic, 0) for topic in topics])
        client.publish(self.own("ping"), self._token)
        self._deadline = time.monotonic() + patience_s

    def own(self, name: str) -> str:
        return f"{self._prefix}/{name}"

    def wait_for(self, name: str) -> bytes | None:
        while self.own(name) not in self.heard and time.monotonic() < self._deadline:
            time.sleep(0.005)
        return self.heard.get(self.own(name))

    @property
    def says_online(self) -> bool:
        """The retained status, which may be left from a power cut."""
        return self.heard.get(self.own("status")) == b"online"

    def daemon_answers(self) -> bool:
        self.wait_for("ping")  # a retained status comes before our own ping
        return self.says_online and self.wait_for("pong") is not None

    def _on_message(self, _client: Client, _data: object, message: MQTTMessage) -> None:
        if not message.topic.endswith(("/ping", "/pong")) or message.payload == self._token:
            self.heard[message.topic] = bytes(message.payload)
