"""Channels: what they are called, and which three make one sensor."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

AXES = ("x", "y", "z")

_SPELLINGS = {
    "acc": ("", "a", "accel", "acceleration", "accelerometer", "total_acc"),
    "gyro": ("g", "gyr", "gyroscope", "rotationrate", "rotation_rate"),
    "mag": ("m", "magnetometer", "magnetic_field"),
    "linear_acc": ("linear_acceleration", "useracceleration", "user_acceleration"),
}
_USUAL = {spelling: usual for usual, spellings in _SPELLINGS.items() for spelling in spellings}
_UNIT = re.compile(r"\(.*\)|\[.*\]")
_AXIS_LAST = re.compile(r"(?P<sensor>.*?)_?(?P<axis>[xyz])(?:_?axis)?")
_AXIS_FIRST = re.compile(r"(?P<axis>[xyz])_(?P<sensor>.+)")


@dataclass(frozen=True)
class Triad:
    """A three-axis sensor, and where its x, y and z stand among the channels."""

    name: str
    columns: list[int]


def bare_name(heading: str) -> str:
    """A column's heading without its unit, case or punctuation.

    >>> bare_name(" Time (s)")
    'time'
    """
    return re.sub(r"[\W_]+", "_", _UNIT.sub("", heading).casefold()).strip("_")


def channel_name(heading: str) -> str:
    """One spelling for a channel, so that a model can read another app's files.

    >>> [channel_name(h) for h in ("Acceleration x (m/s^2)", "ax", "accX", "x-axis", "X_acc")]
    ['acc_x', 'acc_x', 'acc_x', 'acc_x', 'acc_x']
    >>> [channel_name(h) for h in ("Gyroscope y (rad/s)", "Left leg.gyro.Z", "EMG flex")]
    ['gyro_y', 'left_leg_gyro_z', 'emg_flex']
    """
    name = bare_name(heading)
    match = _AXIS_LAST.fullmatch(name) or _AXIS_FIRST.fullmatch(name)
    if match:
        sensor = _USUAL.get(match["sensor"], match["sensor"])
        if sensor in _SPELLINGS:
            return f"{sensor}_{match['axis']}"
    return name


def axes_of(*sensors: str) -> tuple[str, ...]:
    """The channels of three-axis sensors."""
    return tuple(f"{sensor}_{axis}" for sensor in sensors for axis in AXES)


def triads(channels: Sequence[str]) -> list[Triad]:
    """Find channels whose names differ only in an x, a y and a z.

    >>> triads(["pulse", "hip_xacc", "hip_yacc", "hip_zacc", "knee_x"])
    [Triad(name='hip_acc', columns=[1, 2, 3])]
    """
    column = {name: index for index, name in enumerate(channels)}
    found = []
    for name in channels:
        for x in re.finditer("x", name):
            before, after = name[: x.start()], name[x.end() :]
            siblings = [before + axis + after for axis in AXES]
            if all(sibling in column for sibling in siblings):
                found.append(Triad(bare_name(before + after), [column[s] for s in siblings]))
                break
    return found
