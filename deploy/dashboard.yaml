# In Home Assistant: add a dashboard, edit it, open the raw configuration editor and paste this.
views:
  - title: At home
    type: sections
    sections:
      - type: grid
        cards:
          - type: heading
            heading: Now
          - type: tile
            entity: sensor.homeadl_activity
            name: Activity
            state_content: [state, last_changed]
            grid_options: { columns: full }
          - type: tile
            entity: sensor.homeadl_room
            name: Room
            grid_options: { columns: full }
          - type: tile
            entity: binary_sensor.homeadl_asleep
            name: Asleep
          - type: tile
            entity: binary_sensor.homeadl_away
            name: Away
          - type: entities
            entities:
              - entity: select.homeadl_correct_activity
                name: Wrong? It is really
      - type: grid
        cards:
          - type: heading
            heading: The last day
          - type: history-graph
            hours_to_show: 24
            entities:
              - entity: sensor.homeadl_activity
                name: Activity
              - entity: sensor.homeadl_room
                name: Room
      - type: grid
        visibility: # shown once there is a schedule
          - condition: state
            entity: binary_sensor.homeadl_medication_overdue
            state: ["on", "off"]
        cards:
          - type: heading
            heading: Medication
          - type: entities
            entities:
              - entity: binary_sensor.homeadl_medication_overdue
                name: Overdue
              - entity: sensor.homeadl_last_dose
                name: Last dose
              - entity: sensor.homeadl_next_dose
                name: Next dose
              - entity: button.homeadl_confirm_dose
                name: Confirm dose
      - type: grid
        cards:
          - type: heading
            heading: Upkeep
          - type: entities
            entities:
              - entity: sensor.homeadl_silent_sensors
                name: Silent sensors
              - entity: sensor.homeadl_last_training
                name: Last training
              - entity: sensor.homeadl_model_score
                name: Held-out accuracy
              - entity: button.homeadl_retrain
                name: Retrain
