"""Fitting models to a library."""
