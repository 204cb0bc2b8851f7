"""The dose entities and the phone blueprint, on the wall clock."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from homeadl.events.times import MINUTE, SECOND, to_datetime, wall_clock
from homeadl.home.doses import recent_alerts
from homeadl.home.schedule import set_windows
from homeadl.medication import Window
from homeadl.store import Store
from tests.rig import wait_until

pytestmark = pytest.mark.home_assistant

DOSE, OVERDUE = "sensor.homeadl_dose_heart_pills", "binary_sensor.homeadl_medication_overdue"
ALERT = "event.homeadl_medication_alert"
# It is about noon there, so that no window reaches into tomorrow.
ZONE = ZoneInfo(f"Etc/GMT{datetime.now(UTC).hour - 12:+}")

# Stands in for a phone: it passes on what the blueprint asks the notify action to send.
PHONE = {
    "triggers": {
        "trigger": "event",
        "event_type": "call_service",
        "event_data": {"domain": "notify"},
    },
    "actions": {
        "action": "mqtt.publish",
        "data": {"topic": "phone", "payload": "{{ trigger.event.data.service_data | to_json }}"},
    },
    "mode": "queued",
}


def add_dose(store, name, closes_in, windows=()):
    now = wall_clock()
    faces = (to_datetime(now + closes_in + ago, ZONE).time() for ago in (-SECOND, 0))
    windows = [*windows, Window(name, *faces, pillboxes=("box",))]
    with store.writing() as db:
        set_windows(db, windows, now)
    return windows


def test_a_reminder_reaches_the_phone_and_its_button_confirms(home_assistant, listener, daemon):
    ha = home_assistant
    any_notifier = {"name": "any", "command_topic": "unused"}  # loads the notify actions
    ha.publish("homeassistant/notify/any/config", any_notifier, retain=True)
    ha.wait_for("notify.any", "unknown")
    ha.automate(PHONE)
    ha.use_blueprint("medication_alerts.yaml", notify_action="notify.persistent_notification")

    def told(words):
        return listener.wait_for("phone", lambda heard: words in heard.json["message"], 60).json

    with Store(daemon("--timezone", ZONE.key).data_dir) as store:
        add_dose(store, "Heart pills", 30 * MINUTE)
        ha.wait_for(DOSE, "upcoming")
        assert ha.state("sensor.homeadl_next_dose") != "unknown"
        assert (ha.state("sensor.homeadl_last_dose"), ha.state(OVERDUE)) == ("unknown", "off")

        windows = add_dose(store, "Heart pills", 2 * SECOND)
        reminder = told("Heart pills dose: Not confirmed, please check")
        ha.wait_for(OVERDUE, "on")
        wait_until(lambda: ha.entity(ALERT)["attributes"]["event_type"] == "not_confirmed")
        assert ha.entity(DOSE)["attributes"]["status"] == "unknown"  # no sensor was ever heard

        (button,) = reminder["data"]["actions"]
        ha.rest("/api/events/mobile_app_notification_action", {"action": "SOMEONE_ELSES"})
        ha.rest("/api/events/mobile_app_notification_action", {"action": button["action"]})
        ha.wait_for(DOSE, "late")
        ha.wait_for(OVERDUE, "off")
        withdrawal = told("Confirmed at")["data"]
        assert (withdrawal["tag"], withdrawal["actions"]) == (reminder["data"]["tag"], [])
        assert len(listener.on("phone")) == 2
        assert ha.state("sensor.homeadl_last_dose") != "unknown"

        ha.call("button.press", entity_id="button.homeadl_undo_confirmation")
        ha.wait_for(OVERDUE, "on")
        ha.call("button.press", entity_id="button.homeadl_confirm_dose")
        ha.wait_for(DOSE, "late")

        # An alert that Home Assistant was not there to hear is still told.
        ha.stop()
        add_dose(store, "früh & <b>", 2 * SECOND, windows)

        def latest_alert():
            with store.reading() as db:
                return recent_alerts(db)[0].id

        wait_until(lambda: latest_alert().endswith("<b>/not_confirmed"))
        ha.start()
        (button,) = told("Früh & <b> dose: Not confirmed")["data"]["actions"]
        ha.rest("/api/events/mobile_app_notification_action", {"action": button["action"]})
        ha.wait_for(OVERDUE, "off")

        with store.writing() as db:
            set_windows(db, (), wall_clock())
        ha.wait_for(DOSE, None)
    assert ha.complaints() == []
