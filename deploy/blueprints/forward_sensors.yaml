blueprint:
  name: "homeadl: forward sensors"
  description: >-
    Sends homeadl every change of the entities and devices that carry a label, with their area
    and device class. To add a sensor later, give it the label.
  domain: automation
  homeassistant:
    min_version: 2025.10.0
  input:
    label:
      name: Label
      description: Entities and devices with this label are forwarded.
      default: homeadl
      selector:
        label:
    prefix:
      name: Topic prefix
      description: homeadl's prefix setting. Change it only if two homes share a broker.
      default: homeadl
      selector:
        text:

# Changes wait their turn, through a burst or while the broker is away.
mode: queued
max: 20000
trace:
  stored_traces: 1

trigger_variables:
  prefix: !input prefix

triggers:
  - { id: change, trigger: event, event_type: state_changed }
  - { id: edit, trigger: event, event_type: entity_registry_updated, event_data: { action: update } }
  - { id: edit, trigger: event, event_type: device_registry_updated, event_data: { action: update } }
  - { id: snapshot, trigger: event, event_type: automation_reloaded }
  - { id: snapshot, trigger: homeassistant, event: start }
  - { id: snapshot, trigger: time_pattern, minutes: /5 }
  - { id: snapshot, trigger: mqtt, topic: "{{ prefix }}/home_assistant/get" }

# The message is made when the trigger fires, so it tells of that moment however long it waits.
variables:
  label: !input label
  message: >-
    {%- set data = trigger.event.data if trigger.id in ('change', 'edit') else {} -%}
    {%- set change = trigger.id == 'change' -%}
    {%- if trigger.id == 'snapshot'
          or (change and data.old_state and data.new_state
              and data.old_state.state != data.new_state.state)
          or (not change and (data.old_entity_id is defined
              or data.changes.keys() | select('in', ['labels', 'area_id', 'options']) | list)) -%}
      {%- set found = namespace(states=[]) -%}
      {%- set ids = [data.entity_id] if change else label_entities(label)
            + label_devices(label) | map('device_entities') | sum(start=[]) -%}
      {%- for id in ids | unique -%}
        {%- set device = device_id(id) -%}
        {%- set chosen = label in labels(id) -%}
        {%- if (chosen or (device and label in labels(device)))
              and not (device and device_attr(device, 'manufacturer') == 'homeadl') -%}
          {%- set state = data.new_state if change else states[id] -%}
          {%- set about = state.attributes if state else {} -%}
          {%- if chosen or not id.startswith('sensor.') or about.get('device_class') == 'power' -%}
            {%- set found.states = found.states + [{
              'entity_id': id,
              'name': state.name if state else '',
              'area': area_name(id) or '',
              'device_class': about.get('device_class', '') | string,
              'unit': (about.get('unit_of_measurement') or '') | string,
              'chosen': chosen,
              'state': state.state if state else none,
              'old': data.old_state.state if change else none,
              'changed': state.last_changed.isoformat() if state else none}] -%}
          {%- endif -%}
        {%- endif -%}
      {%- endfor -%}
      {%- if found.states or not change -%}
        {{- {
          'version': 1,
          'snapshot': not change,
          'zone': now().tzinfo | string,
          'renamed': {data.old_entity_id: data.entity_id} if data.old_entity_id is defined else {},
          'states': found.states} | to_json -}}
      {%- endif -%}
    {%- endif -%}

conditions:
  - "{{ message != '' }}"

actions:
  # This entity is unavailable exactly while Home Assistant has no broker.
  - wait_template: >-
      {% set home = prefix | slugify %}
      {% set device = home if (home ~ '_').startswith('homeadl_') else 'homeadl_' ~ home %}
      {{ not is_state('binary_sensor.' ~ device ~ '_running', 'unavailable') }}
  - action: mqtt.publish
    data:
      topic: "{{ prefix }}/home_assistant/sensors"
      qos: 1
      payload: "{{ message if message is string else message | to_json }}"
