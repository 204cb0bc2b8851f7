"""Medication timing: a schedule, evidence and the time go in; doses and alerts come out.

Two rules shape everything here. A guess is never "taken", as that would hide a forgotten dose.
Blindness is never "missed", as that would invite a second one.
"""

from homeadl.medication.doses import Dose, Report, Status, Week
from homeadl.medication.evidence import Evidence, Intake, Source
from homeadl.medication.schedule import Pause, Schedule
from homeadl.medication.slots import Slot
from homeadl.medication.tracker import track
from homeadl.medication.windows import Window, parse_clock, parse_window

__all__ = [
    "Dose",
    "Evidence",
    "Intake",
    "Pause",
    "Report",
    "Schedule",
    "Slot",
    "Source",
    "Status",
    "Week",
    "Window",
    "parse_clock",
    "parse_window",
    "track",
]
