import re

import pytest

from homeadl.events import Episode, Event, Gap, GapCause, Sensor, Span
from homeadl.events.times import HOUR, MINUTE, SECOND
from homeadl.home.importing import import_events
from homeadl.home.present import PRESENT, Present, report_trouble
from homeadl.store.corrections import add_correction, read_corrections
from homeadl.store.episodes import replace_episodes
from homeadl.store.events import count_events
from homeadl.store.gaps import add_gap
from tests.web.visitor import NOW, PAGES, ZONE, at


@pytest.mark.parametrize("address", PAGES)
def test_an_empty_home_has_every_page(visiting, address):
    assert visiting(empty=True).open(address).status == 200


def test_an_empty_home_says_what_to_do(visiting):
    text = visiting(empty=True, prefix="gran").open("/").text
    assert "Connect the sensors" in text
    assert "gran/event" in text


def test_the_present_has_its_room_and_sureness(visitor):
    visitor.write(PRESENT.set, Present("Cook_Dinner", NOW - 5 * MINUTE, "Back_kitchen", 0.62))
    assert (
        "Cook dinner Since 16:55 Last seen: Back kitchen Fairly sure (62%)"
        in visitor.open("/").text
    )


@pytest.mark.parametrize("activity", ["Medicine", "Take_Medicine", "Evening_Meds"])
def test_a_guess_at_medicine_reads_as_neither_a_dose_nor_an_order(visitor, activity):
    guess = Episode(activity, NOW - 5 * MINUTE, NOW, "Kitchen", 0.99)
    visitor.write(replace_episodes, guess.start, guess.end, [guess])
    visitor.write(PRESENT.set, Present(activity, guess.start, "Kitchen", 0.99))
    text = visitor.open("/").text
    assert "Right now Near the medicine" in text
    assert "16:55 Near the medicine Kitchen A guess" in text
    assert not re.search("take medicine|evening meds", text, re.IGNORECASE)


def test_a_gap_is_hatched_and_explained(visitor):
    visitor.write(add_gap, Gap(GapCause.DAEMON, at("2024-10-29 06:00"), at("2024-10-29 09:00")))
    page = visitor.open("/")
    assert "From 06:00 to 09:00, homeadl was not running." in page.text
    assert {"class": "unheard", "x": "25.0%", "width": "12.5%", "height": "100%"} in page.all(
        "rect"
    )


def test_an_outage_is_no_long_nap_unless_a_person_or_late_events_fill_it(visitor):
    start, end = at("2024-10-20 12:00"), at("2024-10-20 16:00")
    visitor.write(replace_episodes, start - HOUR, end, [Episode("Nap", start - HOUR, end)])
    visitor.write(add_gap, Gap(GapCause.DAEMON, start, end))
    visitor.write(add_correction, Span("Piano", end - HOUR, end), NOW)
    text = visitor.open("/?day=2024-10-20").text
    for line in ("11:00 Nap 1 h", "12:00 Not known 3 h", "15:00 Piano Answered 1 h"):
        assert line in text
    import_events(visitor.store, [Event(start + HOUR, Sensor("Sofa"), "ON")], ZONE)
    assert "11:00 Nap 4 h" in visitor.open("/?day=2024-10-20").text


def test_deafness_and_failing_threads_show_on_every_page(visitor):
    visitor.write(add_gap, Gap(GapCause.SOURCE, NOW - HOUR, None, "Home Assistant"))
    visitor.health["writer"] = False
    for address in PAGES:
        text = visitor.open(address).text
        assert "Nothing from Home Assistant since 16:00" in text
        assert "Part of homeadl is not working" in text


def test_trouble_stays_until_it_is_dismissed(visitor):
    visitor.write(report_trouble, NOW, "The backup took over.")
    page = visitor.open("/history")
    visitor.write(report_trouble, NOW + 1, "The model was set aside.")
    assert "The backup took over." in page.text
    text = visitor.press(page, "Dismiss").text
    assert "The backup took over." not in text
    assert "The model was set aside." in text


def test_brief_episodes_fold_but_none_is_lost(visitor):
    start = at("2024-10-28 13:00")
    names = ["Work", "Relax"] * 150 + ["Medicine"]
    brief = [
        Episode(n, start + i * MINUTE // 2, start + (i + 1) * MINUTE // 2)
        for i, n in enumerate(names)
    ]
    visitor.write(replace_episodes, start, brief[-1].end, brief)
    page = visitor.open("/?day=2024-10-28")
    assert re.search(r"30[012] brief episodes", page.text)
    assert {f"at-{e.start}" for e in brief} <= {own.get("id") for own in page.all("li")}


def test_a_time_without_episodes_can_be_labelled(visitor):
    start, end = at("2024-10-28 13:00"), at("2024-10-28 15:00")
    visitor.write(replace_episodes, start, end, [])
    assert "13:00 Not known 2 h" in visitor.open("/?day=2024-10-28").text
    visitor.press(f"/correct?start={start}&end={end}", "Relaxing")
    assert list(visitor.read(read_corrections).values()) == [Span("Relax", start, end)]


def test_five_answers_end_the_days_questions(visitor):
    page = visitor.open("/?day=2024-10-28")
    for left in range(5, 0, -1):
        assert f"{left} quick question" in page.text
        page = visitor.press(page, "Yes")
    assert "No questions" in page.text
    assert len({span.start for span in visitor.read(read_corrections).values()}) == 5


def test_no_quick_answer_is_a_vague_one(visitor):
    start = at("2024-10-28 13:00")
    names = ["Other_Activity", "Relax", "Read", "Watch_TV"]
    afternoon = [
        Episode(name, start + i * HOUR, start + (i + 1) * HOUR, "Attic", float(name != "Read"))
        for i, name in enumerate(names)
    ]
    visitor.write(replace_episodes, start, afternoon[-1].end, afternoon)
    text = visitor.open("/?day=2024-10-28").text
    assert "Was this “Read”? 15:00 to 16:00 · Attic Yes Watch TV Something else…" in text


def test_sensor_events_come_on_request(visitor):
    assert "by room" not in visitor.open("/").text
    assert "Sensor events, by room Bathroom" in visitor.open("/?events=1").text


def test_paging_through_a_days_events_shows_each_once(visitor):
    same = [Event(at("2024-10-28 09:00"), Sensor("Burst"), "ON", repeat=n) for n in range(250)]
    import_events(visitor.store, same, ZONE)
    address, rows = "/events?day=2024-10-28", 0
    while address:
        page = visitor.open(address)
        rows += len(page.all("tr")) - 1
        address = "Later events" in page.text and page.all("a")[-1]["href"]
    assert rows == visitor.read(count_events, at("2024-10-28"), at("2024-10-29"))


@pytest.mark.parametrize(
    "address",
    [
        *("/?day=soon", "/?day=0001-01-01", "/history?until=9999-12-31", "/medication/day"),
        *("/correct", f"/correct?start={10**30}", "/correct?start=9&end=3", "/events?start=-1"),
        *("/sensors/one?sensor=nobody", "/schedule?dose=never", "/model/run?run=x"),
    ],
)
def test_a_senseless_address_gets_a_sentence(visitor, address):
    page = visitor.open(address)
    assert page.status == 400
    assert "That did not work" in page.text


def test_names_stay_text(visitor):
    name = "<img/src=x>\"'{{7*7}}&amp;"
    import_events(visitor.store, [Event(at("2024-10-29 00:00"), Sensor(name, name), "ON")], ZONE)
    visitor.write(add_correction, Span(name, NOW - HOUR, NOW - SECOND), NOW)
    visitor.write(PRESENT.set, Present(name, NOW - SECOND, name, 1.0))
    visitor.write(add_gap, Gap(GapCause.SOURCE, NOW - HOUR, None, name))
    visitor.press("/schedule", "Save", {"name": "a<img>", "opens": "12:00", "closes": "13:00"})
    sensor = next(a["href"] for a in visitor.open("/sensors").all("a") if "img" in a["href"])
    for address in (*PAGES, "/?events=1", sensor, f"/correct?start={NOW - HOUR}"):
        page = visitor.open(address)
        assert (page.status, page.all("img")) == (200, [])
        assert name in page.text


def test_last_nights_correction_cuts_this_mornings_sleep(visitor):
    asleep = Episode("Sleep", at("2024-10-28 22:00"), at("2024-10-29 06:00"))
    visitor.write(replace_episodes, asleep.start, asleep.end, [asleep])
    visitor.write(add_correction, Span("Read", at("2024-10-28 23:00"), at("2024-10-28 23:30")), NOW)
    assert "23:30 Sleep" in visitor.open("/").text
