import csv
import io
from datetime import date
from itertools import pairwise

from homeadl.events import Episode, Event, Gap, GapCause, Sensor, Span
from homeadl.events.times import HOUR, MINUTE
from homeadl.home.importing import import_events
from homeadl.store.corrections import add_correction
from homeadl.store.events import count_events
from homeadl.store.facts import HEARTBEAT
from homeadl.store.gaps import add_gap
from homeadl.web.axis import Axis
from homeadl.web.routine import Routine, routine_of
from tests.web.visitor import NOW, ZONE, at

DAY = [
    *[("00:00", "Sleep"), ("01:30", "Toilet"), ("01:33", "Other_Activity"), ("01:34", "Toilet")],
    *[("01:36", "Sleep"), ("07:00", "Toilet"), ("07:10", "Cook_Breakfast"), ("07:20", "Eat")],
    *[("07:40", "Away"), ("10:40", "Kitchen"), ("10:42", "Relax"), ("13:00", "Sleep")],
    *[("13:30", "Toilet"), ("13:36", "Sleep"), ("14:00", "Wash_Dishes"), ("14:20", "Relax")],
    *[("18:00", "Eat_Dinner"), ("18:30", "Relax"), ("23:00", "Sleep")],
]


def routine(day, deaf=(), lines=DAY):
    axis = Axis(day, ZONE)
    edges = [(at(f"{day} {clock}"), activity) for clock, activity in lines] + [(axis.end, "")]
    return routine_of(axis, [Episode(a, s, e) for (s, a), (e, _) in pairwise(edges)], deaf)


def table(visitor, name):
    with visitor.client.get(f"/export/{name}.csv") as response:
        return list(csv.DictReader(io.StringIO(response.text[1:])))


def test_a_days_measures():
    asleep = 8 * HOUR + 48 * MINUTE
    assert routine(date(2024, 6, 3)) == Routine(asleep, night_visits=1, meals=2, out=3 * HOUR)


def test_sleep_is_real_time_when_the_clocks_change():
    usual = routine(date(2024, 6, 3)).asleep
    assert routine(date(2024, 3, 31)).asleep == usual - HOUR
    assert routine(date(2024, 10, 27)).asleep == usual + HOUR


def test_a_day_that_was_not_heard_is_not_a_day_without_sleep():
    assert (
        routine(date(2024, 6, 3), deaf=[(at("2024-06-03 01:00"), at("2024-06-03 05:00"))]) is None
    )
    assert routine(date(2024, 6, 3), lines=DAY[5:]) is None


def test_days_are_rows_and_only_whole_ones_are_averaged(visitor):
    visitor.write(add_correction, Span("Sleep", at("2024-10-26"), at("2024-10-28")), NOW)
    page = visitor.open("/history")
    assert sum(link.get("class", "").startswith("day") for link in page.all("a")) == 4
    assert "27 Oct: The clocks went back, so this day has 25 hours." in page.text
    assert "21 Oct2 days24.5 h" in page.text
    visitor.write(add_gap, Gap(GapCause.BROKER, at("2024-10-26 09:00"), at("2024-10-26 15:00")))
    assert "21 Oct1 day25.0 h" in visitor.open("/history").text


def test_exported_episodes_follow_each_other_across_midnights(visitor):
    visitor.write(add_correction, Span("Away", at("2024-10-26 12:00"), at("2024-10-29 09:00")), NOW)
    rows = table(visitor, "episodes")
    assert all(one["end"] == following["start"] for one, following in pairwise(rows))
    (away,) = (row for row in rows if row["named_by"] == "person")
    assert float(away["minutes"]) == 70 * 60


def test_a_correction_after_midnight_shortens_the_exported_episode_before_it(visitor):
    visitor.write(add_correction, Span("Away", at("2024-10-27 20:00"), at("2024-10-28 09:00")), NOW)
    visitor.write(add_correction, Span("Read", at("2024-10-28 02:00"), at("2024-10-28 03:00")), NOW)
    rows = table(visitor, "episodes")
    assert all(one["end"] == following["start"] for one, following in pairwise(rows))
    said = [row["activity"] for row in rows if row["named_by"] == "person"]
    assert said == ["Away", "Read", "Away"]


def test_every_event_and_dose_is_exported(visitor):
    assert len(table(visitor, "events")) == visitor.read(count_events)
    assert [row["dose"] for row in table(visitor, "doses")] == ["morning", "evening"] * 4


def test_no_exported_cell_is_a_formula(visitor):
    import_events(visitor.store, [Event(NOW - MINUTE, Sensor("=A1", "@Küche"), "-3.5")], ZONE)
    visitor.write(add_correction, Span("+SUM(1,2)", NOW - HOUR, NOW), NOW)
    (event,) = (row for row in table(visitor, "events") if "A1" in row["sensor"])
    assert list(event.values()) == ["2024-10-29 16:59:00", "'=A1", "'@Küche", "-3.5", "'+SUM(1,2)"]
    assert table(visitor, "episodes")[-1]["activity"] == "'+SUM(1,2)"


def test_stalled_exports_hold_no_transaction_and_cannot_take_every_thread(visitor):
    stalled = [visitor.client.get("/export/events.csv") for _ in range(3)]
    assert [response.status_code for response in stalled] == [200, 200, 503]
    assert len([next(stalled[0].response) for _ in range(2)][-1]) > 10_000
    assert visitor.store.engine.pool.checkedout() <= 1  # the writer's, if it has written
    assert visitor.open("/history").status == 200
    stalled[0].close()
    assert table(visitor, "doses")


def test_a_history_of_long_ago_opens_where_it_ends(visitor):
    visitor.write(HEARTBEAT.set, at("2031-01-01"))
    assert "26 Oct 2024 to 3 Nov 2024" in visitor.open("/history").text
    assert "The last sensor event was on Tuesday 29 October 2024." in visitor.open("/").text
