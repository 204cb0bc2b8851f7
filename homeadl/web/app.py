"""The Flask application: its guards, its pages and what every page shares."""

from collections.abc import Iterable
from datetime import timedelta
from hashlib import sha256
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from homeadl.errors import HomeadlError, StoreError
from homeadl.medication.windows import WEEKDAYS
from homeadl.web import doings, guard, lanes, password, statuses, wording
from homeadl.web.notices import dismiss, notices
from homeadl.web.pages import PAGES
from homeadl.web.unheard import cause_of
from homeadl.web.visit import Site, end_visit, site, visit

_STATIC = Path(__file__).with_name("static")
_SAID = {
    404: "There is no such page.",
    413: "That is more than a form here can hold.",
    500: "Something went wrong on our side. The log has the details.",
}


def create_app(served: Site) -> Flask:
    """The application for one home."""
    app = Flask(__package__)
    app.extensions |= {"site": served, "guesses": password.Guesses()}
    app.session_interface = password.Cookies()
    app.config.update(
        SECRET_KEY=password.signing_key(served),
        # Browsers share a host's cookies between its ports.
        SESSION_COOKIE_NAME=f"homeadl-{served.settings.web.rpartition(':')[2]}",
        SESSION_COOKIE_SAMESITE="Lax",
        # Or else a refresh that is under way would write an older cookie over a newer one.
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=90),
        SEND_FILE_MAX_AGE_DEFAULT=timedelta(days=365),
    )
    if served.settings.web_ingress:
        app.wsgi_app = _under_ingress(app.wsgi_app)  # type: ignore[method-assign,assignment]

    for check in (guard.admit, password.require_password, guard.refuse_forgery):
        app.before_request(check)
    app.after_request(guard.harden)
    app.after_request(_wake_daemon)
    app.teardown_request(end_visit)
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(HomeadlError, _failed)

    app.add_url_rule("/health", "health", _health)
    app.add_url_rule("/dismiss", "dismiss", dismiss, methods=["POST"])
    for blueprint in (password.pages, *PAGES):
        app.register_blueprint(blueprint)
    _furnish_templates(app)
    return app


def _furnish_templates(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.undefined = StrictUndefined
    jinja.trim_blocks = jinja.lstrip_blocks = True
    for function in (*doings.FILTERS, *lanes.FILTERS, *statuses.FILTERS, *wording.FILTERS):
        app.add_template_filter(function)
    app.add_template_filter(cause_of)
    for shared in (guard.form_token, notices, site, visit):
        app.add_template_global(shared)
    contents = b"".join(file.read_bytes() for file in sorted(_STATIC.iterdir()))
    jinja.globals.update(
        LANES=lanes.LANES,
        WEEKDAYS=WEEKDAYS,
        STATIC_VERSION=sha256(contents).hexdigest()[:8],
    )


def _under_ingress(app: WSGIApplication) -> WSGIApplication:
    def prefixed(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["SCRIPT_NAME"] = guard.ingress_prefix(environ.get("HTTP_X_INGRESS_PATH", ""))
        return app(environ, start_response)

    return prefixed


def _wake_daemon(response: Response) -> Response:
    if request.method == "POST" and response.status_code == 303:
        site().wake()
    return response


def _health() -> ResponseReturnValue:
    checks = dict(site().health())
    healthy = all(checks.values())
    return {"healthy": healthy, "checks": checks}, 200 if healthy else 503


def _refused(error: HTTPException) -> ResponseReturnValue:
    code = error.code or 500
    return render_template("problem.html", problem=_SAID.get(code, error.description)), code


def _failed(error: HomeadlError) -> ResponseReturnValue:
    code = 503 if isinstance(error, StoreError) else 400
    return render_template("problem.html", problem=wording.sentence(str(error))), code
