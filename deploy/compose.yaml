# homeadl with a broker of its own. Put MQTT_PASSWORD and WEB_PASSWORD in a file .env beside this.
name: homeadl

services:
  homeadl:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    init: true
    depends_on: [mosquitto]
    environment:
      HOMEADL_BROKER: mqtt://mosquitto:1883
      HOMEADL_BROKER_USER: homeadl
      HOMEADL_BROKER_PASSWORD: ${MQTT_PASSWORD:?choose MQTT_PASSWORD in deploy/.env}
      HOMEADL_WEB_PASSWORD: ${WEB_PASSWORD:?choose WEB_PASSWORD in deploy/.env}
      HOMEADL_TIMEZONE: ${TIMEZONE:-}
      HOMEADL_SOURCES: ${SOURCES:-}
    ports: ["8235:8235"]
    volumes: ["data:/data"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  mosquitto:
    image: eclipse-mosquitto:2.0
    restart: unless-stopped
    environment:
      MQTT_PASSWORD: ${MQTT_PASSWORD:?choose MQTT_PASSWORD in deploy/.env}
    command:
      - sh
      - -ec
      - |
        touch /mosquitto/data/passwords
        chmod 600 /mosquitto/data/passwords
        mosquitto_passwd -b /mosquitto/data/passwords homeadl "$$MQTT_PASSWORD"
        chown -R mosquitto:mosquitto /mosquitto/data
        exec mosquitto -c /mosquitto/config/mosquitto.conf
    ports: ["1883:1883"]
    volumes:
      - ./mosquitto.conf:/mosquitto/config/mosquitto.conf:ro
      - broker:/mosquitto/data

volumes:
  data:
  broker:
