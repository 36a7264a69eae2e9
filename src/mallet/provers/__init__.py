"""Encoding problems, racing provers on them, and reading their answers."""
