# Everything is installed into .venv, and nothing is needed first but Python 3.11 or newer.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python

.PHONY: demo test lint kernels
.PRECIOUS: .venv/has-system-packages

demo: .venv/has-motes
	$(BIN)/motes demo

test:
	$(MAKE) --jobs 3 lint kernels tools/scratch/node_modules
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal

lint: .venv/has-tools tools/viewer/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --prefix tools/viewer check

# Compiled here once, or each of pytest's workers would compile them for itself.
kernels: .venv/has-tools
	$(BIN)/python tools/wheel/precompile.py

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/has-motes: pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/has-tools: pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable ".[all]" --group dev
	touch $@

.venv/has-system-packages: tools/system-packages.sh | $(BIN)/uv
	sh tools/system-packages.sh
	touch $@

tools/%/node_modules: tools/%/package-lock.json .venv/has-system-packages
	npm ci --prefix tools/$*
	touch $@
