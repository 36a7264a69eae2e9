"""Mallet from Python. `docs/api.md` describes it."""

from mallet.api.goals import Declaration, Goal, Outline, Position, Premise, Result, Statement
from mallet.api.project import Project
from mallet.errors import MalletError
from mallet.lean.worker import CancelledError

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
