"""Tries tactics on the theorems of a library. `docs/bench.md` describes it."""
