"""Home Assistant's history: its recorder database, its CSV export, or its own interface."""

from pathlib import Path

from homeadl.sources.history.recorder import is_recorder
from homeadl.sources.history.table import is_table


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def is_history(source: str) -> bool:
    """Whether ``source`` is one of the three, rather than a log."""
    path = Path(source)
    return is_url(source) or (path.is_file() and (is_recorder(path) or is_table(path)))
