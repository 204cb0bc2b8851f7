"""Telling systemd that the daemon is ready, and that its loop still turns."""

import os
import socket
from contextlib import suppress


def notify(state: str) -> None:
    """Send an sd_notify line such as ``READY=1``. Outside systemd this does nothing."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel, suppress(OSError):
            abstract = address.startswith("@")
            channel.sendto(
                state.encode(), socket.MSG_DONTWAIT, "\0" + address[1:] if abstract else address
            )
