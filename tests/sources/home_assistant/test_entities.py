import pytest

from homeadl.events.rooms import guess_room_kind
from homeadl.sources.home_assistant.entities import Entity, meaning, sensor_of


@pytest.mark.parametrize(
    ("entity", "kind"),
    [
        (Entity("binary_sensor.a", device_class="occupancy"), "motion"),
        (Entity("binary_sensor.bed_occupied", device_class="occupancy"), "bed"),
        (Entity("binary_sensor.bed_room", device_class="occupancy"), "motion"),
        (Entity("binary_sensor.under_bed", device_class="motion"), "motion"),
        (Entity("binary_sensor.bett_links", device_class=""), "bed"),
        (Entity("binary_sensor.haustur"), "door"),
        (Entity("binary_sensor.outdoor_pir"), "motion"),
        (Entity("binary_sensor.a", device_class="vibration"), "vibration"),
        (Entity("binary_sensor.status_door", device_class="door"), "door"),
        (Entity("light.bed"), "light"),
        (Entity("switch.toaster"), "appliance"),
        (Entity("media_player.tv"), "media"),
        (Entity("sensor.kettle_power"), "appliance"),
        (Entity("sensor.a", device_class="power"), "appliance"),
        (Entity("input_boolean.guests", device_class="", chosen=True), "motion"),
        (Entity("input_boolean.guests", device_class=""), None),
        (Entity("binary_sensor.workday", device_class=""), None),
        (Entity("binary_sensor.pir", device_class="battery"), None),
        (Entity("binary_sensor.pir_battery_low"), None),
        (Entity("binary_sensor.homeadl_gran_asleep"), None),
        (Entity("binary_sensor.sleeping", name="homeadl Asleep"), None),
        (Entity("switch.plug_child_lock"), None),
        (Entity("sensor.solar_power", device_class="power"), None),
        (Entity("sensor.kettle_power_factor"), None),
        (Entity("sensor.temperature", chosen=True), None),
        (Entity("person.gran", chosen=True), None),
    ],
    ids=lambda value: getattr(value, "entity_id", ""),
)
def test_what_an_entity_is(entity, kind):
    sensor = sensor_of(entity)
    assert (sensor and sensor.kind) == kind


def test_the_area_decides_the_room_and_the_name_helps_out():
    def place(name, area):
        sensor = sensor_of(Entity(f"binary_sensor.{name}", area=area))
        return sensor.room, sensor.room_kind

    assert place("kitchen_motion", "Wohnzimmer") == ("Wohnzimmer", "living")
    assert place("kitchen_motion", "Ground floor") == ("Ground_floor", "kitchen")
    assert place("kitchen_motion", "") == ("Kitchen", "kitchen")
    assert place("front_door", "Living room") == ("Living_room", "entrance")
    assert place("motion", "") == ("", "other")


@pytest.mark.parametrize(
    ("kind", "names"),
    {
        "bathroom": "En-suite, Gäste-WC, Duschbad, Salle d'eau, Baño, Servicio, Badkamer, WC2",
        "bedroom": "Master bed, Schlafzimmer, Chambre d'amis, Habitación, Cuarto, Slaapkamer",
        "kitchen": "Kitchen, Küche, Wohnkueche, Cuisine, Cocina, Keuken",
        "dining": "Dining room, Esszimmer, Salle à manger, Comedor, Eetkamer",
        "living": "Lounge, TV room, Wohnzimmer, Séjour, Cuarto de estar, Salón, Woonkamer",
        "office": "Study, Büro, Arbeitszimmer, Bureau, Despacho, Kantoor",
        "entrance": "Entrance hall, Haustür, Porte d'entrée, Recibidor, Voordeur",
        "hall": "Hallway, Stairs, Flur OG, Couloir, Pasillo, Overloop",
        "other": "Garage, Downstairs, Upstairs, Workshop, Keller, Cuarto de lavado, Zolder",
    }.items(),
)
def test_rooms_in_five_languages(kind, names):
    assert {name: guess_room_kind(name) for name in names.split(", ")} == dict.fromkeys(
        names.split(", "), kind
    )


@pytest.mark.parametrize("state", ["unavailable", "unknown", "", "nan", "inf", None])
def test_states_that_say_nothing(state):
    assert meaning(Entity("light.a"), state) is meaning(Entity("sensor.a"), state) is None
