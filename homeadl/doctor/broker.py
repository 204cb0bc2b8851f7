"""Checks made on the broker: is it there, and who answers through it?"""

from collections.abc import Iterator

from paho.mqtt.client import Client

from homeadl.doctor.findings import Finding, Grade
from homeadl.errors import HomeadlError
from homeadl.mqtt import Survey, connected
from homeadl.settings import Settings
from homeadl.sources.home_assistant.blueprint import read_forwarded
from homeadl.sources.home_assistant.entities import DOMAINS, sensor_of
from homeadl.sources.home_assistant.zigbee2mqtt import is_online

PATIENCE_S = 3.0


def _survey(settings: Settings, client: Client) -> Survey:
    """Ask every question at once."""
    topics = [
        f"{settings.prefix}/home_assistant/sensors",
        f"{settings.zigbee2mqtt_topic}/bridge/state",
    ]
    if "statestream" in settings.sources:
        topics += (f"{settings.statestream_topic}/{domain}/+/+" for domain in DOMAINS)
    survey = Survey(client, settings.prefix, PATIENCE_S, topics)
    client.publish(survey.own("home_assistant/get"))
    return survey


def check_broker(settings: Settings, *, expects_blueprint: bool) -> Iterator[Finding]:
    """``expects_blueprint``: the home has had sensors from it, or has none at all."""
    try:
        with connected(settings) as client:
            survey = _survey(settings, client)
            host, port = settings.broker_address
            user = settings.broker_user or settings.broker_url.username
            login = f"as {user}" if user else "without a login"
            yield Finding(Grade.OK, "Broker", f"connected to {host}:{port} {login}")
            if survey.wait_for("ping") is None:
                text = f"a test message did not come back; allow this user {settings.prefix}/#"
                yield Finding(Grade.PROBLEM, "Broker", text)
                return
            yield _daemon(survey)
            yield from _blueprint(survey, settings, expected=expects_blueprint)
            yield from _other_inputs(dict(survey.heard), settings)
    except HomeadlError as error:
        yield Finding(Grade.PROBLEM, "Broker", str(error))


def _daemon(survey: Survey) -> Finding:
    if survey.daemon_answers():
        return Finding(Grade.OK, "Daemon", "running, and storing what it hears")
    if survey.says_online:
        return Finding(Grade.PROBLEM, "Daemon", "online, but it does not answer; read its log")
    text = "not on this broker under this prefix; start it with 'homeadl run', or read its log"
    return Finding(Grade.PROBLEM, "Daemon", text)


def _blueprint(survey: Survey, settings: Settings, *, expected: bool) -> Iterator[Finding]:
    subject = "Blueprint"
    if not expected and survey.own("home_assistant/sensors") not in survey.heard:
        return
    if (payload := survey.wait_for("home_assistant/sensors")) is None:
        yield Finding(
            Grade.WARNING,
            subject,
            "no answer; check that Home Assistant uses this broker, and has an automation from "
            f"deploy/blueprints/forward_sensors.yaml with the prefix {settings.prefix}",
        )
        return
    said = read_forwarded(payload)
    usable = sum(sensor_of(state.entity) is not None for state in said.states)
    if usable:
        yield Finding(Grade.OK, subject, f"answers; sensors forwarded: {usable}")
    else:
        yield Finding(Grade.PROBLEM, subject, "forwards no sensor; give some the blueprint's label")
    for state in said.states:
        if state.chosen and not sensor_of(state.entity):
            text = "is neither on/off nor power, and is left out; label a threshold helper instead"
            yield Finding(Grade.WARNING, subject, f"{state.entity_id} {text}")
    if settings.timezone and said.zone != settings.timezone:
        text = f"Home Assistant is in {said.zone}, not {settings.timezone}; remove the setting"
        yield Finding(Grade.WARNING, "Time zone", f"{text} timezone to follow it")


def _other_inputs(heard: dict[str, bytes], settings: Settings) -> Iterator[Finding]:
    if "zigbee2mqtt" in settings.sources:
        base = settings.zigbee2mqtt_topic
        if (state := heard.get(f"{base}/bridge/state")) is None:
            text = f"nothing under {base}/; set zigbee2mqtt_topic to its base_topic"
            yield Finding(Grade.PROBLEM, "Zigbee2MQTT", text)
        elif is_online(state):
            yield Finding(Grade.OK, "Zigbee2MQTT", "online")
        else:
            yield Finding(Grade.PROBLEM, "Zigbee2MQTT", "offline; start it, or read its log")
    if "statestream" in settings.sources:
        base = settings.statestream_topic
        leaves = {topic.rpartition("/")[2] for topic in heard if topic.startswith(f"{base}/")}
        if "state" not in leaves:
            text = f"no states under {base}/; set statestream_topic to its base_topic"
            yield Finding(Grade.PROBLEM, "Statestream", text)
        elif {"last_changed", "friendly_name"} <= leaves:
            yield Finding(Grade.OK, "Statestream", "sends states, times and attributes")
        else:
            text = "times or kinds are guessed; turn on publish_timestamps and publish_attributes"
            yield Finding(Grade.WARNING, "Statestream", text)
