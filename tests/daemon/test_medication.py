import json
from contextlib import closing
from datetime import UTC
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from homeadl.daemon.turn import Message
from homeadl.events import Event
from homeadl.events.times import DAY, HOUR, MINUTE, SECOND, iso, to_datetime, wall_clock
from homeadl.home.doses import read_doses, recent_alerts
from homeadl.home.importing import import_events
from homeadl.home.schedule import pause, set_windows
from homeadl.medication import Window
from homeadl.medication.logs import track_log
from homeadl.sources.message import write_message
from tests.medication.scenes import BOX, HALL, at, opened, stirring, windows
from tests.medication.strategies import homes
from tests.rig import Bench

ALERT, CONFIRM, UNDO, REFILL = (
    f"homeadl/medication/{name}" for name in ("alert", "confirm", "undo", "refill")
)
REMINDER = "2024-03-04/morning/not_confirmed"


def sent(*events):
    return [("homeadl/event", write_message(event, UTC)) for event in events]


def opening(time):
    return sent(Event(time, BOX, "OPEN"))


def alerts(bench):
    return [alert["id"] for alert in bench.said(ALERT)]


def state(bench):
    return json.loads(bench.shown["homeadl/medication"])


def status(bench, name="morning"):
    return state(bench)["doses"][name]["status"]


def overdue(bench):
    return bench.shown["homeadl/medication/overdue"].decode()


def live(bench, start, end):
    """Time passes with the daemon running and somebody about."""
    for now in range(start, end + 1, 2 * MINUTE):
        bench.turn(now, sent(Event(now, HALL, "ON")) if now % HOUR == 0 else ())


@pytest.fixture
def home(bench):
    with bench.store.writing() as db:
        set_windows(db, windows(box=True), at("00:00"))
    history = [*stirring(at("00:00"), at("08:00")), Event(at("20:30", 0), BOX, "OPEN")]
    import_events(bench.store, history, ZoneInfo("UTC"))
    bench.turn(at("08:00"))
    return bench


def test_a_forgotten_dose_is_told_at_the_windows_end_and_again_when_missed(home):
    live(home, at("08:00"), at("08:58"))
    home.turn(at("09:00") - SECOND)
    assert (status(home), overdue(home), alerts(home)) == ("due", "OFF", [])
    home.turn(at("09:00"))
    assert (status(home), overdue(home), alerts(home)) == ("overdue", "ON", [REMINDER])
    assert "Not confirmed, please check" in home.said(ALERT)[0]["message"]
    live(home, at("09:00"), at("12:00"))
    assert (status(home), alerts(home)) == ("missed", [REMINDER, "2024-03-04/morning/missed"])


def test_a_dose_in_time_raises_nothing_and_is_not_shown_next_morning(home):
    home.turn(at("08:30"), opening(at("08:30")))
    home.turn(at("09:00"))
    assert (status(home), overdue(home), alerts(home)) == ("taken", "OFF", [])
    assert state(home)["last_dose"] == iso(at("08:30"), UTC)
    assert state(home)["next_dose"] == iso(at("20:00"), UTC)
    home.turn(at("00:00", 2))
    assert status(home) == "upcoming"


def test_a_reminder_is_withdrawn_by_a_confirmation_and_comes_back_with_its_undoing(home):
    home.turn(at("09:00"))
    home.turn(at("09:10"), [(CONFIRM, "PRESS")])
    assert (status(home), overdue(home)) == ("late", "OFF")
    home.turn(at("09:11"), [(UNDO, "")])
    assert overdue(home) == "ON"
    kinds = [alert["event_type"] for alert in home.said(ALERT)]
    assert kinds == ["not_confirmed", "confirmed", "not_confirmed"]


def test_a_second_opening_is_told_and_can_be_called_a_refill(home):
    for clock in ("08:10", "08:50"):
        home.turn(at(clock), opening(at(clock)))
    assert (status(home), alerts(home)) == ("repeated", ["2024-03-04/morning/repeated/2"])
    home.turn(at("08:55"), [(REFILL, "")])
    assert status(home) == "taken"


def test_an_opening_when_nothing_is_due_is_told(home):
    home.turn(at("08:10"), opening(at("08:10")))
    home.turn(at("15:00"), opening(at("15:00")))
    assert [alert["event_type"] for alert in home.said(ALERT)] == ["unscheduled"]


def test_a_retained_confirmation_confirms_nothing(home):
    home.turn(at("08:30"), [Message(CONFIRM, b"PRESS", at("08:30"), retained=True)])
    assert status(home) == "due"


def test_a_confirmation_delivered_again_neither_repeats_nor_revives(home):
    press = [(CONFIRM, {"time": iso(at("08:10"), UTC)})]
    home.turn(at("08:10"), press)
    home.turn(at("08:50"), press)
    assert status(home) == "taken"
    home.turn(at("08:51"), [(UNDO, "")])
    home.turn(at("08:52"), press)
    assert status(home) == "due"


@pytest.mark.parametrize(
    ("payload", "back", "expected"),
    [
        ({"time": iso(at("08:30"), UTC)}, "20:10", ["taken", "due"]),
        ("PRESS", "20:10", ["unknown", "due"]),
        ("PRESS", "08:50", ["taken", "upcoming"]),
    ],
)
def test_a_press_that_the_broker_held_never_confirms_a_later_dose(home, payload, back, expected):
    home.restart()
    home.turn(at(back), connected=False, caught_up=False)
    home.turn(at(back), [(CONFIRM, payload)], joined=True, caught_up=False)
    home.turn(at(back) + SECOND)
    assert [status(home), status(home, "evening")] == expected
    assert state(home)["last_dose"] != iso(at("20:10"), UTC)


@pytest.mark.parametrize(
    "payload",
    [
        b"\xff",
        b"{",
        b'{"dose": 3}',
        b'{"does": "evening"}',
        b"noon",
        b'{"time": "2031-01-01 08:00"}',
    ],
)
def test_a_bad_command_is_refused(home, payload):
    (cause,) = home.turn(at("08:30"), [(CONFIRM, payload)]).refused
    assert "unforeseen" not in cause
    assert status(home) == "due"


def test_no_reminder_overtakes_a_backlog_that_holds_the_opening(home):
    home.restart()
    home.turn(at("09:30"), caught_up=False)
    home.turn(at("09:30"), opening(at("08:30")), caught_up=False)
    assert overdue(home) == "OFF"
    home.turn(at("09:30") + SECOND)
    assert (status(home), alerts(home)) == ("taken", [])


@pytest.mark.parametrize("back", ["09:30", "16:00"])
def test_downtime_across_the_windows_end_is_unknown_and_told_once(home, back):
    for _ in range(2):
        home.restart()
        home.turn(at(back))
    assert (status(home), alerts(home)) == ("unknown", [REMINDER])


def test_a_pause_is_silent(home):
    with home.store.writing() as db:
        pause(db, at("08:10"))
    home.turn(at("09:00"))
    home.turn(at("15:00"), opening(at("15:00")))
    assert (status(home), overdue(home), alerts(home)) == ("paused", "OFF", [])


def test_history_raises_nothing_on_the_wall_clock(bench):
    now = at("09:30", 5)
    with bench.store.writing() as db:
        set_windows(db, windows(box=True), now, since=at("00:00"))
    bench.turn(now)
    twice = [
        Event(at(clock, n), BOX, "OPEN") for n in (4, 5) for clock in ("04:00", "07:00", "08:30")
    ]
    bench.turn(now + SECOND, sent(*stirring(at("00:00", 3), now), *twice))
    assert (status(bench), alerts(bench)) == ("repeated", [])


def test_an_opening_dated_tomorrow_does_not_confirm_tomorrow(home):
    home.turn(at("08:01"), opening(at("08:30", 2)))
    home.turn(at("09:00"))
    assert status(home) == "unknown"
    home.turn(at("08:40", 2))
    assert status(home) == "due"


def test_an_opening_from_a_slightly_fast_clock_counts_as_soon_as_it_can(home):
    home.turn(at("08:01"), opening(at("08:01") + 2 * SECOND))
    home.turn(at("08:01") + 2 * SECOND)
    assert status(home) == "taken"


def test_a_chattering_pill_box_confirms_one_dose_and_leaves_the_next_unknown(home):
    for start in range(at("08:00"), at("21:00"), HOUR):
        home.turn(start + HOUR, sent(*stirring(start, start + HOUR, BOX, every=1)))
    assert [status(home), status(home, "evening")] == ["taken", "unknown"]


def test_a_boot_in_1970_raises_nothing_and_freezes_nothing(home):
    home.restart()
    home.turn(HOUR)
    home.turn(at("09:00"))
    assert alerts(home) == [REMINDER]


def test_a_leap_to_next_year_brings_no_flood_and_costs_that_day_no_alert(home):
    next_year = at("09:30") + 365 * DAY
    home.turn(next_year)
    assert alerts(home) == ["2025-03-04/morning/not_confirmed"]
    home.turn(at("09:00"))
    assert alerts(home)[1:] == [REMINDER]
    home.turn(next_year)
    assert alerts(home)[2:] == ["2025-03-04/morning/not_confirmed"]


def test_a_home_without_a_schedule_has_no_medication_entities(bench):
    assert not bench.turn(at("08:00")).components
    assert "homeadl/medication" not in bench.shown


@settings(max_examples=6)
@given(home=homes(kinds=(opened,)), cuts=st.sets(st.integers(1, 95), min_size=3, max_size=8))
def test_a_replay_gives_the_logs_statuses_and_each_reminder_once(tmp_path_factory, home, cuts):
    """However it is cut into batches, with a restart after each."""
    events = stirring(home.start, home.start + 4 * DAY, every=60)
    events += [Event(piece.time, BOX, "OPEN") for piece in set(home.evidence)]
    events.sort(key=lambda event: event.time)
    folder = tmp_path_factory.mktemp("replay")
    with closing(Bench(folder, clock="events", timezone=home.zone.key)) as bench:
        with bench.store.writing() as db:
            set_windows(db, home.schedule.windows, wall_clock(), since=home.start)
        for start, end in pairwise([0, *sorted(cuts), len(events)]):
            bench.turn(0, sent(*events[start:end]))
            bench.restart()
        with bench.store.reading() as db:
            stored = read_doses(db, home.zone, *home.days, events[-1].time).doses
    logged = track_log(home.schedule.windows, home.zone, events, []).doses
    direct = {dose.slot.key: dose.status for dose in logged if dose.confirmed}
    assert all(direct.get(d.slot.key) == (d.status if d.confirmed else None) for d in stored)
    assert len(alerts(bench)) == len(set(alerts(bench)))
    reminded = {a["dose"] for a in bench.said(ALERT) if a["event_type"] == "not_confirmed"}
    for dose in stored:
        if dose.needs_check:
            assert dose.slot.key in reminded
        elif not dose.confirmed or dose.time < dose.slot.closes:
            assert dose.slot.key not in reminded


def test_an_alert_raised_without_a_broker_is_sent_by_the_next_daemon(tmp_path, listener, daemon):
    closes = wall_clock() // MINUTE * MINUTE
    faces = (to_datetime(moment, UTC).time() for moment in (closes - HOUR, closes))
    with closing(Bench(tmp_path / "home")) as bench:
        with bench.store.writing() as db:
            set_windows(db, [Window("pills", *faces)], closes - MINUTE)
        bench.turn(closes, connected=False)
        (raised,) = bench.said(ALERT)
        daemon()
        listener.wait_for("homeadl/medication/overdue", lambda heard: heard.text == "ON")
        listener.sync()
        assert [heard.json for heard in listener.on(ALERT)] == [raised]
        with bench.store.reading() as db:
            assert [alert.id for alert in recent_alerts(db)] == [raised["id"]]
