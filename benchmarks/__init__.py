"""Measurements for the manual. Run each from the checkout: ``python -m benchmarks.NAME``."""
