# Left empty, install.sh looks for a Python that fits.
PYTHON ?=
BIN := .venv/bin

.PHONY: run test test-long lint train lock

run: .venv/with-app
	$(BIN)/daling $(ARGS)

# A third worker uses the time that browser tests spend waiting. Further threads would only fight for the cores.
PYTEST := OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1 $(BIN)/pytest --numprocesses 3 --dist worksteal

test: .venv/with-dev
	$(PYTEST) -m "not long" $(ARGS)

test-long: .venv/with-dev .venv/with-train
	$(PYTEST) -m long $(ARGS)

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
