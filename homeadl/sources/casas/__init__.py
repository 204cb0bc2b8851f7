"""CASAS-style logs in every dialect: a line a message, or a file at a time."""

from homeadl.sources.casas.lines import format_line, parse_line
from homeadl.sources.casas.log import Log, read_log
from homeadl.sources.casas.values import normal_value
from homeadl.sources.dates import WallClock, parse_time

__all__ = [
    "Log",
    "WallClock",
    "format_line",
    "normal_value",
    "parse_line",
    "parse_time",
    "read_log",
]
