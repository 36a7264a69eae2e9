"""Mallet from Python. `docs/api.md` describes it."""

from concurrent.futures import CancelledError

from mallet.api.goals import Declaration, Goal, Outline, Partial, Position, Premise, Result, Statement
from mallet.api.project import Project
from mallet.errors import MalletError

__all__ = [
    "CancelledError",
    "Declaration",
    "Goal",
    "MalletError",
    "Outline",
    "Partial",
    "Position",
    "Premise",
    "Project",
    "Result",
    "Statement",
]
