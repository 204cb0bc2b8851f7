"""Where the page may listen. This is checked before anything starts, so it imports little."""

from ipaddress import IPv4Address, IPv6Address, ip_address

from homeadl.errors import SettingsError
from homeadl.settings import Settings


def check(settings: Settings) -> None:
    """Refuse an address that would show the home to anyone on the network."""
    if settings.web == "off":
        return
    host, port = host_and_port(settings)
    if port > 65535:
        raise SettingsError(f"web: {port} is no port; use one up to 65535")
    if settings.web_ingress and not as_address(settings.web_ingress):
        raise SettingsError(
            f"web_ingress: expected the proxy's IP address, not {settings.web_ingress!r}"
        )
    if not (is_loopback(host) or settings.web_password or settings.web_ingress):
        raise SettingsError(
            f"web: {settings.web} would show the network when the home is empty; "
            "set web_password (HOMEADL_WEB_PASSWORD), or listen on 127.0.0.1"
        )


def host_and_port(settings: Settings) -> tuple[str, int]:
    host, _, port = settings.web.rpartition(":")
    return host.strip("[]"), int(port)


def is_loopback(host: str) -> bool:
    """Whether only this machine can be meant.

    >>> is_loopback("localhost"), is_loopback("::1"), is_loopback("127.0.0.1.example")
    (True, True, False)
    """
    address = as_address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def as_address(host: str) -> IPv4Address | IPv6Address | None:
    """The IP address that ``host`` spells, or None if it is a name."""
    try:
        return ip_address(host)
    except ValueError:
        return None
