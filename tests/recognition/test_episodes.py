from itertools import accumulate, pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from homeadl.events import Episode, Span
from homeadl.events.activities import OTHER
from homeadl.events.times import SECOND
from homeadl.recognition.episodes import Episodes, episodes_of, overlay
from tests.recognition.scenes import MIDNIGHT, at, doing, door, label

HOUR = 3600


def told(labels):
    return [(e.activity, (e.start - MIDNIGHT) // SECOND) for e in episodes_of(labels)]


def test_flickers_make_no_episodes_and_a_change_is_dated_from_its_start():
    labels = doing("Cook", "Kitchen", 0, 600) + doing("Eat", "Dining", 600, 1200)
    for n in (20, 21, 70, 123, 160):
        labels[n] = label(5 * n, "Read", "Kitchen")
    assert told(labels) == [("Cook", 0), ("Eat", 600)]


def test_a_short_dose_survives():
    labels = [*doing("Cook", "Kitchen", 0, 300), label(300, "Morning_Meds", "Kitchen")]
    labels += doing("Cook", "Kitchen", 301, 900)
    assert told(labels) == [("Cook", 0), ("Morning_Meds", 300), ("Cook", 321)]


def test_a_night_is_sleep_around_a_visit_to_the_bathroom():
    labels = [
        label(0, "Sleep", "Bedroom"),
        label(HOUR, "Cook", "Kitchen", "FridgePlug"),
        label(2 * HOUR, "Cook", "Kitchen", "Temperature", "19"),
        *doing("Toilet", "Bathroom", 3 * HOUR, 3 * HOUR + 40),
        label(3 * HOUR + 40, "Bed_Toilet_Transition", "Bedroom"),
        label(7 * HOUR, "Sleep", "Bedroom"),
    ]
    assert told(labels) == [("Sleep", 0), ("Toilet", 3 * HOUR), ("Sleep", 3 * HOUR + 40)]


def test_silence_after_the_door_is_time_away_despite_a_sunbeam():
    labels = [*doing("Read", "Lounge", 0, 300), *door(300)]
    labels += [label(380, "Read", "Lounge", value="OFF"), label(HOUR, "Read", "Lounge")]
    labels += [*door(2 * HOUR, "Enter_Home"), *doing("Cook", "Kitchen", 7260, 7500)]
    assert told(labels) == [("Read", 0), ("Away", 305), ("Enter_Home", 7200), ("Cook", 7260)]


def test_a_carer_leaving_at_night_is_not_the_resident_going_out():
    labels = door(0) + doing("Sleep", "Bedroom", 6 * HOUR, 6 * HOUR + 20)
    assert told(labels)[-1] == ("Sleep", 5)


def test_an_outage_ends_an_episode_and_leaves_a_hole():
    episodes = Episodes()
    assert episodes.feed(doing("Read", "Lounge", 0, 300)) == episodes.advance(at(2 * HOUR)) == []
    assert episodes.open.end == at(2 * HOUR)
    assert episodes.advance(at(9 * HOUR)) == [Episode("Read", at(0), at(1195), "Lounge", 0.8)]
    assert episodes.open is None


def test_nobody_takes_pills_for_an_hour():
    labels = [*doing("Take_Medicine", "Kitchen", 0, 60), label(HOUR, "Cook", "Kitchen")]
    assert told(labels) == [("Take_Medicine", 0), (OTHER, 55)]


def test_a_label_from_next_year_or_from_1970_freezes_nothing():
    for wrong in (365 * 24 * HOUR, -MIDNIGHT / SECOND):
        labels = [*doing("Cook", "Kitchen", 0, 300), label(wrong, "Cook", "Kitchen")]
        episodes = episodes_of(labels + doing("Read", "Lounge", 300, 3000))
        assert (episodes[-1].activity, episodes[-1].end) == ("Read", at(2995))
        assert all(one.end <= later.start for one, later in pairwise(episodes))


SEEN = [
    ("Cook", "Kitchen"),
    ("Drink", "Kitchen"),
    ("Morning_Meds", "Kitchen"),
    ("Cook", "Kitchen", "Plug"),
    (OTHER, "Bedroom"),
    ("Sleep", "Bedroom"),
    ("Toilet", "Bathroom"),
    ("Leave_Home", "Entrance"),
    ("Leave_Home", "Entrance", "Door", "OPEN"),
]
PAUSES = [0, 1, 3, 10, 30, 70, 200, 400, 1000, 6 * HOUR]


@st.composite
def streams(draw):
    steps = draw(st.lists(st.tuples(st.sampled_from(PAUSES), st.sampled_from(SEEN)), min_size=15))
    times = accumulate(pause for pause, _ in steps)
    return [label(time, *seen) for time, (_, seen) in zip(times, steps, strict=True)]


@given(streams())
def test_episodes_never_overlap_and_do_not_depend_on_ticks(labels):
    episodes, closed = Episodes(), []
    for one, later in pairwise([*labels, labels[-1]]):
        closed += episodes.feed([one])
        closed += episodes.advance((one.event.time + later.event.time) // 2)
    whole = episodes_of(labels)
    assert closed + [episodes.open] * bool(episodes.open) == whole
    assert all(one.start < one.end <= later.start for one, later in pairwise(whole))


@settings(max_examples=150)
@given(streams(), st.integers(1, 15))
def test_a_restart_at_the_open_episode_changes_nothing(labels, fed):
    episodes = Episodes()
    closed = episodes.feed(labels[:fed])
    if episodes.open:
        again = episodes_of([one for one in labels if one.event.time >= episodes.open.start])
        assert closed + again == episodes_of(labels)


@given(st.lists(st.tuples(st.sampled_from("XY"), st.integers(0, 30), st.integers(0, 30))))
def test_at_each_moment_the_latest_span_wins(spans):
    model = [Episode("A", 2, 10), Episode("B", 10, 15), Episode("C", 20, 25)]
    spans = [Span(*span) for span in spans]
    laid = overlay(model, spans)
    for moment in range(30):
        covering = [one for one in [*model, *spans] if one.start <= moment < one.end]
        assert [(e.activity, e.corrected) for e in laid if e.start <= moment < e.end] == [
            (one.activity, isinstance(one, Span)) for one in covering[-1:]
        ]
