"""Bytes to events: CASAS logs, Home Assistant and Zigbee2MQTT."""
