"""Runs the trials of one file, in as many Leans as it takes."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace

from mallet.bench.contenders import Contender
from mallet.bench.results import Results, Trial
from mallet.bench.theorems import Theorem
from mallet.cache import cache_folder
from mallet.errors import MalletError
from mallet.lean.toolchain import Toolchain
from mallet.service.engine import launch


def place_of(theorem: Theorem, imports: Sequence[str] = ()) -> dict[str, object]:
    """As `Place` in `MalletTools/Bench/Run.lean`."""
    return {"module": theorem.module, "source": asdict(theorem.source), "imports": imports}


def _run_lean(
    toolchain: Toolchain, results: Results, theorem: Theorem, targets: Sequence[object], builds: dict[str, str]
) -> None:
    """Stores at least one trial, or raises."""
    rules, begun, stored = results.rules, None, False
    place = place_of(theorem, rules.imports)
    try:
        for line in toolchain.run("trials", place=place, targets=targets, seconds=rules.seconds, states=rules.states):
            row = json.loads(line) | {"module": theorem.module}
            row["build"] = builds[row["contender"]]
            if row["outcome"] == "begun":
                begun = row
            else:
                results.store(Trial.model_validate(row))
                begun, stored = None, True
        reason = "Lean stopped."
    except MalletError as error:
        if begun is None:
            raise
        reason = str(error)
    if begun:
        results.store(Trial.model_validate(begun | {"outcome": "crash", "detail": reason}))
    elif not stored:
        raise MalletError(reason)


def try_file(
    toolchain: Toolchain,
    results: Results,
    theorems: Sequence[Theorem],
    contenders: Sequence[Contender],
    builds: dict[str, str],
) -> str | None:
    """Does the trials that are missing. Gives what kept it from that, if anything."""
    # A trial's selector is the one on the command line, whatever the user has set for their own files.
    allowed = " ".join(contender.selector for contender in contenders)
    toolchain = replace(toolchain, settings=(("MALLET_MODEL", ""), ("MALLET_SERVER", ""), ("MALLET_ALLOW", allowed)))
    while True:
        missing = {t.name: [c for c in contenders if results.find(t, c.label) is None] for t in theorems}
        targets = [{"name": name, "contenders": list(map(dict, own))} for name, own in missing.items() if own]
        if not targets:
            return None
        try:
            if any(contender.tactic is None for contender in contenders):
                launch.start(cache_folder())
            _run_lean(toolchain, results, theorems[0], targets, builds)
        except MalletError as error:
            return f"Cannot try the theorems of {theorems[0].module}. {error}"
