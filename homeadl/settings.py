"""Settings: one TOML file, overridden by ``HOMEADL_*`` variables, overridden by flags."""

import os
import re
import tomllib
from collections.abc import Mapping
from datetime import time
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, get_origin
from urllib.parse import SplitResult, urlsplit

import msgspec
from msgspec import Meta, Struct

from homeadl.errors import SettingsError
from homeadl.events.times import zone_named

Topic = Annotated[str, Meta(pattern=r"^[^\s/+#$][^\s+#]*(?<!/)$", max_length=100)]


class Secret:
    """A password that stays out of logs and tracebacks."""

    def __init__(self, text: str = "") -> None:
        self.text = text

    def __bool__(self) -> bool:
        return bool(self.text)

    def __repr__(self) -> str:
        return "Secret(...)"


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "homeadl"


class Settings(Struct, frozen=True, kw_only=True):
    """Every setting, with its default. docs/settings.md explains each."""

    broker: Secret = Secret("mqtt://127.0.0.1:1883")  # a URL may hold a password
    broker_user: str = ""
    broker_password: Secret = Secret()
    broker_ca: Path | None = None
    broker_cert: Path | None = None
    broker_key: Path | None = None
    prefix: Topic = "homeadl"

    data_dir: Path = msgspec.field(default_factory=_default_data_dir)
    model: Path | None = None
    timezone: str | None = None
    clock: Literal["wall", "events"] = "wall"

    sources: tuple[Literal["statestream", "zigbee2mqtt"], ...] = ()
    statestream_topic: Topic = "homeassistant"
    zigbee2mqtt_topic: Topic = "zigbee2mqtt"
    discovery_topic: Topic = "homeassistant"

    web: Annotated[str, Meta(pattern=r"^(off|\S+:\d{1,5})$")] = "127.0.0.1:8235"
    web_password: Secret = Secret()
    web_hosts: tuple[str, ...] = ()
    web_ingress: str = ""

    retrain_at: time = time(3, 30)
    retrain_seconds: Annotated[int, Meta(ge=10)] = 240
    retrain_megabytes: Annotated[int, Meta(ge=256)] = 1536
    backups: Annotated[int, Meta(ge=1)] = 7
    retention_days: Annotated[int, Meta(ge=7)] | None = None

    @property
    def broker_url(self) -> SplitResult:
        """The broker's URL, in parts."""
        return urlsplit(self.broker.text)

    @property
    def broker_address(self) -> tuple[str, int]:
        """The broker's host and port: all of its URL that is safe to show."""
        url = self.broker_url
        return url.hostname or "", url.port or (8883 if url.scheme == "mqtts" else 1883)


_FIELDS = {field.name: field.type for field in msgspec.structs.fields(Settings)}
_EXPECTED = {
    **dict.fromkeys(
        (key for key, kind in _FIELDS.items() if kind is Topic), "a topic without spaces, + or #"
    ),
    "clock": "wall or events",
    "sources": "a list of statestream and zigbee2mqtt",
    "web": "HOST:PORT, or off",
    "retrain_at": "a time such as 03:30",
}


def load_settings(
    config: Path | None = None, environ: Mapping[str, str] = os.environ, **flags: Any
) -> Settings:
    """Merge the three places. A flag that is None or empty was not given."""
    if config is None and environ.get("HOMEADL_CONFIG"):
        config = Path(environ["HOMEADL_CONFIG"])
    given = {key: (value, f"{key} in {config}") for key, value in _read_file(config).items()}
    for key, kind in _FIELDS.items():
        variable = f"HOMEADL_{key.upper()}"
        if text := environ.get(variable):
            many = get_origin(kind) is tuple
            given[key] = (text.replace(",", " ").split() if many else text, f"{key} ({variable})")
    given |= {key: (value, key) for key, value in flags.items() if value not in (None, ())}
    settings = Settings(**{key: _convert(key, *found) for key, found in given.items()})
    _check_broker(settings)
    if settings.timezone:
        zone_named(settings.timezone)
    return settings


def _read_file(config: Path | None) -> dict[str, Any]:
    if config is None:
        return {}
    try:
        values = tomllib.loads(config.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise SettingsError(f"{config} is not valid TOML in UTF-8: {error}") from error
    for key, value in values.items():
        if key not in _FIELDS:
            near = get_close_matches(key.lower(), _FIELDS, n=1)
            advice = f"did you mean {near[0]}?" if near else "see docs/settings.md"
            raise SettingsError(f"{key} in {config} is not a setting; {advice}")
        if _FIELDS[key] in (Path, Path | None) and isinstance(value, str):
            values[key] = config.parent / Path(value).expanduser()
    return values


def _convert(key: str, value: Any, origin: str) -> Any:
    if key == "retrain_at" and re.fullmatch(r"\d?\d:\d\d", str(value)):
        value = f"{value:0>5}:00"
    try:
        return msgspec.convert(value, _FIELDS[key], strict=False, dec_hook=_wrap)
    except msgspec.ValidationError as error:
        cause = f"expected {_EXPECTED[key]}, not {value!r}" if key in _EXPECTED else error
        raise SettingsError(f"{origin}: {cause}") from None


def _wrap(kind: type, value: Any) -> Any:
    if not isinstance(value, str | Path):
        raise TypeError("expected text in quotes")
    return kind(value)


def _check_broker(settings: Settings) -> None:
    try:
        valid = settings.broker_url.scheme in ("mqtt", "mqtts") and all(settings.broker_address)
    except ValueError:
        valid = False
    if not valid or settings.broker_url.path.strip("/"):
        raise SettingsError("broker: expected mqtt://HOST:PORT or mqtts://HOST:PORT")
    if (settings.broker_ca or settings.broker_cert) and settings.broker_url.scheme != "mqtts":
        raise SettingsError("broker: certificates are set, so the URL must begin with mqtts://")
