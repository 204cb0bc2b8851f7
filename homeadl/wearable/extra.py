"""Libraries that only the published methods need."""

from importlib import import_module
from typing import Any

from homeadl.errors import ModelError


def require(library: str) -> Any:
    """Import a library of the ``wearable`` extra, or say how to get it."""
    try:
        return import_module(library)
    except ImportError as error:
        raise ModelError(
            f"this needs {library}; install the wearable extra: pip install 'homeadl[wearable]'"
        ) from error
