from datetime import UTC
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from homeadl.errors import InputError
from homeadl.events import Episode, Event, Span
from homeadl.events.times import EVER, MINUTE, NEVER
from homeadl.home.confirmations import confirm, dismiss, dismiss_latest
from homeadl.home.doses import read_doses, record_doses, suggest_windows
from homeadl.home.erasing import erase, expire_events
from homeadl.home.schedule import set_windows, use_pillbox
from homeadl.home.sensors import replace_sensor
from homeadl.medication import Source
from homeadl.medication.windows import read_windows
from homeadl.store import Store
from homeadl.store.corrections import add_correction, undo_correction
from homeadl.store.episodes import replace_episodes
from homeadl.store.events import add_events
from homeadl.store.sensors import Registry
from homeadl.store.signs import read_signs
from tests.medication.scenes import BED, BOX, HALL, at, day, statuses, stirring, windows

NOW, KEY = at("23:00", 3), "2024-03-04/morning"


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path) as store:
        with store.writing() as db:
            set_windows(db, windows("morning=08:00-09:00", box=True), at("00:00"))
            hear(db, *stirring(at("00:00", 0), NOW), Event(at("08:00", 0), BOX, "OPEN"))
        yield store


@pytest.fixture
def db(store):
    with store.writing() as db:
        yield db


def hear(db, *events):
    add_events(db, Registry(db), events)


def infer(db, *times):
    episodes = [Episode("Medicine", time, time + MINUTE, "Kitchen") for time in times]
    replace_episodes(db, EVER, NEVER, episodes)


def first_dose(db, now=NOW, zone=UTC):
    return read_doses(db, zone, day(1), day(1), now).doses[0]


def test_no_dose_comes_before_the_schedule(db):
    assert len(read_doses(db, UTC, day(-30), day(1), NOW).doses) == 1


def test_a_clock_that_is_not_set_cannot_rewrite_the_schedules_past(db):
    with pytest.raises(InputError, match="clock is not set"):
        set_windows(db, windows(), MINUTE)


def test_a_confirmation_can_be_undone_and_made_again(db):
    confirm(db, UTC, at("08:30"), KEY)
    intake = first_dose(db).intakes[0]
    dismiss(db, UTC, at("08:40"), intake.id, Source.CONFIRMED)
    assert first_dose(db).status == "missed"
    confirm(db, UTC, at("08:45"), KEY)
    assert (first_dose(db).status, first_dose(db).time) == ("taken", at("08:45"))


def test_a_dose_confirmed_next_day_has_no_time_and_spares_that_days_dose(db):
    confirm(db, UTC, at("08:30", 2), KEY)
    report = read_doses(db, UTC, day(1), day(2), at("08:40", 2))
    assert [(dose.status, dose.time) for dose in report.doses] == [("taken", None), ("due", None)]
    dismiss_latest(db, UTC, at("08:50", 2), Source.CONFIRMED)
    assert first_dose(db).status == "missed"


@pytest.mark.parametrize(
    ("now", "key", "taken", "cause"),
    [
        (at("04:00"), KEY, None, "not due"),
        (at("08:00"), KEY, at("08:30"), "still to come"),
        (at("20:00"), KEY, at("15:00"), "without a time"),
        (at("20:00"), "morning", None, "its day"),
        (at("08:00"), "2024-03-04/noon", None, "no dose called"),
        (at("08:00"), "yesterday/morning", None, "no date"),
        (at("08:00"), "9999-12-31/morning", None, "no date"),
    ],
)
def test_a_doubtful_confirmation_is_refused(db, now, key, taken, cause):
    with pytest.raises(InputError, match=cause):
        confirm(db, UTC, now, key, taken)


def test_a_refill_is_no_second_dose_and_the_mark_can_be_taken_back(db):
    hear(db, *(Event(at(clock), BOX, "OPEN") for clock in ("08:10", "10:00", "10:05")))
    assert first_dose(db).status == "repeated"
    for _ in range(2):
        refill = dismiss_latest(db, UTC, at("10:30"), Source.PILLBOX)
        assert first_dose(db).status == "taken"
    dismiss(db, UTC, NOW, refill.id, Source.PILLBOX, dismissed=False)
    assert first_dose(db).status == "repeated"


def test_relabelling_does_not_rewrite_a_closed_dose(db):
    infer(db, at("08:10"))
    record_doses(db, UTC, day(1), day(2), at("23:00", 2))
    infer(db, at("08:10", 2), at("08:10", 3))
    assert statuses(read_doses(db, UTC, day(1), day(3), NOW)) == ["probable", "missed", "probable"]


def test_direct_evidence_still_reaches_a_closed_dose(db):
    record_doses(db, UTC, day(1), day(1), NOW)
    hear(db, Event(at("08:10"), BOX, "OPEN"))
    assert first_dose(db).status == "taken"


def test_a_persons_correction_outranks_a_kept_guess(db):
    infer(db, at("08:10"))
    record_doses(db, UTC, day(1), day(1), NOW)
    correction = add_correction(db, Span("Cook", at("08:00"), at("08:30")), NOW)
    assert first_dose(db).status == "missed"
    undo_correction(db, correction)
    assert first_dose(db).status == "probable"


def test_a_new_zone_does_not_move_a_closed_dose(db):
    hear(db, Event(at("08:10"), BOX, "OPEN"))
    record_doses(db, UTC, day(1), day(1), NOW)
    assert first_dose(db, zone=ZoneInfo("Europe/Helsinki")).status == "taken"


def test_only_a_backdated_schedule_judges_a_closed_dose_again(db):
    hear(db, Event(at("09:30"), BOX, "OPEN"))
    record_doses(db, UTC, day(1), day(1), NOW)
    longer = windows("morning=08:00-10:00", box=True)
    set_windows(db, longer, NOW)
    assert first_dose(db).status == "late"
    set_windows(db, longer, NOW, since=at("00:00"))
    assert first_dose(db).status == "taken"


def test_a_dose_that_was_scheduled_afterwards_follows_a_better_model(db):
    set_windows(db, windows("morning=08:00-09:00"), NOW, since=at("00:00"))
    record_doses(db, UTC, day(1), day(1), NOW)
    assert first_dose(db).status == "missed"
    infer(db, at("08:30"))
    assert first_dose(db).status == "probable"


def test_windows_are_suggested_from_a_logs_labels_and_count_the_days_between(db):
    hear(db, *(Event(at("21:10", number) + 1, HALL, "ON", "Take_pills") for number in (-2, 0, 2)))
    (found,) = suggest_windows(db, UTC, NOW)
    assert (found.window.opens.hour, found.days, found.of_days) == (21, 3, 5)


def test_the_record_outlives_its_events_but_not_erasure(store):
    with store.writing() as db:
        hear(db, Event(at("08:10"), BOX, "OPEN"))
        record_doses(db, UTC, day(1), day(2), NOW)
    expire_events(store, NOW)
    with store.reading() as db:
        assert statuses(read_doses(db, UTC, day(1), day(2), NOW)) == ["taken", "missed"]
    erase(store, at("00:00"), at("00:00", 3), NOW)
    with store.reading() as db:
        assert statuses(read_doses(db, UTC, day(1), day(2), NOW)) == ["unknown", "unknown"]


def test_a_swapped_pill_box_carries_on(store):
    with store.writing() as db:
        hear(db, Event(at("08:10"), BED, "ON"))
    replace_sensor(store, BOX.name, BED.name)
    with store.reading() as db:
        assert first_dose(db).status == "taken"


def test_a_pill_box_counts_only_from_when_it_is_named(db):
    set_windows(db, read_windows(["morning=08:00-09:00"], []), at("00:00"))
    hear(db, Event(at("08:10"), BOX, "OPEN"), Event(at("08:10", 2), BOX, "OPEN"))
    use_pillbox(db, "pillbox", at("18:00"))
    report = read_doses(db, UTC, day(1), day(2), NOW)
    assert (statuses(report), report.unscheduled) == (["missed", "taken"], [])


def test_a_dose_is_missed_only_if_its_usual_room_was_heard(db):
    set_windows(db, windows("morning=08:00-09:00"), at("00:00"))
    infer(db, at("08:10", -9))
    assert first_dose(db).status == "unknown"
    hear(db, Event(at("07:00"), BOX, "CLOSE"))
    assert first_dose(db).status == "missed"


def test_suggestions_prefer_the_pill_box_to_the_model(db):
    infer(db, *(at("14:10", n) for n in (1, 2, 3)))
    assert [str(s.window) for s in suggest_windows(db, UTC, NOW)] == ["midday=14:00-15:00"]
    hear(db, *(Event(at("08:10", n), BOX, "OPEN") for n in (1, 2, 3)))
    assert [str(s.window) for s in suggest_windows(db, UTC, NOW)] == ["morning=08:00-09:00"]


def test_thinned_events_show_the_same_silences(tmp_path):
    def silences(times):
        return [(a, b) for a, b in pairwise(times) if b - a > 10 and a < 150 and b > 50]

    @given(st.sets(st.integers(0, 200), max_size=60))
    def check(times):
        db.exec_driver_sql("DELETE FROM events")
        hear(db, *(Event(time, HALL, "ON") for time in times), Event(100, BED, "ON"))
        signs = read_signs(db, [Registry(db).resolve(db, HALL).id], 50, 150, 10)
        assert silences([time for time, _ in signs]) == silences(sorted(times))

    with Store(tmp_path) as store, store.writing() as db:
        check()
