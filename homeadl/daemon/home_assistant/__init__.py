"""The daemon beside Home Assistant: three inputs, and one device of entities."""

from homeadl.daemon.home_assistant.blueprint import BlueprintInput
from homeadl.daemon.home_assistant.correcting import CorrectingSelect
from homeadl.daemon.home_assistant.device import Device
from homeadl.daemon.home_assistant.hearing import Hearing
from homeadl.daemon.home_assistant.statestream import StatestreamInput
from homeadl.daemon.home_assistant.zigbee2mqtt import Zigbee2MqttInput
from homeadl.daemon.turn import Part, Turn
from homeadl.sources.home_assistant.levels import Source

__all__ = ["Device", "input_parts"]


def input_parts(turn: Turn) -> list[Part]:
    """The parts that hear sensors and corrections, which must act before the intake."""
    hearing = Hearing(turn)
    inputs: list[Part] = [BlueprintInput(turn, hearing)]
    if Source.STATESTREAM in turn.settings.sources:
        inputs.append(StatestreamInput(turn, hearing))
    if Source.ZIGBEE2MQTT in turn.settings.sources:
        inputs.append(Zigbee2MqttInput(turn, hearing))
    return [*inputs, hearing, CorrectingSelect(turn)]
