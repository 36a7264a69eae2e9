"""Replaces the `sorry`s of a file with proofs."""
