export PATH := $(CURDIR)/.venv/bin:$(CURDIR)/.toolchain/bin:$(PATH)
# The checkout has an index and an engine of its own.
export MALLET_CACHE ?= $(CURDIR)/.lake/mallet-cache

.PHONY: demo test bench setup

demo: setup
	@lake env mallet index Init && echo
	@python scripts/demo.py; status=$$?; mallet engine stop > /dev/null; exit $$status

test: setup
	@python scripts/install.py provers
	@ruff check . && ruff format --check . && mypy && lake env pytest

bench: setup
	@lake env python -m benchmarks $(ARGS)

setup:
	@python3 scripts/install.py checkout
