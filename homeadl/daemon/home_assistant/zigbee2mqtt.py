"""The input straight from Zigbee2MQTT."""

from homeadl.daemon.home_assistant.hearing import Hearing
from homeadl.daemon.home_assistant.status import is_birth, status_topic
from homeadl.daemon.turn import Message, Part, Turn
from homeadl.sources.home_assistant.levels import Source
from homeadl.sources.home_assistant.zigbee2mqtt import Device, Zigbee2Mqtt, is_online
from homeadl.store.facts import Fact

_DEVICES = Fact[dict[str, Device]]("zigbee_devices", dict[str, Device], {})


class Zigbee2MqttInput(Part):
    """Sorts the messages under the bridge's base topic; a device's name may hold slashes."""

    def __init__(self, turn: Turn, hearing: Hearing) -> None:
        self._base = f"{turn.settings.zigbee2mqtt_topic}/"
        self.topics = (status_topic(turn), f"{self._base}#")
        self._bridge = Zigbee2Mqtt(dict(_DEVICES.get(turn.db)))
        self._hearing = hearing

    def receive(self, turn: Turn, message: Message) -> None:
        bridge, hearing, received = self._bridge, self._hearing, message.received
        name = message.topic.removeprefix(self._base)
        steps = name.split("/")
        if message.topic == self.topics[0]:
            if is_birth(message) and not message.retained:
                bridge.started(received, bridge=False)
        elif not message.payload or {"set", "get"} & set(steps[1:]):
            return
        elif name == "bridge/state":
            self._follow_bridge(turn, message)
        elif name == "bridge/devices":
            hearing.rename(turn, bridge.list_devices(message.payload))
            _DEVICES.set(turn.db, bridge.devices)
        elif steps[-1] == "availability":
            lost = bridge.availability("/".join(steps[:-1]), message.payload)
            hearing.lose(turn, Source.ZIGBEE2MQTT, lost, received)
        elif steps[0] != "bridge":
            readings = bridge.state(name, message.payload, received, retained=message.retained)
            hearing.take(turn, Source.ZIGBEE2MQTT, readings, received, message.qos)
            if readings and not message.retained:
                hearing.resume(turn, Source.ZIGBEE2MQTT, received)

    def advance(self, turn: Turn) -> None:
        if not turn.connected:
            self._bridge.forget_messages()

    def _follow_bridge(self, turn: Turn, message: Message) -> None:
        if not is_online(message.payload):
            self._hearing.interrupt(turn, Source.ZIGBEE2MQTT, message.received)
            return
        self._hearing.resume(turn, Source.ZIGBEE2MQTT, message.received)
        if not message.retained:
            self._bridge.started(message.received, bridge=True)
