from datetime import date, time, timedelta
from threading import Event as Flag
from zoneinfo import ZoneInfo

import pytest

from homeadl.daemon.schedule import Alarm, request_if_due
from homeadl.events.times import DAY, MINUTE, SECOND, day_bounds, day_of, to_datetime, wall_clock
from homeadl.store.runs import read_runs

BERLIN = ZoneInfo("Europe/Berlin")
AT = time(2, 30)


@pytest.mark.parametrize("change", [date(2024, 3, 31), date(2024, 10, 27)])
def test_one_run_a_local_day_across_a_clock_change(bench, change):
    days = [change + timedelta(n) for n in (-1, 0, 1)]
    with bench.store.writing() as db:
        for now in range(
            day_bounds(days[0], BERLIN)[0], day_bounds(days[-1], BERLIN)[1], 10 * MINUTE
        ):
            request_if_due(db, now, AT, BERLIN)
        runs = read_runs(db)[::-1]
    assert [day_of(run.started, BERLIN) for run in runs] == days
    assert all(AT <= to_datetime(run.started, BERLIN).time() <= time(3) for run in runs)


def test_a_new_home_waits_for_its_first_night_and_downtime_is_made_up_once(bench):
    noon = day_bounds(date(2024, 5, 1), BERLIN)[0] + DAY // 2
    with bench.store.writing() as db:
        request_if_due(db, noon, AT, BERLIN)
        assert not read_runs(db)
        for now in (noon + 5 * DAY, noon + 5 * DAY + MINUTE):
            request_if_due(db, now, AT, BERLIN)
        assert [run.night for run in read_runs(db)] == ["2024-05-06"]


def test_the_alarm_rings_at_the_homes_time_not_the_machines():
    zone, woken = ZoneInfo("Asia/Kathmandu"), Flag()
    alarm = Alarm(to_datetime(wall_clock() + 3 * SECOND, zone).time(), woken.set)
    alarm.set(zone)
    assert woken.wait(20)
    alarm.stop()
