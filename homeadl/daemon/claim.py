"""One daemon to a prefix: two would overwrite each other's entities and dose statuses."""

import time
from contextlib import suppress
from secrets import token_hex

from homeadl.errors import BrokerError, SettingsError
from homeadl.mqtt import connected
from homeadl.settings import Settings

PATIENCE_S = 2.0


def check_prefix_is_free(settings: Settings) -> None:
    """Refuse to go on if a daemon answers there. A status alone may be left from a power cut."""
    status, ping, pong = (f"{settings.prefix}/{name}" for name in ("status", "ping", "pong"))
    token, heard = token_hex(8).encode(), set[tuple[str, bytes]]()
    with suppress(BrokerError), connected(settings) as client:
        client.on_message = lambda _client, _data, raw: heard.add((raw.topic, bytes(raw.payload)))
        client.subscribe([(topic, 0) for topic in (status, ping, pong)])
        client.publish(ping, token)
        deadline = time.monotonic() + PATIENCE_S
        while (pong, token) not in heard and time.monotonic() < deadline:
            if (ping, token) in heard and (status, b"online") not in heard:
                break  # a retained status would have come before our own ping
            time.sleep(0.005)
    if (pong, token) in heard:
        raise SettingsError(
            f"prefix: another homeadl is running on this broker under {settings.prefix!r}; "
            "stop it, or give this one another prefix (HOMEADL_PREFIX)"
        )
