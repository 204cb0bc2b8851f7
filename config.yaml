# The Home Assistant add-on. The Supervisor builds the Dockerfile beside this file and gives it
# only this folder, so both stand at the root, with the source.
name: homeadl
slug: homeadl
version: 0.1.0
description: Activities of daily living and medication timing from your own sensors
arch: [aarch64, amd64]
init: false
backup: cold
timeout: 30

services: ["mqtt:want"]
homeassistant_api: true

ingress: true
ingress_port: 8235
panel_icon: mdi:home-heart

options:
  import_history: true
  sources: []
schema:
  import_history: bool
  sources: ["list(statestream|zigbee2mqtt)"]
  broker: str?
  broker_user: str?
  broker_password: password?
  prefix: str?
  statestream_topic: str?
  zigbee2mqtt_topic: str?
  discovery_topic: str?
  retrain_at: match(^\d?\d:\d\d$)?
  retention_days: int(7,)?
