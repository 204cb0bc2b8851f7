"""Run by Home Assistant's own Python: starts it without the integrations that go online."""

import sys

OFFLINE = {
    *("frontend", "logger", "network", "labs", "automation", "script", "person", "zone"),
    *("input_boolean", "input_select", "input_number", "sensor", "binary_sensor"),
    *("motion", "door", "occupancy", "power"),
}

if __name__ == "__main__":
    from homeassistant import __main__, bootstrap
    from homeassistant.components.network import util

    bootstrap.DEFAULT_INTEGRATIONS.intersection_update(OFFLINE)
    bootstrap.DEFAULT_INTEGRATIONS_RECOVERY_MODE.intersection_update({"frontend"})
    util.async_get_source_ip = lambda _target: "127.0.0.1"  # it would look up a route outwards
    sys.exit(__main__.main())
