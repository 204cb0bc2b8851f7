import pytest

from homeadl.events import Episode, Span
from homeadl.events.times import HOUR, MINUTE, SECOND
from homeadl.store.corrections import add_correction, read_corrections
from homeadl.store.episodes import replace_episodes
from tests.web.visitor import NOW, at

START, END = at("2024-10-28 14:00:07.5"), at("2024-10-28 14:30:41")
SHEET = f"/correct?start={START}&end={END}"


def stored(visitor):
    return list(visitor.read(read_corrections).values())


def test_a_correction_is_exact_shows_at_once_and_can_be_undone(visitor):
    day = visitor.press(SHEET, "Bathing")
    assert stored(visitor) == [Span("Bathe", START, END)]
    assert "Saved: Bathing, 14:00 to 14:30" in day.text
    assert "Answered" in day.text
    assert visitor.wakes
    assert "Answered" not in visitor.press(day, "Undo").text
    assert stored(visitor) == []
    assert "undone already" in visitor.press(day, "Undo").text


def test_a_correction_can_be_undone_later_from_its_sheet(visitor):
    visitor.write(add_correction, Span("Piano", START, END), NOW)
    visitor.press(SHEET, "Undo this correction")
    assert stored(visitor) == []


def test_a_new_name_is_offered_next_time_and_never_doubled(visitor):
    visitor.press(SHEET, "Save", {"new": " Walk the  dog "})
    other = f"/correct?start={END}&end={END + HOUR}"
    assert "Walk the dog" in visitor.open(other).text
    visitor.press(other, "Save", {"new": "walk THE dog"})
    assert [span.activity for span in stored(visitor)] == ["Walk_the_dog"] * 2


def test_typing_what_a_button_says_means_that_activity(visitor):
    visitor.press(SHEET, "Save", {"new": "using the bathroom"})
    assert stored(visitor) == [Span("Bathroom", START, END)]


def test_of_many_activities_those_usual_in_the_room_come_first(visitor):
    for number in range(20):
        visitor.write(add_correction, Span(f"Hobby_{number}", number, number + 1), NOW)
    upstairs = [
        Episode("Hobby_7", START - HOUR, START, "Attic"),
        Episode("Work", START, END, "Attic"),
    ]
    visitor.write(replace_episodes, START - HOUR, END, upstairs)
    page = visitor.open(SHEET)
    assert "Most likely Working Hobby 7 The others" in page.text
    assert sum(name.startswith("Hobby") for name, *_ in page.buttons) == 20


def test_an_end_can_move_while_the_start_stays_exact(visitor):
    visitor.press(SHEET, "Working", {"until": "2024-10-28T15:10"})
    assert stored(visitor) == [Span("Work", START, at("2024-10-28 15:10"))]


def test_shortening_a_correction_replaces_it_and_undo_brings_it_back(visitor):
    visitor.press(SHEET, "Working")
    day = visitor.press(SHEET, "Save", {"until": "2024-10-28T14:10"})
    assert stored(visitor) == [Span("Work", START, at("2024-10-28 14:10"))]
    visitor.press(day, "Undo")
    assert stored(visitor) == [Span("Work", START, END)]


@pytest.mark.parametrize("later", [0, HOUR])
def test_a_time_in_the_repeated_hour_keeps_its_pass(visitor, later):
    start = at("2024-10-27 02:10") + later
    sheet = f"/correct?start={start}&end={start + 5 * MINUTE}"
    visitor.press(sheet, "Eating", {"until": "2024-10-27T02:20"})
    assert stored(visitor) == [Span("Eat", start, start + 10 * MINUTE)]


@pytest.mark.parametrize("until", ["", "2024-10-29T23:00"])
def test_what_is_going_on_is_corrected_up_to_now(visitor, until):
    visitor.press(f"/correct?start={NOW - 90 * SECOND}", "Eating", {"until": until})
    assert stored(visitor) == [Span("Eat", NOW - 90 * SECOND, NOW)]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"until": "2024-10-28T13:00"}, "must end after it starts"),
        ({"from": "2024-11-05T13:00"}, "has not come yet"),
        ({"from": "2023-10-28T14:00"}, "longer than 31 days"),
        ({"from": "at two"}, "cannot be understood"),
        ({"new": "Unknown"}, "not an activity"),
        ({"new": "bell\a"}, "control characters"),
    ],
)
def test_a_bad_answer_is_explained_and_loses_nothing(visitor, typed, cause):
    visitor.press(SHEET, "Working")
    page = visitor.press(SHEET, "Save", typed)
    assert page.status == 400
    assert cause in page.text
    assert stored(visitor) == [Span("Work", START, END)]
