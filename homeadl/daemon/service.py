"""The daemon's lifetime: claim the data folder, run, and come back from a damaged database."""

import logging
import signal
import sys
from threading import Event as Flag

from homeadl.daemon.claim import check_prefix_is_free
from homeadl.daemon.logs import log_to_stderr
from homeadl.daemon.loop import Daemon
from homeadl.errors import DamagedError
from homeadl.events.times import wall_clock
from homeadl.home.models import adopt
from homeadl.home.recovery import recover
from homeadl.settings import Settings
from homeadl.store import Store
from homeadl.store.folder import Folder

log = logging.getLogger(__name__)


def stop_on_signals() -> Flag:
    """A flag that Ctrl-C or SIGTERM sets."""
    stop = Flag()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    return stop


def run_daemon(settings: Settings, stop: Flag) -> None:
    """Serve one home until ``stop`` is set."""
    log_to_stderr()
    if settings.web != "off":
        from homeadl.web import check

        check(settings)
    sys.setswitchinterval(0.0002)  # a page being drawn gives way to the loop at once
    folder = Folder(settings.data_dir)
    folder.prepare()
    with folder.locked("daemon", wait=False):
        check_prefix_is_free(settings)
        try:
            _serve(settings, stop)
        except DamagedError as error:  # only once: a second time, the disk itself is failing
            recover(folder, str(error).partition(";")[0], wall_clock())
            _serve(settings, stop)


def _serve(settings: Settings, stop: Flag) -> None:
    with Store(settings.data_dir) as store:
        if settings.model:
            with store.writing() as db:
                adopt(store.folder, db, settings.model, wall_clock())
        log.info("keeping this home's data in %s", settings.data_dir)
        Daemon(settings, store).run(stop)
