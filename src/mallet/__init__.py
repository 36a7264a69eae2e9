"""Mallet, a hammer for Lean 4."""

# Must equal `version` in `Mallet/Engine/Client.lean`.
__version__ = "0.2.0"
