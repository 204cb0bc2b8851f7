"""Which entities tell of a person, what kind of sensor each is, and what its states mean."""

import math
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from homeadl.events import RoomKind, Sensor, SensorKind
from homeadl.events.names import one_word, words
from homeadl.events.rooms import guess_room_kind

DOMAINS = ("binary_sensor", "input_boolean", "light", "switch", "fan", "media_player", "sensor")

_KIND_OF_DOMAIN = {
    "light": SensorKind.LIGHT,
    "switch": SensorKind.APPLIANCE,
    "fan": SensorKind.APPLIANCE,
    "media_player": SensorKind.MEDIA,
}
_KIND_OF_CLASS = {
    **dict.fromkeys(("motion", "occupancy", "presence"), SensorKind.MOTION),
    **dict.fromkeys(("door", "garage_door", "opening", "window"), SensorKind.DOOR),
    **dict.fromkeys(("vibration", "moving"), SensorKind.VIBRATION),
    **dict.fromkeys(("power", "plug", "running"), SensorKind.APPLIANCE),
}
_KIND_OF_NAME = {
    SensorKind.MOTION: re.compile(
        r"motion|occupan|presen[cz]|prasenz|\bpir\b|radar|beweg|belegung|mouvement|movimiento"
    ),
    SensorKind.VIBRATION: re.compile(r"vibra|erschutterung|trilling"),
    SensorKind.DOOR: re.compile(
        r"door\b|contact|kontakt|opening|window|tue?re?\b|fenster|\bporte\b|fenetre|puerta"
        r"|ventana|deur\b|raam\b|pill|cabinet|cupboard|drawer|fridge"
    ),
}
_BED = re.compile(r"\b(bed(?! room| side)|bett|lit|cama)\b|mattress|matratze|matelas|colchon")
_POWER = re.compile(r"\b(power|leistung|puissance|potencia|vermogen|watts?|consumption)$")
# What a device says of itself, its settings, and the meters of a whole house.
_NOT_A_PERSON = re.compile(
    r"batter|bateria|tamper|update|firmware|connect|online|problem|overheat|overload|charging"
    r"|\b(status|led|indicator|lock|restart|backlight|mode|detection|loudness|crossfade)\b"
    r"|permit join|do not disturb|smoke|leak|\b(solar|pv|grid|mains|inverter|phase|total)\b"
)
_ACTIVE = {
    **dict.fromkeys(("on", "playing", "buffering"), True),
    **dict.fromkeys(("off", "paused", "idle", "standby"), False),
}
_WATTS = {"kW": 1000.0, "mW": 0.001}
_MOST_WATTS = 1e6


class Entity(Struct, frozen=True, omit_defaults=True):
    """``device_class`` is None where the input cannot know it. ``chosen``: a person picked it."""

    entity_id: str
    name: str = ""
    area: str = ""
    device_class: str | None = None
    unit: str = ""
    chosen: bool = False

    @property
    def domain(self) -> str:
        return self.entity_id.partition(".")[0]


def described(entity_id: str, attributes: Mapping[str, object]) -> Entity:
    """An entity as all of its state's attributes describe it."""
    name, device_class, unit = (
        str(attributes.get(key) or "")
        for key in ("friendly_name", "device_class", "unit_of_measurement")
    )
    return Entity(entity_id, name, "", device_class, unit)


@lru_cache(maxsize=4096)
def sensor_of(entity: Entity) -> Sensor | None:
    """The sensor that an entity is, or None if it tells nothing of a person.

    >>> sensor = sensor_of(Entity("binary_sensor.pir_2", area="Salle de bain"))
    >>> sensor.room, sensor.room_kind.value, sensor.kind.value
    ('Salle_de_bain', 'bathroom', 'motion')
    >>> sensor_of(Entity("binary_sensor.pir_2_battery_low"))
    """
    names = (entity.entity_id.partition(".")[2], entity.name)
    kind = _kind_of(entity, *(" ".join(words(name)) for name in names))
    if kind is None:
        return None
    room_kind = guess_room_kind(entity.area, *names)
    if room_kind is RoomKind.OTHER and kind is SensorKind.BED:
        room_kind = RoomKind.BEDROOM
    room = entity.area.strip() or ("" if room_kind is RoomKind.OTHER else room_kind.title())
    if kind is SensorKind.DOOR and guess_room_kind(*names) is RoomKind.ENTRANCE:
        room_kind = RoomKind.ENTRANCE  # a front door leads out, whichever room it is in
    return Sensor(one_word(entity.entity_id), room and one_word(room), room_kind, kind)


def _kind_of(entity: Entity, identifier: str, name: str) -> SensorKind | None:
    domain, said = entity.domain, f"{identifier} {name}"
    classed = _KIND_OF_CLASS.get(entity.device_class or "") if domain == "binary_sensor" else None
    unwanted = "homeadl" in said or (not classed and _NOT_A_PERSON.search(said))
    if domain not in DOMAINS or (unwanted and not entity.chosen):
        return None
    if domain == "sensor":
        guessed = not entity.device_class and (_POWER.search(identifier) or entity.unit == "W")
        return SensorKind.APPLIANCE if guessed or entity.device_class == "power" else None
    if domain in _KIND_OF_DOMAIN:
        return _KIND_OF_DOMAIN[domain]
    if entity.device_class and not classed and not entity.chosen:
        return None
    named = next((kind for kind, pattern in _KIND_OF_NAME.items() if pattern.search(said)), None)
    if _BED.search(said) and classed is not SensorKind.DOOR and entity.device_class != "motion":
        return SensorKind.BED
    unknowable = entity.device_class is None and domain == "binary_sensor"
    return classed or named or (SensorKind.MOTION if entity.chosen or unknowable else None)


def meaning(entity: Entity, state: str | None) -> bool | float | None:
    """In use or not, or the watts of a power sensor; None if the sensor was not heard.

    >>> meaning(Entity("media_player.tv"), "paused"), meaning(Entity("sensor.a", unit="kW"), "1.5")
    (False, 1500.0)
    """
    if not entity.entity_id.startswith("sensor."):
        return _ACTIVE.get(state or "")
    try:
        watts = float(state or "") * _WATTS.get(entity.unit, 1.0)
    except ValueError:
        return None
    if 0.0 <= watts <= _MOST_WATTS:
        return watts
    return min(max(watts, 0.0), _MOST_WATTS) if math.isfinite(watts) else None


def slug(name: str) -> str:
    """A name as it stands in an entity id.

    >>> slug("Küche/Großer Schrank 2")
    'kuche_grosser_schrank_2'
    """
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "_".join(
        re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    )
