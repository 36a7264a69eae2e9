"""Facts about a Lean library: reading them from compiled modules, and storing them."""
