PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-browser test-home-assistant lint

demo: .venv/.installed  ## A simulated home, with its web page
	$(BIN)/homeadl demo

test: .venv/.tools  ## The tests; those that need Mosquitto skip without it
	$(BIN)/pytest -n auto --dist worksteal -q

test-browser: .venv/.tools  ## The web page in Chromium
	$(BIN)/pytest -m browser -q

test-home-assistant: .venv/.tools  ## A real Home Assistant; needs root and micromamba
	$(BIN)/pytest -m home_assistant -q

lint: .venv/.tools  ## Style, types and import layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.tools: .venv/.installed
	$(BIN)/pip install --quiet --editable '.[wearable,test,lint]'
	touch $@
