"""One daemon to a prefix: two would overwrite each other's entities and dose statuses."""

from contextlib import suppress

from homeadl.errors import BrokerError, SettingsError
from homeadl.mqtt import Survey, connected
from homeadl.settings import Settings

PATIENCE_S = 2.0


def check_prefix_is_free(settings: Settings) -> None:
    """Refuse to go on if a daemon answers there. A broker that is away is no reason to stop."""
    with suppress(BrokerError), connected(settings) as client:
        if Survey(client, settings.prefix, PATIENCE_S).daemon_answers():
            raise SettingsError(
                f"prefix: another homeadl is running on this broker under {settings.prefix!r}; "
                "stop it, or give this one another prefix (HOMEADL_PREFIX)"
            )
