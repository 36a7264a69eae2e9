# Under the default shell, macOS's make 3.81 looks for a plain command on the PATH that it was started with.
SHELL := /usr/bin/env sh
export PATH := $(CURDIR)/.venv/bin:$(CURDIR)/.toolchain/bin:$(PATH)
# The checkout has an index and an engine of its own.
export MALLET_CACHE ?= $(CURDIR)/.lake/mallet-cache
# The set-up compiles no bytecode, so without this every Python would compile all that it imports anew.
unexport PYTHONDONTWRITEBYTECODE

TEST_JOBS := lint test-tactic test-guard test-service test-models test-rest

.PHONY: demo test index $(TEST_JOBS) bench setup

demo:
	@python3 scripts/install.py demo
	@lake env mallet index Init && echo
	@python scripts/demo.py; status=$$?; mallet engine stop > /dev/null; exit $$status

test: setup
	@python scripts/install.py provers
	@$(MAKE) --no-print-directory --jobs $(addprefix --,$(filter output-sync,$(.FEATURES))) $(TEST_JOBS)

# The tests run in five groups at once. Those of `hammer` are limited by the clock, so the others yield to them.
test_files = $(foreach name,$(1),tests/test_$(name).py)
GUARD := $(call test_files,guard)
SERVICE := $(call test_files,artifacts bench bench_options cli engine fallbacks privacy server waiting)
MODELS := $(call test_files,damage encoder extraction index released selectors trees)
REST := $(call test_files,constants encodings faults layers mathlib_names mcp packaging platforms project soundness tptp translation)

# Each group begins with a copy of this index.
index:
	@lake env mallet index Init

test-tactic: index
	@lake env pytest $(addprefix --ignore=,$(GUARD) $(SERVICE) $(MODELS) $(REST))
	@lake build --wfail Mallet MalletTools MalletTest

test-guard: index
	@nice -n 5 lake env pytest $(GUARD)

test-service: index
	@nice -n 5 lake env pytest $(SERVICE)

test-models: index
	@OMP_NUM_THREADS=1 nice lake env pytest $(MODELS)

test-rest: index
	@nice lake env pytest $(REST)

lint:
	@ruff check . && ruff format --check . && lint-imports && nice mypy

bench: setup
	@lake env python -m benchmarks $(ARGS)

setup:
	@python3 scripts/install.py checkout
