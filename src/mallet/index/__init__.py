"""The facts of compiled modules, and their cache."""
