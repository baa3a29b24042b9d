# Left empty, install.sh looks for a Python that fits.
PYTHON ?=
BIN := .venv/bin

.PHONY: run test lint train lock

run: .venv/with-app
	$(BIN)/daling $(ARGS)

# Four workers use the time that browser tests spend waiting. Further threads would only fight for the cores.
test: .venv/with-dev
	OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1 $(BIN)/pytest --numprocesses 4 --dist worksteal $(ARGS)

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

.venv/with-app: pyproject.toml requirements.lock
	PYTHON="$(PYTHON)" sh install.sh
	touch $@

.venv/with-%: pyproject.toml requirements.lock
	PYTHON="$(PYTHON)" sh install.sh $*
	touch $@
