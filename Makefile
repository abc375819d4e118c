PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint bench

demo: $(VENV)/.installed
	$(BIN)/grader batch examples/class --out build/demo --unconfined
	$(BIN)/grader report build/demo

test: lint
	$(BIN)/pytest -n auto

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.installed

# An ordinary install, without the test tools, as users have it.
bench:
	$(PYTHON) -m venv build/bench
	build/bench/bin/python -m pip install --quiet '.[bench]'
	cd build/bench && ln -sfn ../../benchmarks benchmarks && bin/python -m benchmarks $(BENCHMARKS)
