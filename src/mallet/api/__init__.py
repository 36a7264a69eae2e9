"""Mallet from Python. `docs/api.md` describes it."""

from mallet.api.goals import Goal, Position, Premise, Result, Statement
from mallet.api.project import Project
from mallet.api.worker import CancelledError
from mallet.errors import MalletError

__all__ = ["CancelledError", "Goal", "MalletError", "Position", "Premise", "Project", "Result", "Statement"]
