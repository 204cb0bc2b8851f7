"""Activities from body-worn accelerometers and gyroscopes. The daemon never imports this."""
