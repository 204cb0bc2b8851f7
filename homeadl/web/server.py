"""The page's threads inside the daemon."""

import logging
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from threading import Thread
from typing import Any

from homeadl.errors import SettingsError
from homeadl.settings import Settings
from homeadl.store import Store
from homeadl.web.address import check, host_and_port

log = logging.getLogger(__name__)


@contextmanager
def serving(
    settings: Settings, health: Callable[[], Mapping[str, bool]], wake: Callable[[], None]
) -> Iterator[Thread]:
    """Serve the page until the block ends. ``wake`` is called after every change."""
    from waitress import wasyncore
    from waitress.server import create_server

    from homeadl.web.app import create_app
    from homeadl.web.visit import Site

    check(settings)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue is no fault
    with _listen(settings) as listener, Store(settings.data_dir) as store:
        channels: dict[int, Any] = {}
        server: Any = create_server(
            create_app(Site(settings, store, health, wake)),
            map=channels,
            sockets=[listener],
            ident="homeadl",
            asyncore_use_poll=True,
            max_request_body_size=64 * 1024,
            outbuf_high_watermark=512 * 1024,  # an export waits for its reader, off the disk
        )
        thread = Thread(target=server.run, name="web", daemon=True)
        thread.start()
        log.info("the web page is at http://%s", settings.web)
        try:
            yield thread
        finally:
            server.task_dispatcher.shutdown(timeout=1)
            server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
            thread.join(2)


def _listen(settings: Settings) -> socket.socket:
    host, port = host_and_port(settings)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise SettingsError(
            f"web: cannot listen on {settings.web} ({error.strerror}); give another with --web"
        ) from error
