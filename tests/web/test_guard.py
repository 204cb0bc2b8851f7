import pytest

from homeadl.store.corrections import read_corrections
from homeadl.store.runs import read_runs
from tests.web.visitor import NOW, PAGES, Page

PROXY = {"REMOTE_ADDR": "127.0.0.2"}
PREFIX = "/api/hassio_ingress/k3y-_x"


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1:8235", "[::1]:8235", "Home.Example:443"])
def test_our_own_names_are_answered(visiting, host):
    visitor = visiting(web_hosts=["home.example"])
    assert visitor.client.get("/model", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "192.0.2.7", ""])
def test_another_name_is_refused(visitor, host):
    page = Page(visitor.client.get("/", headers={"Host": host}))
    assert page.status == 400
    assert "Sleep" not in page.text


def test_with_a_password_an_address_will_do_but_not_any_name(visiting):
    client = visiting(web_password="a long phrase").client
    assert client.get("/sign-in", headers={"Host": "192.0.2.7:8235"}).status_code == 200
    assert client.get("/sign-in", headers={"Host": "other.example"}).status_code == 400


def test_every_change_needs_the_token(visitor):
    rules = visitor.client.application.url_map.iter_rules()
    changes = [rule.rule for rule in rules if "POST" in rule.methods]
    assert len(changes) > 15
    for address in changes:
        for data in ({}, {"token": "wröng"}):
            assert visitor.client.post(address, data=data).status_code == 403, address
    assert not visitor.read(read_runs)
    assert not visitor.wakes


@pytest.mark.parametrize("sender", ["cross-site", "same-site"])
def test_another_site_is_refused_even_with_the_token(visitor, sender):
    assert visitor.press("/model", "Retrain now", headers={"Sec-Fetch-Site": sender}).status == 403
    assert not visitor.read(read_runs)


def test_a_link_changes_nothing(visitor):
    visitor.open(f"/correct?start={NOW - 9}&end={NOW}&activity=Sleep")
    assert visitor.open("/model/retrain").status == 405
    assert not visitor.read(read_corrections)


def test_an_open_page_still_works_after_a_restart(visiting):
    page = visiting().open("/model")
    assert visiting().press(page, "Retrain now").status == 200


@pytest.mark.parametrize("address", [*PAGES, "/no-such-page"])
def test_pages_are_kept_from_caches_frames_and_other_sites(visitor, address):
    page = visitor.open(address)
    policy = page.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert page.headers["Cache-Control"] == "no-store"
    assert "//" not in page.html


def test_behind_ingress_only_the_proxy_is_answered(visiting):
    client = visiting(web_ingress="127.0.0.2").client
    for address in ("/", "/health", "/static/style.css"):
        posing = {"X-Forwarded-For": "127.0.0.2", "X-Ingress-Path": PREFIX}
        assert client.get(address, headers=posing).status_code == 403


@pytest.mark.parametrize("address", PAGES)
def test_behind_ingress_every_link_has_the_prefix(visiting, address):
    visitor = visiting(web_ingress="127.0.0.2", web_password="never asked for")
    headers = {"X-Ingress-Path": PREFIX, "Host": "assistant.example:8123"}
    page = visitor.open(address, headers=headers, environ_base=PROXY)
    links = [own[key] for _, own in page.tags for key in ("href", "src", "action") if key in own]
    assert len(links) > 8
    assert [link for link in links if not link.startswith((f"{PREFIX}/", "#"))] == []
    assert "frame-ancestors 'self'" in page.headers["Content-Security-Policy"]


def test_the_prefix_means_nothing_without_ingress(visitor):
    assert PREFIX not in visitor.open("/", headers={"X-Ingress-Path": PREFIX}).html
