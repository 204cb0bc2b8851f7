"""The web page: see the day, and correct it in two taps."""

from homeadl.web.address import check
from homeadl.web.server import serving

__all__ = ["check", "serving"]
