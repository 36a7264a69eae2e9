"""The engine: the local process that Lean calls."""
