from datetime import date, time

import pytest

from homeadl.events import Event, Sensor
from homeadl.home.doses import read_doses
from homeadl.home.importing import import_events
from homeadl.home.schedule import read_schedule, set_windows
from homeadl.medication import Dose, Slot, Status, Window
from homeadl.medication.doses import CONFIRMED
from homeadl.simulator import PILL_BOX
from homeadl.web.statuses import LOOKS, look_of
from tests.web.visitor import NOW, ZONE, at

SHEET = "/medication/day?day=2024-10-28"


def statuses(visitor, day=29):
    day = date(2024, 10, day)
    return [dose.status for dose in visitor.read(read_doses, ZONE, day, day, NOW).doses]


def only(visitor, window):
    visitor.write(set_windows, [window], NOW, at("2024-10-26"))


def test_every_status_has_its_own_word_and_sign_and_a_guess_is_never_green():
    assert len({LOOKS[s].word for s in Status}) == len({LOOKS[s].icon for s in Status}) == 10
    assert {status for status, look in LOOKS.items() if look.hue == "good"} < CONFIRMED


@pytest.mark.parametrize(("boxes", "word"), [((PILL_BOX,), "Missed"), ((), "Perhaps missed")])
def test_only_a_pill_box_makes_a_miss_look_certain(boxes, word):
    slot = Slot(date(2024, 10, 28), "noon", at("2024-10-28 13:00"), at("2024-10-28 14:00"), boxes)
    assert look_of(Dose(slot, Status.MISSED)).word == word


def test_confirming_from_today_and_undoing(visitor):
    only(visitor, Window("tea", time(16), time(18), pillboxes=("Tin",)))
    for _ in range(2):
        page = visitor.press("/", "Confirm that the tea dose was taken")
        assert statuses(visitor) == [Status.TAKEN]
        assert "Confirmed at 17:00" in page.text
        visitor.press(page, "Undo")
        assert statuses(visitor) == [Status.DUE]


def test_naming_an_episode_medicine_confirms_nothing_and_says_so(visitor):
    only(visitor, Window("tea", time(16), time(18)))
    sheet = f"/correct?start={at('2024-10-29 16:30')}&end={at('2024-10-29 16:32')}"
    assert "This does not confirm a dose" in visitor.press(sheet, "Near the medicine").text
    assert statuses(visitor) == [Status.PROBABLE]


def test_two_people_confirming_is_no_second_dose(visitor):
    only(visitor, Window("tea", time(16), time(18)))
    page = visitor.open("/")
    for _ in range(2):
        visitor.press(page, "Confirm that the tea dose was taken")
    assert statuses(visitor) == [Status.TAKEN]


@pytest.mark.parametrize(("typed", "status"), [("", "taken"), ("15:30", "late")])
def test_confirming_afterwards(visitor, typed, status):
    only(visitor, Window("noon", time(13), time(14)))
    visitor.press(SHEET, "Confirm that the noon dose was taken", {"at": typed})
    assert statuses(visitor, 28) == [status]


def test_a_refill_is_no_repeat(visitor):
    only(visitor, Window("noon", time(13), time(14), pillboxes=("Tin",)))
    opened = [Event(at(f"2024-10-28 {t}"), Sensor("Tin"), "OPEN") for t in ("12:00", "13:40")]
    import_events(visitor.store, opened, ZONE)
    assert "Pill box opened at 13:40" in visitor.open(SHEET).text
    assert statuses(visitor, 28) == [Status.REPEATED]
    visitor.press(SHEET, "It was a refill")
    assert statuses(visitor, 28) == [Status.TAKEN]
    visitor.press(SHEET, "Count it")
    assert statuses(visitor, 28) == [Status.REPEATED]


def test_dose_times_are_drawn_against_a_window_that_crosses_midnight(visitor):
    only(visitor, Window("night", time(23), time(1), pillboxes=("Tin",)))
    import_events(visitor.store, [Event(at("2024-10-29 00:00"), Sensor("Tin"), "OPEN")], ZONE)
    page = visitor.open("/medication")
    band = [rect for rect in page.all("rect") if rect.get("class") == "window"][-1]
    (dot,) = (c for c in page.all("circle") if "%" in c["cy"] and "class" not in c)
    top, height, place = (float(text[:-1]) for text in (band["y"], band["height"], dot["cy"]))
    assert place == pytest.approx(top + height / 2, abs=0.2)


def test_adding_changing_and_removing_a_dose(visitor):
    before = statuses(visitor, 28)
    typed = {"name": "Noon", "opens": "12:00", "closes": "13:00", "weekday": ["0", "4"]}
    assert "Mon, Fri" in visitor.press("/schedule", "Save", typed).text
    visitor.press("/schedule?dose=Noon", "Save", {"name": "Lunch", "closes": "13:30"})
    visitor.press("/schedule?dose=morning", "Remove morning")
    lunch, evening = visitor.read(read_schedule).windows
    assert lunch == Window("Lunch", time(12), time(13, 30), (0, 4), (PILL_BOX,))
    assert evening.name == "evening"
    assert statuses(visitor, 28) == before


def test_an_overlap_is_explained_and_changes_nothing(visitor):
    before = visitor.read(read_schedule)
    page = visitor.press("/schedule?dose=evening", "Save", {"opens": "08:00"})
    assert "overlap" in page.text
    assert visitor.read(read_schedule) == before


def test_pausing_and_resuming(visitor):
    page = visitor.press("/schedule/pause", "Pause", {"last_day": "2024-11-02"})
    assert visitor.read(read_schedule).pause_at(NOW).end == at("2024-11-03")
    assert "paused" in visitor.open("/").text
    visitor.press(page, "Resume")
    assert visitor.read(read_schedule).pause_at(NOW) is None


def test_a_time_after_midnight_belongs_to_the_night_before(visitor):
    only(visitor, Window("night", time(23), time(1)))
    page = visitor.press(SHEET, "Confirm that the night dose was taken", {"at": "00:20"})
    assert page.status == 200
    assert "Confirmed at 00:20" in visitor.open(SHEET).text
