"""Sensors that report states: Home Assistant's entities, and Zigbee2MQTT's devices.

Each input turns its messages into readings, and ``levels`` decides which of those are events.
"""
