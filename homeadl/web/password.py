"""Signing in with the household's password, and slowing down whoever guesses at it."""

import hmac
import math
import secrets
from collections import deque
from threading import Lock
from time import monotonic

from flask import (
    Blueprint,
    Flask,
    current_app,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue

from homeadl.store.facts import Fact
from homeadl.web.visit import Site, site

FREE_GUESSES = 5
GUESSES_AN_HOUR = 60
_HOUR_SECONDS = 3600
_OPEN_TO_ALL = ("static", "health", "password.sign_in")

WEB_KEY = Fact("web_key", str, "")
"""Signs cookies and forms. It is kept so that a restart signs nobody out."""

pages = Blueprint("password", __name__)


class Guesses:
    """The last hour's wrong passwords. Each doubles its sender's wait, and all share one limit.

    >>> guesses = Guesses()
    >>> [guesses.attempt("phone", right=False, now=0) for _ in range(6)]
    [0, 0, 0, 0, 0, 2]
    """

    def __init__(self) -> None:
        self._wrong: deque[tuple[float, str]] = deque()
        self._lock = Lock()

    def attempt(self, sender: str, *, right: bool, now: float) -> int:
        """Count a guess; or else return the seconds to wait, and its rightness must not show."""
        with self._lock:
            while self._wrong and self._wrong[0][0] <= now - _HOUR_SECONDS:
                self._wrong.popleft()
            own = [time for time, other in self._wrong if other == sender]
            allowed = now
            if len(own) >= FREE_GUESSES:
                allowed = own[-1] + 2 ** (len(own) - FREE_GUESSES + 1)
            if len(self._wrong) >= GUESSES_AN_HOUR:
                allowed = max(allowed, self._wrong[0][0] + _HOUR_SECONDS)
            if allowed <= now and not right:
                self._wrong.append((now, sender))
            return max(0, math.ceil(allowed - now))


class Cookies(SecureCookieSessionInterface):
    """A cookie that stays within our ingress path, and off plain HTTP once begun over HTTPS."""

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def get_cookie_secure(self, app: Flask) -> bool:
        return bool(session.get("https"))


def signing_key(served: Site) -> bytes:
    """A key that changes with the password, which thus signs everyone out."""
    with served.store.reading() as db:
        key = WEB_KEY.get(db)
    if not key:
        with served.store.writing() as db:
            WEB_KEY.set(db, key := secrets.token_hex(32))
    return hmac.digest(key.encode(), served.settings.web_password.text.encode(), "sha256")


def require_password() -> ResponseReturnValue | None:
    """Send anyone who has not signed in to do so. Behind ingress, Home Assistant has seen to it."""
    settings = site().settings
    wanted = settings.web_password and not settings.web_ingress
    if not wanted or session.get("signed_in") or request.endpoint in _OPEN_TO_ALL:
        return None
    if request.method == "POST":
        return render_template("sign_in.html", problem="Nothing was changed. Sign in first."), 403
    return redirect(url_for("password.sign_in"), 303)


@pages.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    password = site().settings.web_password
    if not password or session.get("signed_in"):
        return redirect(url_for("day.show"), 303)
    if request.method != "POST":
        return render_template("sign_in.html")
    right = hmac.compare_digest(request.form.get("password", "").encode(), password.text.encode())
    guesses: Guesses = current_app.extensions["guesses"]
    if wait := guesses.attempt(request.remote_addr or "", right=right, now=monotonic()):
        later = f"{wait} seconds" if wait < 120 else f"{math.ceil(wait / 60)} minutes"
        problem = f"Too many wrong passwords. Try again in {later}."
        return render_template("sign_in.html", problem=problem), 429, {"Retry-After": str(wait)}
    if not right:
        return render_template("sign_in.html", problem="That is not the password."), 403
    session.permanent = True
    session.update(signed_in=True, https=(request.origin or "").startswith("https:"))
    return redirect(url_for("day.show"), 303)


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for("password.sign_in"), 303)
