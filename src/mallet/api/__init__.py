"""Mallet from Python. `docs/fill.md` describes it."""

from mallet.api.goals import Declaration, Goal, Outline, Position, Premise, Result, Statement
from mallet.api.project import Project
from mallet.api.worker import CancelledError
from mallet.errors import MalletError

__all__ = [
    "CancelledError",
    "Declaration",
    "Goal",
    "MalletError",
    "Outline",
    "Position",
    "Premise",
    "Project",
    "Result",
    "Statement",
]
