"""The daemon's behaviour, turn by turn, on a real database and a clock that the test sets."""

import json
from datetime import UTC
from itertools import pairwise

import pytest
from msgspec.structs import replace

from homeadl.daemon import intake
from homeadl.events import Gap, GapCause, Span
from homeadl.events.times import DAY, HOUR, MINUTE, SECOND
from homeadl.home.present import REFUSED
from homeadl.home.sensors import ignore_sensor
from homeadl.home.timeline import read_timeline, refresh_timeline
from homeadl.recognition.model import starter_model
from homeadl.recognition.recogniser import label_log
from homeadl.store import sensors
from homeadl.store.corrections import add_correction, undo_correction
from homeadl.store.episodes import read_episodes
from homeadl.store.gaps import read_gaps
from tests.daemon.stream import day, live_through, message, stored
from tests.rig import Bench

START = day()[0].time


def activity(bench):
    return json.loads(bench.shown["homeadl/activity"])


def gaps(bench):
    with bench.store.reading() as db:
        return read_gaps(db)


def morning():
    return [event for event in day() if event.time % DAY < 9 * HOUR]


def test_restarts_change_no_label_and_no_episode(tmp_path):
    events = day()
    steady, shaky = Bench(tmp_path / "steady"), Bench(tmp_path / "shaky")
    for bench in (steady, shaky):
        bench.turn(START - SECOND)
    live_through(steady, events)
    for at in range(0, len(events), 250):
        live_through(shaky, events[at : at + 250])
        shaky.restart()
    live, _ = label_log(starter_model(), UTC, events)
    assert [x["activity"] for x in shaky.said("homeadl/label")] == [x.activity for x in live]
    episodes = shaky.said("homeadl/episode")
    assert episodes == steady.said("homeadl/episode")
    assert len(episodes) > 10
    assert all(a["end"] == b["start"] for a, b in pairwise(episodes))


def test_a_message_delivered_twice_is_stored_and_labelled_once(bench):
    for _ in range(2):
        bench.turn(START, [message(day()[0])] * 2)
    assert stored(bench.settings.data_dir) == day()[:1]
    assert len(bench.said("homeadl/label")) == 1


def test_malformed_messages_are_counted_and_the_rest_carry_on(bench):
    bad = [("homeadl/event", payload) for payload in (b"", b"\xff", b"{", b"x" * 10**6)]
    bench.turn(START, [*bad, message(day()[0])])
    with bench.store.reading() as db:
        assert REFUSED.get(db)[0] == 4
    assert len(bench.said("homeadl/label")) == 1


@pytest.mark.parametrize("shift", [-400 * DAY, -START, 365 * DAY], ids=["old", "1970", "next year"])
def test_events_of_another_time_are_labelled_and_leave_the_present_alone(tmp_path, shift):
    calm, disturbed = Bench(tmp_path / "calm"), Bench(tmp_path / "disturbed")
    stray = [replace(event, time=event.time + shift) for event in day()[:600]]
    for bench in (calm, disturbed):
        now = live_through(bench, morning()).now
    disturbed.turn(now, map(message, stray))
    assert disturbed.shown == calm.shown
    alone, _ = label_log(starter_model(), UTC, stray)
    said = disturbed.said("homeadl/label")
    assert [x["activity"] for x in said[-500:]] == [x.activity for x in alone[-500:]]

    later = day()[len(morning()) :][:300]
    for bench in (calm, disturbed):
        live_through(bench, later)
    assert disturbed.said("homeadl/label")[-300:] == calm.said("homeadl/label")[-300:]
    assert disturbed.said("homeadl/episode") == calm.said("homeadl/episode")
    assert activity(disturbed) == activity(calm)


def test_a_replayed_old_day_reaches_the_timeline(bench):
    bench.turn(START + 100 * DAY, map(message, day()))
    refresh_timeline(bench.store)
    with bench.store.reading() as db:
        assert {"Sleep", "Kitchen"} <= {episode.activity for episode in read_episodes(db)}
    assert not bench.said("homeadl/episode")


def test_the_events_clock_publishes_the_same_changes_whatever_the_batches(tmp_path):
    changes = []
    for size in (3, 10_000):
        bench = Bench(tmp_path / str(size), clock="events")
        seen = []
        for at in range(0, len(morning()), size):
            turn = bench.turn(0, map(message, morning()[at : at + size]))
            seen += [payload for topic, payload in turn.published if topic == "homeadl/activity"]
            seen.append(turn.shown["homeadl/activity"])
        changes.append(
            [x for x in map(json.loads, dict.fromkeys(seen)) if x["activity"] != "unknown"]
        )
    assert changes[0] == changes[1]
    assert len(changes[0]) > 3


def test_a_backlog_does_not_walk_automations_through_the_past(bench):
    bench.turn(START)
    before = activity(bench)
    bench.turn(START + 12 * HOUR, map(message, morning()), caught_up=False)
    assert activity(bench) == before
    assert len(bench.said("homeadl/label")) == len(morning())


def test_the_activity_is_unknown_while_the_broker_is_away_and_the_gap_is_recorded(bench):
    now = live_through(bench, morning()).now
    known = activity(bench)["activity"]
    bench.turn(now + SECOND, connected=False)
    assert activity(bench)["activity"] == "unknown" != known
    bench.turn(now + 9 * SECOND)
    assert activity(bench)["activity"] != "unknown"
    assert gaps(bench)[-1] == Gap(GapCause.BROKER, now, now + 9 * SECOND)


def test_a_stop_is_recorded_as_a_gap(bench):
    bench.turn(START)
    bench.restart()
    bench.turn(START + HOUR)
    assert gaps(bench) == [Gap(GapCause.DAEMON, START, START + HOUR)]


def test_booting_in_1970_neither_blots_out_history_nor_freezes_the_state(bench):
    now = live_through(bench, morning()).now
    bench.restart()
    bench.turn(MINUTE)
    before = len(bench.said("homeadl/episode"))
    live_through(bench, day()[len(morning()) :])
    assert min(gap.start for gap in gaps(bench)) >= START
    assert activity(bench)["since"] > "2024-03-04T12"
    assert len(bench.said("homeadl/episode")) > before + 5
    with bench.store.reading() as db:
        assert read_episodes(db, START, now - HOUR)


def test_a_clock_that_leaps_ahead_and_back_leaves_no_gap_in_the_future(bench):
    now = live_through(bench, morning()).now
    bench.turn(now + 365 * DAY)
    bench.turn(now + SECOND)
    assert max(gap.end for gap in gaps(bench)) <= now + SECOND
    live_through(bench, day()[len(morning()) :])
    assert "2024-03-04T12" < activity(bench)["since"] < "2024-03-05"


def test_a_correction_moves_the_activity_and_the_timeline_at_once(bench):
    now = live_through(bench, morning()).now
    with bench.store.writing() as db:
        number = add_correction(db, Span("Water plants", now - 5 * MINUTE, now), now)
    bench.turn(now + SECOND)
    assert activity(bench)["activity"] == "Water_plants"
    with bench.store.reading() as db:
        timeline = read_timeline(db, START, now + HOUR, now + SECOND)
    assert [e.activity for e in timeline if e.corrected] == ["Water_plants"]
    assert timeline[-1].end == now + SECOND
    assert all(a.end <= b.start for a, b in pairwise(timeline))

    bench.restart()
    bench.turn(now + 3 * MINUTE)
    assert activity(bench)["activity"] == "Water_plants"
    with bench.store.writing() as db:
        undo_correction(db, number)
        add_correction(db, Span("Over by now", now, now + 3 * MINUTE), now + 3 * MINUTE + SECOND)
    bench.turn(now + 3 * MINUTE + 2 * SECOND)
    assert activity(bench)["activity"] not in ("Water_plants", "Over_by_now", "unknown")


def test_an_ignored_sensor_is_stored_but_not_labelled(bench):
    first, *rest = morning()
    bench.turn(START, [message(first)])
    ignore_sensor(bench.store, first.sensor.name)
    live_through(bench, rest)
    assert first.sensor.name not in {x["sensor"] for x in bench.said("homeadl/label")[1:]}
    assert stored(bench.settings.data_dir) == morning()


def test_a_chattering_sensor_is_cut_off_and_the_others_carry_on(bench):
    hour = START // HOUR * HOUR
    chatter = [replace(day()[0], time=hour + n) for n in range(intake.MOST_AN_HOUR + 50)]
    other = ("homeadl/event", {"sensor": "Door", "value": "OPEN"})
    turn = bench.turn(hour + MINUTE, [*map(message, chatter), other])
    assert len(turn.refused) == 50
    assert len(turn.fresh) == intake.MOST_AN_HOUR + 1
    assert turn.fresh[-1].sensor.name == "Door"
    assert [(gap.subject, gap.end) for gap in gaps(bench)] == [(day()[0].sensor.name, hour + HOUR)]


def test_a_flood_of_new_names_is_refused_and_known_sensors_carry_on(bench):
    bench.turn(START, [message(day()[0])])
    flood = [("homeadl/event", {"sensor": f"s{n}", "value": "ON"}) for n in range(1500)]
    turn = bench.turn(START + SECOND, [*flood, message(replace(day()[0], time=START + SECOND))])
    assert len(turn.sensors.by_id) == sensors.MOST_SENSORS
    assert "may have 1000 sensors" in turn.refused[0]
    assert turn.fresh[-1].sensor == day()[0].sensor
