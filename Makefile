PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --prefer-binary --constraint constraints.txt

# On Linux, the usual build of torch brings gigabytes of CUDA. `make GPU=1` takes that one.
CPU_TORCH := $(if $(GPU),,$(filter Linux,$(shell uname)))

.PHONY: run install test test-all lint format constraints

run: install
	$(BIN)/faithreview serve $(ARGS)

install: .venv/.installed

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses auto -m "not models and not slow" $(ARGS)

# Each process may load 3 GB of models. Idle threads of torch would otherwise spin on the other's core.
test-all: export OMP_WAIT_POLICY := PASSIVE
test-all: .venv/.installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 2 --dist loadfile $(ARGS)

# These tools load the settings, which would otherwise create the real data folder.
lint: export FAITHREVIEW_HOME := $(CURDIR)/.venv/lint-home
lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py check --fail-level WARNING
	$(BIN)/python manage.py makemigrations --check --dry-run

format: .venv/.installed-dev
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

# What is installed, as upper limits: an older Mac needs older builds, and Python 3.15 newer ones.
constraints:
	$(BIN)/python -m pip freeze --exclude-editable | \
		sed 's/+cpu$$//; s/==/<=/; s/$$/; python_version < "3.15"/' > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "faithreview needs Python 3.11 or later. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(if $(CPU_TORCH),$(PIP) --no-deps --retries 1 --extra-index-url https://download.pytorch.org/whl/cpu torch)

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[dev]'
	@touch .venv/.installed $@
