# Under the default shell, macOS's make 3.81 looks for a plain command on the PATH that it was started with.
SHELL := /usr/bin/env sh
export PATH := $(CURDIR)/.venv/bin:$(CURDIR)/.toolchain/bin:$(PATH)
# The checkout has an index and an engine of its own.
export MALLET_CACHE ?= $(CURDIR)/.lake/mallet-cache

.PHONY: demo test test-tactic test-waits test-rest bench setup

demo:
	@python3 scripts/install.py demo
	@lake env mallet index Init && echo
	@python scripts/demo.py; status=$$?; mallet engine stop > /dev/null; exit $$status

test: setup
	@python scripts/install.py provers
	@$(MAKE) --no-print-directory --jobs 3 $(addprefix --,$(filter output-sync,$(.FEATURES))) test-tactic test-waits test-rest

# `hammer` is limited by the clock. The other tests run beside its own, on the processor time that it leaves.
UNHURRIED := $(foreach name,constants damage encoder encodings extraction faults index layers mcp packaging \
	platforms project released selectors soundness tptp translation trees,tests/test_$(name).py)

test-tactic:
	@lake env pytest $(addprefix --ignore=,$(UNHURRIED)) -m "not waits"
	@lake build --wfail Mallet MalletTools MalletTest

test-waits:
	@lake env pytest $(addprefix --ignore=,$(UNHURRIED)) -m waits

test-rest:
	@ruff check . && ruff format --check . && lint-imports && nice mypy
	@OMP_NUM_THREADS=1 nice lake env pytest $(UNHURRIED)

bench: setup
	@lake env python -m benchmarks $(ARGS)

setup:
	@python3 scripts/install.py checkout
