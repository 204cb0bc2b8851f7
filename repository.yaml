# Makes this repository a source of Home Assistant add-ons. The add-on is config.yaml.
name: homeadl
