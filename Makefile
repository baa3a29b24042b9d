PYTHON ?= python3
BIN := .venv/bin
# The locked versions are those of Python 3.11. A later Python takes the newest that fit.
LOCK = $(shell $(BIN)/python -c 'import sys; print("-c requirements.lock" * (sys.version_info < (3, 12)))')

.PHONY: run test lint train lock

run: .venv/with-app
	$(BIN)/daling $(ARGS)

test: .venv/with-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/with-dev .venv/with-train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

train: .venv/with-train
	$(BIN)/python -m vision.training $(ARGS)

# GPU libraries differ by machine, and torch pins its own.
lock: .venv/with-dev .venv/with-train
	$(BIN)/pip list --format=freeze --exclude-editable | sed 's/+.*//' \
		| grep -viE '^(pip|setuptools|triton|cuda-.*|nvidia-.*)==' > requirements.lock

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/with-app: pyproject.toml requirements.lock | $(BIN)/python
	$(BIN)/pip install --quiet $(LOCK) --editable .
	touch $@

.venv/with-%: pyproject.toml requirements.lock | $(BIN)/python
	$(BIN)/pip install --quiet $(LOCK) --editable '.[$*]'
	touch $@
