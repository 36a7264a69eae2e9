"""What one run of `fill` or `repair` is asked to do, and its limits."""

import math
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from mallet.api.editing.report import FileReport
from mallet.api.project import Options
from mallet.errors import MalletError


class Deadline(threading.Event):
    """Counts as set once its time is up, or once `cancel` is set."""

    def __init__(self, seconds: float, cancel: threading.Event) -> None:
        super().__init__()
        self._end, self._cancel = time.monotonic() + seconds, cancel

    def is_set(self) -> bool:
        return self._cancel.is_set() or time.monotonic() >= self._end


@dataclass
class Run:
    #: Seconds for each goal.
    timeout: int = 10
    #: The tactic's other options.
    options: Options = field(default_factory=dict)
    write: bool = False
    #: The declarations to work on, with or without their namespaces. With none, all are.
    only: Sequence[str] = ()
    #: Seconds after which nothing more is tried. What has been found by then is still checked and written.
    total_time: float | None = None
    #: Whether `repair` replaces a deprecated name in a proof that compiles.
    renames: bool = True
    #: Ends the run at once, with `CancelledError`.
    cancel: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self.deadline = Deadline(self.total_time or math.inf, self.cancel)
        #: Those of `only` that no file has had so far.
        self.unmet = set(self.only)

    @property
    def settings(self) -> Options:
        return {**self.options, "timeout": self.timeout}

    def may_concern(self, text: str) -> bool:
        """Saves Lean the files that have none of the names."""
        return not self.only or any(name.rpartition(".")[2] in text for name in self.only)

    def concerns(self, names: Sequence[str]) -> bool:
        """Whether a command that declares these is to be worked on."""
        met = {given for given in self.only if any(f".{name}".endswith(f".{given}") for name in names)}
        self.unmet -= met
        return bool(met) or not self.only

    def check_names(self, reports: Sequence[FileReport]) -> None:
        """A name may be in a file that could not be done."""
        if self.unmet and all(report.tried and not report.error for report in reports):
            names = ", ".join(f"`{name}`" for name in sorted(self.unmet))
            raise MalletError(f"These files do not declare {names}. Give a name as it is written in its declaration.")
