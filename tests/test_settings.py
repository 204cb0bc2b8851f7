from datetime import time

import pytest

from homeadl.errors import SettingsError
from homeadl.settings import load_settings


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "homeadl.toml").write_text(text, encoding="utf-8-sig")
        return tmp_path / "homeadl.toml"

    return write


def test_a_flag_beats_the_environment_which_beats_the_file(config):
    file = config('prefix = "file"\nclock = "events"\nweb = "off"\nretrain_at = "2:30"')
    environ = {"HOMEADL_PREFIX": "env", "HOMEADL_CLOCK": "wall", "HOMEADL_SOURCES": "statestream"}
    settings = load_settings(file, environ, prefix="flag", web=None, sources=())
    assert (settings.prefix, settings.clock, settings.web) == ("flag", "wall", "off")
    assert (settings.sources, settings.retrain_at) == (("statestream",), time(2, 30))


def test_paths_in_the_file_are_relative_to_it(config, tmp_path):
    environ = {"HOMEADL_CONFIG": str(config('data_dir = "data"'))}
    assert load_settings(environ=environ).data_dir == tmp_path / "data"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('timezon = "UTC"', "timezon in .* did you mean timezone"),
        ('timezone = "Berlin"', "timezone: 'Berlin' is no IANA zone"),
        ('prefix = "a/#"', "prefix in .* without spaces, . or #"),
        ('clock = "sun"', "clock in .* wall or events"),
        ("backups = 0", "backups in .* >= 1"),
        ('broker = "localhost:1883"', "broker: expected mqtt://"),
        ('broker = "mqtt://host:port"', "broker: expected mqtt://"),
        ('broker_ca = "ca.pem"', "must begin with mqtts://"),
        ("broker_password = 1234", "broker_password in .* in quotes"),
        ("web = ", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(config, text, complaint):
    with pytest.raises(SettingsError, match=complaint):
        load_settings(config(text), {})


def test_passwords_are_never_shown():
    settings = load_settings(
        environ={"HOMEADL_WEB_PASSWORD": "hunter2", "HOMEADL_BROKER_PASSWORD": "hunter2"},
        broker="mqtts://me:hunter2@broker.example",
    )
    assert "hunter2" not in repr(settings)
    assert settings.broker_address == ("broker.example", 8883)
