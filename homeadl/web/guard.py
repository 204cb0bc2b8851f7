"""Who is answered, and what a browser may do with the answer."""

import hmac
import re
import socket

from flask import Response, abort, current_app, request, session

from homeadl.web.address import as_address, is_loopback
from homeadl.web.visit import site

_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors {}"
)
_INGRESS_PATH = re.compile(r"(/[\w-][\w.-]*)*", re.ASCII)


def admit() -> None:
    """Answer only the ingress proxy if there is one, and otherwise only to our own names."""
    if proxy := site().settings.web_ingress:
        if as_address(request.remote_addr or "") != as_address(proxy):
            abort(403, "This page opens only through Home Assistant.")
    elif not _is_our_name(_host_name(request.host)):
        abort(400, "This page does not answer to that name. Add it to the setting web_hosts.")


def ingress_prefix(header: str) -> str:
    """The path under which the proxy shows us. It begins every link, so it must be a plain one.

    >>> ingress_prefix("/api/hassio_ingress/a-1/"), ingress_prefix("//elsewhere.example")
    ('/api/hassio_ingress/a-1', '')
    """
    prefix = header.removesuffix("/")
    return prefix if _INGRESS_PATH.fullmatch(prefix) else ""


def form_token() -> str:
    """What every form must send back. Only someone who can read our pages knows it."""
    purpose = b"signed in" if session.get("signed_in") else b"visitor"
    return hmac.digest(current_app.config["SECRET_KEY"], purpose, "sha256").hex()


def refuse_forgery() -> None:
    """Let no other site make a change."""
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    token = request.form.get("token", "")
    if foreign or not hmac.compare_digest(token.encode(), form_token().encode()):
        abort(403, "Nothing was changed, as that form is out of date. Reload it and try again.")


def harden(response: Response) -> Response:
    """No outside content, no inline script, no framing by others, and nothing in any cache."""
    framed_by = "'self'" if site().settings.web_ingress else "'none'"
    response.headers.update(
        {
            "Content-Security-Policy": _POLICY.format(framed_by),
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }
    )
    if request.endpoint != "static":
        response.cache_control.no_store = True
    return response


def _is_our_name(name: str) -> bool:
    """Another site can point its own name at us, but not an address or this machine's name."""
    settings = site().settings
    if is_loopback(name) or name in map(_host_name, settings.web_hosts):
        return True
    machine = socket.gethostname().lower()
    own = (machine, f"{machine}.local", _host_name(settings.web))
    return bool(settings.web_password and (as_address(name) or name in own))


def _host_name(host: str) -> str:
    return re.sub(r":\d+$", "", host).strip("[]").removesuffix(".").lower()
