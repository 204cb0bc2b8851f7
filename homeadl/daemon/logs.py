"""Where the daemon and its children log."""

import logging


def log_to_stderr() -> None:
    """Our own news, and only the warnings of libraries."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("homeadl").setLevel(logging.INFO)
