import json
import socket
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from homeadl.errors import SettingsError
from homeadl.settings import load_settings
from homeadl.web import check, serving
from tests.rig import free_port, wait_until


def settings(**given):
    return load_settings(environ={}, **given)


def health(address):
    try:
        with urlopen(f"http://{address}/health") as answer:
            return answer.status, json.load(answer)
    except HTTPError as error:
        return error.code, json.load(error)
    except OSError:
        return 0, {}


@pytest.mark.parametrize("web", ["0.0.0.0:8235", "[::]:8235", "192.0.2.7:80", "home.example:80"])
def test_another_address_needs_a_password_or_ingress(web):
    with pytest.raises(SettingsError, match="set web_password"):
        check(settings(web=web))
    check(settings(web=web, web_password="a long phrase"))
    check(settings(web=web, web_ingress="127.0.0.2"))


@pytest.mark.parametrize("web", [None, "off", "localhost:1", "[::1]:8235"])
def test_loopback_needs_neither(web):
    check(settings(web=web))


@pytest.mark.parametrize("given", [{"web_ingress": "yes"}, {"web": "127.0.0.1:70000"}])
def test_a_malformed_setting_is_named(given):
    with pytest.raises(SettingsError, match=f"^{next(iter(given))}:"):
        check(settings(**given))


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        given = settings(data_dir=tmp_path, web=f"127.0.0.1:{taken.getsockname()[1]}")
        with pytest.raises(SettingsError, match="in use"), serving(given, dict, print):
            pass


def test_it_serves_until_the_block_ends_and_frees_its_port(tmp_path):
    given, checks = settings(data_dir=tmp_path, web=f"127.0.0.1:{free_port()}"), {}
    for well, status in ((True, 200), (False, 503)):
        checks["writer"] = well
        with serving(given, checks.copy, print) as thread:
            assert health(given.web) == (status, {"healthy": well, "checks": {"writer": well}})
        assert not thread.is_alive()


def test_health_follows_the_real_broker(daemon, mosquitto):
    address = f"127.0.0.1:{free_port()}"
    daemon("--web", address)
    wait_until(lambda: health(address)[0] == 200)
    mosquitto.stop()
    wait_until(lambda: health(address)[0] == 503)
    checks = health(address)[1]["checks"]
    assert (checks["broker"], checks["writer"]) == (False, True)


def test_the_pages_import_nothing_heavy():
    code = "import sys, homeadl.web.app; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"homeadl.daemon", "homeadl.training", "sklearn", "pandas", "matplotlib"}
