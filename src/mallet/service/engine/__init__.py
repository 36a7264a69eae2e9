"""The local process that Lean calls."""
