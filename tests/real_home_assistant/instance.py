"""A real Home Assistant, driven through its REST and WebSocket interfaces."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener
from uuid import uuid4

from paho.mqtt import publish
from websockets.sync.client import connect

from tests.rig import wait_until

HERE = Path(__file__).parent
DEPLOY = HERE.parents[1] / "deploy"
PORT = 8123
LOGIN = {"username": "tester", "password": "only-on-loopback"}
SLOW = re.compile(r"took [\d.]+ seconds|is taking over \d+ seconds")

CONFIGURATION = """
homeassistant:
  name: Home
  time_zone: Europe/Berlin
  latitude: 0
  longitude: 0
  elevation: 0
  unit_system: metric
  country: DE
logger:
  default: warning
  logs: {homeassistant.core: info}
recorder: {commit_interval: 1}
history:
automation: !include automations.yaml
mqtt_statestream:
  base_topic: statestream
  publish_attributes: true
  publish_timestamps: true
  include: {domains: [binary_sensor, sensor, light, input_boolean]}
"""


class HomeAssistant:
    """One fresh installation, with the shipped blueprints in it as ``homeadl/<file>``."""

    url = f"http://127.0.0.1:{PORT}"

    def __init__(self, folder, python, broker):
        self.folder, self.broker, self.token = folder / "config", broker, ""
        storage = self.folder / ".storage"
        storage.mkdir(parents=True)
        shutil.copytree(DEPLOY / "blueprints", self.folder / "blueprints/automation/homeadl")
        (self.folder / "configuration.yaml").write_text(CONFIGURATION)
        (self.folder / "automations.yaml").write_text("[]")
        done = {"done": ["user", "core_config", "analytics", "integration"]}
        (storage / "onboarding").write_text(
            json.dumps({"version": 4, "key": "onboarding", "data": done})
        )
        add_user = ["--script", "auth", "-c", self.folder, "add", *LOGIN.values()]
        subprocess.run([python, HERE / "launch.py", *add_user], check=True, capture_output=True)
        options = ["-c", self.folder, "--skip-pip", "--log-no-color"]
        self._command = [python, "-P", HERE / "launch.py", *options]
        self._output, self._process = folder / "home-assistant.log", None
        self._output.touch()

    @property
    def log(self):
        """Of every run so far."""
        return self._output.read_text()

    def start(self):
        seen = len(self.log)
        with self._output.open("a") as output:
            self._process = subprocess.Popen(self._command, stdout=output, stderr=output)
        wait_until(lambda: "Starting Home" in self.log[seen:] or self._process.poll(), 120)
        assert self._process.poll() is None, self.log[seen:]

    def stop(self):
        if self._process:
            self._process.terminate()
            try:
                self._process.wait(60)
            finally:
                self._process.kill()

    def publish(self, topic, payload, retain=False):
        text = payload if isinstance(payload, str) else json.dumps(payload)
        publish.single(topic, text, 1, retain, "127.0.0.1", self.broker.port)

    def set_up(self):
        """Log in, and add the MQTT integration."""
        client = {"client_id": f"{self.url}/"}
        begin = {**client, "handler": ["homeassistant", None], "redirect_uri": f"{self.url}/"}
        flow = self.rest("/auth/login_flow", begin)["flow_id"]
        code = self.rest(f"/auth/login_flow/{flow}", client | LOGIN)["result"]
        form = urlencode({**client, "grant_type": "authorization_code", "code": code})
        self.token = self.rest("/auth/token", form.encode())["access_token"]
        self.token = self.ask("auth/long_lived_access_token", client_name="tests", lifespan=1)
        flow = self.rest("/api/config/config_entries/flow", {"handler": "mqtt"})["flow_id"]
        plain = {"set_client_cert": False, "set_ca_cert": "off", "transport": "tcp"}
        broker = {"broker": "127.0.0.1", "port": self.broker.port, "other_settings": plain}
        self.rest(f"/api/config/config_entries/flow/{flow}", broker)
        self.ask("config/label_registry/create", name="homeadl")

    def rest(self, path, body=None):
        """GET, or POST ``body``: bytes as a form, anything else as JSON."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        if body is not None and not isinstance(body, bytes):
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        request = Request(self.url + path, body, headers)
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=30) as reply:
                return json.load(reply)
        except HTTPError as error:
            error.add_note(error.read().decode())
            raise

    def ask(self, command, **fields):
        """The result of one WebSocket command."""
        with connect(f"ws://127.0.0.1:{PORT}/api/websocket", proxy=None, max_size=None) as socket:
            socket.recv()
            socket.send(json.dumps({"type": "auth", "access_token": self.token}))
            socket.recv()
            socket.send(json.dumps({"id": 1, "type": command, **fields}))
            reply = json.loads(socket.recv())
        assert reply["success"], reply
        return reply["result"]

    def entity(self, entity_id):
        """An entity's state object, or an empty one if there is no such entity."""
        try:
            return self.rest(f"/api/states/{entity_id}")
        except HTTPError as error:
            if error.code != 404:
                raise
            return {"state": None, "attributes": {}}

    def state(self, entity_id):
        return self.entity(entity_id)["state"]

    def wait_for(self, entity_id, state, seconds=30):
        wait_until(lambda: self.state(entity_id) == state, seconds, f"{entity_id} to be {state}")

    def wait_for_recorder(self):
        """Until every state so far is in the history, since they are written in order."""
        marker = f"sensor.marker_{uuid4().hex}"
        self.rest(f"/api/states/{marker}", {"state": "set"})
        path = f"/api/history/period?filter_entity_id={marker}"
        wait_until(lambda: self.rest(path), what="the recorder")

    def call(self, action, **data):
        self.rest(f"/api/services/{action.replace('.', '/')}", data)

    def automate(self, automation):
        """Save an automation as the editor does, and wait until it is on."""
        key = uuid4().hex
        self.rest(f"/api/config/automation/config/{key}", automation)
        wait_until(
            lambda: any(
                entity["attributes"].get("id") == key and entity["state"] == "on"
                for entity in self.rest("/api/states")
            ),
            what=f"the automation {automation}",
        )

    def use_blueprint(self, file, **inputs):
        blueprint = {"path": f"homeadl/{file}", "input": inputs}
        self.automate({"alias": f"homeadl {Path(file).stem}", "use_blueprint": blueprint})

    def add_sensor(self, entity_id, area, state, labels=("homeadl",), **config):
        """An MQTT device in an area, as Zigbee2MQTT would add one. ``set`` changes it."""
        domain, name = entity_id.split(".")
        config |= {
            "name": None,
            "unique_id": name,
            "default_entity_id": entity_id,
            "state_topic": f"devices/{name}",
            "device": {"identifiers": name, "name": name, "suggested_area": area},
        }
        self.publish(f"homeassistant/{domain}/{name}/config", config, retain=True)
        self.set(entity_id, state)
        self.ask("config/entity_registry/update", entity_id=entity_id, labels=list(labels))

    def set(self, entity_id, state):
        """Have a device report a state, and wait until Home Assistant shows it."""
        self.publish(f"devices/{entity_id.split('.')[1]}", state.upper(), retain=True)
        self.wait_for(entity_id, state)

    def complaints(self):
        """The warnings and errors in the log that speak of homeadl, and not of a busy machine."""
        without_paths = re.sub(r"/\S+\.py\b", "", self.log)
        entries = re.split(r"\n(?=\d{4}-\d\d-\d\d )", without_paths)
        serious = [entry for entry in entries if re.search(" (WARNING|ERROR|CRITICAL) ", entry)]
        return [entry for entry in serious if "homeadl" in entry and not SLOW.search(entry)]
