"""Activities of daily living and medication timing from a home's own sensors."""
