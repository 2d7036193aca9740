PYTHON ?= python3
PORT ?= 8001
VENV := .venv
BIN := $(VENV)/bin
# The editable install links each file, so it is made again when files come or go.
SOURCES := $(shell find analysis app cldf etl sounds sql -type f -not -path '*/__pycache__/*' | sort)
STAMP := $(VENV)/installed-$(firstword $(shell echo $(SOURCES) | cksum))
EDITABLE := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --reinstall-package loanscope --editable

.PHONY: example survey test check install

example: $(STAMP)
	$(BIN)/loanscope serve example --port $(PORT)

survey: $(STAMP)
	$(BIN)/loanscope serve mennecier --port $(PORT)

test: $(STAMP)-dev
	$(BIN)/pytest

check: $(STAMP)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

install: $(STAMP)

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet uv

$(STAMP): pyproject.toml | $(BIN)/uv
	rm -f $(VENV)/installed-*
	$(EDITABLE) .
	touch $@

$(STAMP)-dev: pyproject.toml | $(BIN)/uv
	rm -f $(VENV)/installed-*
	$(EDITABLE) '.[dev]'
	touch $(STAMP) $@
