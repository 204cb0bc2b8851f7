import json

from homeadl.events import Span
from homeadl.events.times import MINUTE, SECOND
from homeadl.store.corrections import add_correction, read_corrections
from tests.daemon.home_assistant.scenes import START, Home, change

CONFIG, PRESENT = "homeassistant/device/homeadl/config", "homeadl/home_assistant/present"
CORRECT = "homeadl/home_assistant/correct"


def shown(home, topic):
    return json.loads(home.shown[topic])


def corrections(home):
    spans = home.read(read_corrections).values()
    return [(s.activity, (s.start - START) // SECOND, (s.end - START) // SECOND) for s in spans]


def test_two_homes_share_no_topic_and_no_id(home, tmp_path):
    other = Home(tmp_path / "other", prefix="homeadl/gran")
    home.at(0), other.at(0)
    ours = shown(home, CONFIG)["components"].values()
    theirs = shown(other, "homeassistant/device/homeadl_gran/config")["components"].values()
    assert not home.shown.keys() & other.shown.keys()
    for key in ("unique_id", "default_entity_id", "state_topic", "command_topic"):
        assert {one.get(key) for one in ours} & {one.get(key) for one in theirs} <= {None}
    other.close()


def test_a_new_activity_is_shown_only_after_it_is_an_option(home):
    home.at(0)
    with home.store.writing() as db:
        add_correction(db, Span("Play_Piano", START, START + MINUTE), START)
    home.at(10)
    assert "Play piano" in shown(home, CONFIG)["components"]["activity"]["options"]
    assert shown(home, PRESENT)["activity"] is None
    home.at(11)
    assert shown(home, PRESENT)["activity"] == "Play piano"


def test_the_select_labels_the_current_activity_but_not_hours_of_it(home):
    for second in range(0, 3601, 60):
        said = ("on", second, "off") if second % 120 else ("off", second, "on")
        home.at(second, change("binary_sensor.bed", *said, area="Bedroom"))
    since = home.at(3600).present.since
    home.at(3600, (CORRECT, "Relax"))
    assert corrections(home) == [("Relax", max(2700, (since - START) // SECOND), 3600)]
    assert (
        shown(home, PRESENT)["activity"] == shown(home, "homeadl/activity")["activity"] == "Relax"
    )


def test_a_slip_is_replaced_by_the_next_choice(home):
    home.at(0, change("binary_sensor.pir", "on", 0, "off"))
    home.at(60, (CORRECT, "Medicine"))
    home.at(65, (CORRECT, "Other activity"))
    assert corrections(home) == [("Other_Activity", 0, 65)]
    assert shown(home, PRESENT)["activity"] == "Other activity"


def test_a_retained_or_unknown_choice_labels_nothing(home):
    home.at(0, (CORRECT, "Relax"), retained=True)
    assert home.at(1, (CORRECT, "{{ 1 }}"), (CORRECT, b"\xff")).refused[1:]
    assert corrections(home) == []
