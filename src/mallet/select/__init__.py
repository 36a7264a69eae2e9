"""Premise selection: candidates, their signals, and the learned ranking."""
