"""Mallet, a hammer for Lean 4."""
