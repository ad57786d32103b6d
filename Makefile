# Each target sets up what it needs in .venv.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# mypy needs its types, and tests/torch is skipped without it.
TORCH ?= torch==2.13.0

.PHONY: everything demo test lint hooks toolchain verify schema benchmark pages site serve site-test badge

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# One stamp per extra of pyproject.toml.
$(VENV)/.has-base: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.has-torch: | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check '$(TORCH)'
	@touch $@

$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@

# What CI needs, in one call: each call of pip builds the package anew.
everything: | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[lint,test,site,site-test]' '$(TORCH)'
	@touch $(addprefix $(VENV)/.has-,base lint test site site-test torch)

demo: $(VENV)/.has-base
	$(BIN)/lnnkb check examples/keyword_spotter.onnx
	@echo
	$(BIN)/lnnkb check examples/resnet_stem.onnx; test $$? -eq 1

test: $(VENV)/.has-test
	$(BIN)/pytest -q -n auto --ignore tests/site

lint: $(VENV)/.has-lint $(VENV)/.has-test $(VENV)/.has-torch
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/lnnkb lint
	$(BIN)/lnnkb fmt --check

hooks: $(VENV)/.has-lint
	$(BIN)/pre-commit install

toolchain: $(VENV)/.has-base
	$(BIN)/lnnkb toolchain install

verify: toolchain
	$(BIN)/lnnkb verify --check
	$(BIN)/lnnkb verify --replay

schema: $(VENV)/.has-base
	$(BIN)/python -m lnnkb.records.schema

benchmark: toolchain $(VENV)/.has-benchmark
	$(BIN)/python benchmarks/speed.py $(ARGS)

# The guide shows the real packer's output. A copy of its own leaves your toolchain as it is.
pages: export LNNKB_HOME := $(CURDIR)/$(VENV)/lnnkb
pages: $(VENV)/.has-site
	$(BIN)/lnnkb toolchain install
	$(BIN)/python -m generators $(RELEASES:%=--release %)

# Never with --quiet, which makes --strict exit 0 on a broken link.
site: pages
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

serve: pages
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs serve

# The browser tests need Chromium on PATH.
site-test: $(VENV)/.has-site-test
	$(BIN)/pytest -q tests/site

badge: pages
	cp build/docs/assets/evidence.svg docs/assets/
