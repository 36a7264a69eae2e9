"""Tells one build of Mallet, and one state of a model, from another, so that a run never mixes them."""

from collections.abc import Sequence
from pathlib import Path

import mallet
from mallet.bench.contenders import Contender
from mallet.bench.results import Results
from mallet.bench.theorems import Theorem
from mallet.cache import digest_files
from mallet.console import warn
from mallet.errors import MalletError
from mallet.lean.toolchain import Toolchain


def builds_of(toolchain: Toolchain, contenders: Sequence[Contender]) -> dict[str, str]:
    """The build for each contender's label. It includes the digest of a model that is on disk."""
    sources = sorted(file for file in Path(mallet.__file__).parent.rglob("*") if file.suffix in (".py", ".json"))
    build = f"{mallet.__version__}-{digest_files([toolchain.package().plugin, toolchain.tools(), *sources])[:12]}"
    models = {contender.label: Path(contender.selector) for contender in contenders}
    return {
        label: f"{build}+{digest_files([model, *sorted(model.glob('*'))])[:12]}" if model.is_absolute() else build
        for label, model in models.items()
    }


def check_builds(results: Results, theorems: Sequence[Theorem], builds: dict[str, str]) -> None:
    """Raises if the run would mix builds. Warns if it is finished, but by another build."""
    trials = [results.find(theorem, label) for label in builds for theorem in theorems]
    stored = {(trial.contender, trial.build) for trial in trials if trial}
    if stored <= builds.items():
        return
    is_uniform = len(stored) == len(builds) and len({build.partition("+")[0] for _, build in stored}) == 1
    other = f"{results.folder} was run with another build of Mallet, or of a model"
    if None in trials or not is_uniform:
        raise MalletError(f"{other}, so it cannot be resumed. Give another --out.")
    warn(f"{other}, and these are its results. To measure this one, give another --out.")
