"""Home Assistant's own comings and goings."""

from homeadl.daemon.turn import Message, Turn


def status_topic(turn: Turn) -> str:
    """Where it says ``online`` when it is ready, and where its last will says ``offline``."""
    return f"{turn.settings.discovery_topic}/status"


def is_birth(message: Message) -> bool:
    return message.payload != b"offline"
