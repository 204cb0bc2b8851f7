blueprint:
  name: homeadl medication alerts
  description: >-
    Tells a phone when a dose is not confirmed by the end of its window, or is recorded twice.
    The notification has a button that confirms that very dose.
  domain: automation
  homeassistant:
    min_version: 2024.10.0
  input:
    notify_action:
      name: Phone
      description: The notify action of a phone or a group, such as notify.mobile_app_pixel.
      selector:
        text:
    kinds:
      name: Also tell me when a dose is
      description: A dose that is not confirmed by the end of its window is always told.
      default: [confirmed, missed, repeated, unscheduled, possibly_repeated]
      selector:
        select:
          multiple: true
          options:
            - {value: confirmed, label: confirmed after a reminder}
            - {value: missed, label: still not seen three hours later}
            - {value: repeated, label: recorded twice}
            - {value: possibly_repeated, label: possibly repeated (silently)}
            - {value: early, label: early}
            - {value: unscheduled, label: taken from the pill box when none is due}
    overdue:
      name: Medication overdue
      description: Change this and the prefix only if you changed homeadl's prefix.
      default: binary_sensor.homeadl_medication_overdue
      selector:
        entity:
          filter: {domain: binary_sensor, integration: mqtt}
    prefix:
      name: MQTT prefix
      default: homeadl
      selector:
        text:

mode: queued
max: 100

trigger_variables:
  prefix: !input prefix

variables:
  notify_action: !input notify_action
  kinds: !input kinds
  overdue: !input overdue
  button: "HOMEADL_CONFIRM {{ prefix }}"

# An alert that is sent while Home Assistant is away from the broker never reaches it. So the
# reminders follow the retained sensor, which it reads again when it is back.
triggers:
  - {id: overdue, trigger: state, entity_id: !input overdue, attribute: doses}
  - {id: start, trigger: homeassistant, event: start}
  - {id: alert, trigger: mqtt, topic: "{{ prefix }}/medication/alert", qos: 1}
  - {id: button, trigger: event, event_type: mobile_app_notification_action}

actions:
  - if: "{{ trigger.id == 'button' }}"
    then:
      - variables:
          pressed: "{{ trigger.event.data.get('action', '') }}"
      - if: "{{ (pressed | string).startswith(button ~ ' ') }}"
        then:
          - action: mqtt.publish
            data:
              topic: "{{ prefix }}/medication/confirm"
              qos: 1
              payload: >-
                {{ {'dose': pressed[button | length + 1:], 'time': now().isoformat()} | to_json }}
      - stop: The button is dealt with.

  - variables:
      waiting: "{{ state_attr(overdue, 'doses') or [] }}"
      news: >-
        {% if trigger.id == 'alert' %}
          {% set alert = trigger.payload_json %}
          {% set untold = alert.dose not in waiting | map(attribute='dose') %}
          {{ [alert] if (untold if alert.event_type == 'not_confirmed'
                         else alert.event_type in kinds) else [] }}
        {% else %}
          {% set before = trigger.from_state.attributes.get('doses', [])
                          if trigger.id == 'overdue' and trigger.from_state else [] %}
          {{ waiting | rejectattr('dose', 'in', before | map(attribute='dose') | list) | list }}
        {% endif %}

  - repeat:
      for_each: "{{ news }}"
      sequence:
        - variables:
            silent: "{{ repeat.item.get('event_type') == 'possibly_repeated' }}"
            open: "{{ repeat.item.status in ['due', 'overdue', 'probable', 'missed', 'unknown'] }}"
        - action: "{{ notify_action }}"
          continue_on_error: true
          data:
            title: Medication
            message: "{{ repeat.item.message }}"
            data:
              # A later word on the same dose replaces the earlier one.
              tag: "{{ prefix }} {{ repeat.item.dose or repeat.item.id }}{{ ' again' if silent }}"
              channel: "{{ 'Medication hints' if silent else 'Medication' }}"
              importance: "{{ 'low' if silent else 'high' }}"
              priority: high
              ttl: 0
              push:
                interruption-level: "{{ 'passive' if silent else 'time-sensitive' }}"
              actions: >-
                {{ [{'action': button ~ ' ' ~ repeat.item.dose, 'title': 'Confirm: it was taken'}]
                   if open else [] }}
