# PYTHON names the interpreter that .venv is made from, and OCTAVE the Octave program to use.
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null \
	&& echo $$name && break; done)
BIN := .venv/bin
INSTALLED := .venv/installed
MATLAB := sh tools/matlab.sh
MATLAB_SOURCES := matlab examples tests
# A build that pip starts cannot reach this make's job server, so it must not be told of one.
OWN_JOBS := MAKEFLAGS=
MISS_HIT_FLAGS := --brief --input-encoding utf-8

NATIVE := CMakeLists.txt $(shell find shared/native -type f ! -path '*/build/*' ! -path '*/mex/*')

.PHONY: help setup mex demo test pytest matlab-suite test-matlab-rules dist test-install speed \
	lint format docs

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-18s %s\n", $$1, $$2 }' Makefile

setup: $(INSTALLED) ## Make .venv, with the package and the development tools

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "twinbench needs Python 3.11 or newer; name it in PYTHON."; exit 1; }
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml $(NATIVE) | $(BIN)/pip
	$(OWN_JOBS) $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@

mex: ## Build the MEX files for MATLAB or Octave, and the CUDA one wherever nvcc exists
	$(MATLAB) run "addpath('matlab'); twinbench.build_mex"

demo: setup ## Take a short tour: toy systems scored on synthetic data
	@$(BIN)/twinbench demo
	@printf '\nRun `. .venv/bin/activate` first, to have the command twinbench.\n'

# Under `make --jobs 2`, the two builds run side by side, and then the two suites.
test: $(BIN)/pip ## Run the Python, parity and MATLAB tests, installing Octave if there is no MATLAB
	@$(MATLAB) install
	@$(MAKE) --no-print-directory setup mex
	@$(MAKE) --no-print-directory pytest matlab-suite

pytest:
	$(BIN)/pytest --quiet --numprocesses 2 --dist worksteal

matlab-suite:
	$(MATLAB) run "addpath('tests/matlab'); exit(double(run_tests() > 0))"

test-matlab-rules: setup ## Run MATLAB's branches in Octave, and report what MATLAB would refuse
	PYTHONPATH=tools $(BIN)/python -m matlab_rules

dist: setup ## Build the wheel, the sdist, the MATLAB zip and the Octave package into dist/
	$(OWN_JOBS) $(BIN)/python tools/make_dist.py dist

test-install: dist ## Install each of those outside the checkout, and score the demo with it
	@$(MATLAB) install
	$(OWN_JOBS) $(BIN)/pytest --quiet --numprocesses 2 --dist loadfile tests/install

.venv/baselines: pyproject.toml | $(INSTALLED)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev,speed]'
	@touch $@

speed: setup mex .venv/baselines ## Time the workloads against their baselines; ONLY=name runs one
	$(BIN)/python tests/speed/run.py $(ONLY)

lint: setup ## Check style, types and layers, and that the MATLAB code suits both MATLAB and Octave
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mh_style $(MISS_HIT_FLAGS) $(MATLAB_SOURCES)
	$(BIN)/mh_lint $(MISS_HIT_FLAGS) $(MATLAB_SOURCES)
	$(BIN)/python tools/check_matlab.py $(MATLAB_SOURCES)
	$(BIN)/python tools/write_manual.py --check

format: setup ## Lay out the code, and write the catalog's tables into the manual
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .
	$(BIN)/mh_style --fix $(MISS_HIT_FLAGS) $(MATLAB_SOURCES)
	$(BIN)/python tools/write_manual.py

docs: setup ## Build the manual into build/docs, with warnings as errors
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --doctree-dir build/doctrees docs build/docs
	@echo "The manual is at build/docs/index.html."
