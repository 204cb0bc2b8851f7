"""From labelled events to a model: growing, tuning and judging it."""
