"""The shipped blueprint, real entities and the daemon, through every restart."""

from datetime import datetime

import pytest

from homeadl.events import GapCause, Span
from homeadl.events.activities import AWAY, spoken
from homeadl.events.times import MINUTE, wall_clock
from homeadl.home.schedule import set_windows
from homeadl.medication import Window, parse_clock
from homeadl.store import Store
from homeadl.store.corrections import add_correction, read_corrections
from homeadl.store.events import read_events
from homeadl.store.facts import ZONE
from homeadl.store.gaps import read_gaps
from homeadl.store.runs import read_runs
from homeadl.store.sensors import Registry
from tests.rig import homeadl, wait_until

pytestmark = pytest.mark.home_assistant

KITCHEN, BATH, DOOR = "binary_sensor.pir_1", "binary_sensor.pir_2", "binary_sensor.contact_1"
KETTLE, CHAIR = "sensor.kettle_power", "input_boolean.chair"
ACTIVITY, SELECT = "sensor.homeadl_activity", "select.homeadl_correct_activity"
FORWARDER = "automation.homeadl_forward_sensors"


@pytest.fixture(scope="module")
def ha(home_assistant):
    ha = home_assistant
    ha.add_sensor(KITCHEN, "Küche", "off", device_class="occupancy")
    ha.add_sensor(BATH, "Salle de bain", "off", device_class="motion")
    ha.add_sensor(DOOR, "Küche", "on", device_class="door")
    ha.add_sensor(KETTLE, "Küche", "0", device_class="power", unit_of_measurement="W")
    ha.add_sensor("binary_sensor.unlabelled", "Garage", "off", labels=(), device_class="motion")
    # Unlike the others, this one goes on changing while the broker is away.
    ha.ask("input_boolean/create", name="chair")
    ha.ask("config/entity_registry/update", entity_id=CHAIR, labels=["homeadl"])
    ha.use_blueprint("forward_sensors.yaml")
    return ha


class Home:
    """Changes entities, and keeps the list of the events that homeadl should have."""

    def __init__(self, ha, folder):
        self.ha, self.folder, self.expected, self.chosen = ha, folder, [], []

    def read(self, query):
        with Store(self.folder) as store, store.reading() as db:
            return query(db)

    def events(self):
        return self.read(lambda db: [(e.sensor.name, e.value) for e in read_events(db)])

    def pass_by(self, sensor):
        for state in ("on", "off"):
            self.ha.set(sensor, state)
            self.expected.append((sensor, state.upper()))

    def sit(self, times=1):
        for state in ("on", "off") * times:
            self.ha.call(f"input_boolean.turn_{state}", entity_id=CHAIR)
            self.expected.append((CHAIR, state.upper()))

    def check(self):
        """Every sensor is heard again, and the events are exactly those that happened."""
        for sensor in (KITCHEN, BATH):
            self.ha.wait_for(sensor, "off", 60)
        self.ha.wait_for("binary_sensor.homeadl_running", "on", 60)
        wait_until(lambda: self.ha.state(ACTIVITY) != "unavailable", what="the activity")
        wait_until(lambda: all(gap.end for gap in self.read(read_gaps)), what="gaps to close")
        self.pass_by(KITCHEN)
        wait_until(lambda: len(self.events()) >= len(self.expected), what="the events")
        assert self.events() == self.expected

    def correct(self):
        """Choose an activity that is not showing and was not chosen before, whatever the model."""
        select = self.ha.entity(SELECT)
        taken = {select["state"], spoken(AWAY), *self.chosen}
        option = min(set(select["attributes"]["options"]) - taken)
        self.chosen.append(option)
        self.ha.call("select.select_option", entity_id=SELECT, option=option)
        self.ha.wait_for(ACTIVITY, option)
        self.ha.wait_for(SELECT, option)


def test_from_nothing_to_a_working_device_and_through_every_restart(ha, daemon, record_property):
    process = daemon("--timezone", "")
    home = Home(ha, process.data_dir)
    ha.wait_for(ACTIVITY, "unknown")
    wait_until(lambda: len(home.read(Registry).by_id) == 5, what="the snapshot")
    sensors = {name: known.sensor for name, known in home.read(Registry).by_name.items()}
    assert (sensors[BATH].room, sensors[BATH].room_kind) == ("Salle_de_bain", "bathroom")
    assert (sensors[DOOR].kind, sensors[KETTLE].kind) == ("door", "appliance")
    assert home.read(ZONE.get) == "Europe/Berlin"
    assert home.events() == []

    ha.set(BATH, "on")
    wait_until(lambda: ha.state(ACTIVITY) != "unknown", what="the activity to follow")
    moved, followed = (
        datetime.fromisoformat(ha.entity(name)["last_changed"]) for name in (BATH, ACTIVITY)
    )
    record_property("seconds_to_follow", (followed - moved).total_seconds())
    assert 0 < (followed - moved).total_seconds() < 1
    assert ha.entity(ACTIVITY)["attributes"]["room"] == "Salle de bain"
    assert ha.state("sensor.homeadl_room") == "Salle de bain"
    ha.set(BATH, "off")
    ha.set("binary_sensor.unlabelled", "on")
    home.expected += [(BATH, "ON"), (BATH, "OFF")]
    home.sit(times=25)
    home.check()

    home.correct()
    assert [spoken(span.activity) for span in home.read(read_corrections).values()] == home.chosen

    ha.stop()
    ha.start()
    home.check()
    home.correct()

    ha.broker.stop()
    ha.wait_for(KITCHEN, "unavailable")
    home.sit()
    ha.broker.start()
    home.check()
    home.correct()

    process.kill()
    ha.wait_for(ACTIVITY, "unavailable")
    home.pass_by(BATH)
    ha.set(DOOR, "off")
    home.expected.append((DOOR, "CLOSE"))
    process.start()
    home.check()
    home.correct()
    assert {gap.cause for gap in home.read(read_gaps)} == set(GapCause)

    for program in (process, ha, ha.broker):  # all three, and the broker is back last
        program.stop()
    process.start(wait=False)
    ha.start()
    wait_until(lambda: ha.entity(FORWARDER)["attributes"].get("current"), what="a queued snapshot")
    home.sit()
    ha.broker.start()
    home.check()
    home.correct()

    ha.ask("config/entity_registry/update", entity_id=BATH, new_entity_id="binary_sensor.shower")
    ha.wait_for("binary_sensor.shower", "off")
    ha.ask("config/entity_registry/update", entity_id="binary_sensor.shower", new_entity_id=BATH)
    home.check()
    assert home.read(Registry).by_name["binary_sensor.shower"].sensor.name == BATH

    ha.call("button.press", entity_id="button.homeadl_retrain")
    wait_until(lambda: any(run.night is None for run in home.read(read_runs)), what="a run")
    episode = {"activity": "Eat", "start": "a", "end": "b", "room": "Küche"}
    ha.publish("homeadl/episode", episode)
    wait_until(lambda: ha.entity("event.homeadl_episode")["attributes"].get("room") == "Küche")

    ha.wait_for_recorder()
    recorder = ha.folder / "home-assistant_v2.db"
    for source in ([recorder], [ha.url, "--token", ha.token]):
        again = homeadl("import", *source, "--data-dir", process.data_dir)
        assert f"Added 0 events; {len(home.expected)} were there already" in again.stdout
    home.folder = process.data_dir.with_name("newcomer")
    homeadl("import", ha.url, "--token", ha.token, "--data-dir", home.folder)
    assert home.events() == home.expected
    assert home.read(Registry).by_name[KITCHEN].sensor == sensors[KITCHEN]
    assert home.read(ZONE.get) == "Europe/Berlin"

    assert ha.complaints() == []
    assert "refused a message" not in process.log


def test_a_second_home_on_the_broker_hears_only_its_own_label(ha, daemon, tmp_path):
    ha.ask("config/label_registry/create", name="gran")
    ha.add_sensor("binary_sensor.gran_pir", "Keuken", "off", labels=(), device_class="motion")
    device = ha.ask("config/entity_registry/get", entity_id="binary_sensor.gran_pir")["device_id"]
    ha.ask("config/device_registry/update", device_id=device, labels=["gran"])
    ha.use_blueprint("forward_sensors.yaml", label="gran", prefix="homes/gran")
    process = daemon(data_dir=tmp_path / "gran", env={"HOMEADL_PREFIX": "homes/gran"})
    home = Home(ha, process.data_dir)
    ha.wait_for("sensor.homeadl_homes_gran_activity", "unknown")
    own = "binary_sensor.homeadl_homes_gran_asleep"
    ha.ask("config/entity_registry/update", entity_id=own, labels=["gran"])

    ha.set(KITCHEN, "on")
    ha.set(KITCHEN, "off")
    home.pass_by("binary_sensor.gran_pir")

    wait_until(lambda: home.events() == home.expected, what="the events")
    ha.wait_for("sensor.homeadl_homes_gran_room", "Keuken")
    assert list(home.read(Registry).by_name) == ["binary_sensor.gran_pir"]
    assert ha.complaints() == []


def test_a_plug_a_lamp_and_a_bed(ha, daemon, tmp_path):
    plug, lamp, bed = "sensor.washer_power", "light.lamp", "binary_sensor.cama"
    ha.ask("config/label_registry/create", name="kinds")
    kilowatts = {"device_class": "power", "unit_of_measurement": "kW"}
    ha.add_sensor(plug, "Cocina", "0.0035", ["kinds"], **kilowatts)
    ha.add_sensor(lamp, "Salón", "off", ["kinds"], command_topic="unused")
    ha.add_sensor(bed, "Dormitorio", "off", ["kinds"], device_class="occupancy")
    ha.use_blueprint("forward_sensors.yaml", label="kinds", prefix="kinds")
    process = daemon(data_dir=tmp_path / "kinds", env={"HOMEADL_PREFIX": "kinds"})
    home = Home(ha, process.data_dir)
    wait_until(lambda: len(home.read(Registry).by_id) == 3, what="the snapshot")

    for entity, state in ((plug, "0.004"), (lamp, "on"), (plug, "1.9"), (bed, "on")):
        ha.set(entity, state)

    wait_until(lambda: len(home.events()) >= 3, what="the events")
    assert home.events() == [(lamp, "ON"), (plug, "ON"), (bed, "ON")]
    kinds = [known.sensor.kind for known in home.read(Registry).by_id.values()]
    assert kinds == ["bed", "light", "appliance"]


def test_statestream_gives_the_same_events(ha, daemon, tmp_path):
    settings = {"HOMEADL_PREFIX": "streamed", "HOMEADL_STATESTREAM_TOPIC": "statestream"}
    ha.stop()  # it loads statestream only if MQTT is set up when it starts
    ha.start()
    ha.wait_for(KITCHEN, "off")
    process = daemon("--source", "statestream", data_dir=tmp_path / "streamed", env=settings)
    home = Home(ha, process.data_dir)
    wait_until(lambda: KITCHEN in home.read(Registry).by_name, what="the retained states")

    home.pass_by(KITCHEN)
    home.pass_by(BATH)
    ha.broker.stop()
    ha.wait_for("binary_sensor.homeadl_streamed_running", "unavailable")
    ha.broker.start()
    ha.wait_for("binary_sensor.homeadl_streamed_running", "on", 60)
    ha.wait_for(KITCHEN, "off")
    home.pass_by(KITCHEN)

    wait_until(lambda: len(home.events()) >= len(home.expected), what="the events")
    assert home.events() == home.expected
    assert not [name for name in home.read(Registry).by_name if "homeadl" in name]


def test_a_new_activity_and_a_removed_entity_are_taken_without_complaint(ha, daemon, tmp_path):
    process = daemon(data_dir=tmp_path / "changing", env={"HOMEADL_PREFIX": "changing"})
    ha.wait_for("sensor.homeadl_changing_activity", "unknown")
    before = ha.complaints()

    with Store(process.data_dir) as store, store.writing() as db:
        now = wall_clock()
        add_correction(db, Span("Play_Piano", now - MINUTE, now + MINUTE), now)
        set_windows(db, [Window("noon", parse_clock("11:00"), parse_clock("13:00"))], now)
    ha.wait_for("select.homeadl_changing_correct_activity", "Play piano")
    ha.wait_for("sensor.homeadl_changing_activity", "Play piano")
    wait_until(lambda: ha.state("sensor.homeadl_changing_dose_noon"), what="the dose's entity")
    with Store(process.data_dir) as store, store.writing() as db:
        set_windows(db, [], wall_clock())

    ha.wait_for("sensor.homeadl_changing_dose_noon", None)
    process.stop()
    process.start()
    ha.wait_for("binary_sensor.homeadl_changing_running", "on")
    assert ha.complaints() == before
