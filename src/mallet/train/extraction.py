"""Fills datasets from a library, module by module."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from mallet.console import track, warn
from mallet.errors import MalletError
from mallet.index.split import bucket_of
from mallet.index.store import Premise, Store
from mallet.lean.proofs import Proofs, read_compiled, read_source
from mallet.lean.sources import Sources
from mallet.lean.toolchain import Printing, Toolchain
from mallet.pool import run_all
from mallet.select.library import Library
from mallet.train.dataset import Dataset, Origin

# Importing takes longer than printing a module, so one Lean prints many.
MODULES_PER_LEAN = 128

T = TypeVar("T")


@dataclass(frozen=True)
class Job(Generic[T]):
    """A worker reads some modules, and the caller writes each."""

    read: Callable[[], list[tuple[str, T | MalletError]]]
    write: Callable[[str, T], None]


def _read_premises(
    toolchain: Toolchain, cache: Path, digests: dict[str, str], printing: Printing
) -> list[tuple[str, list[Premise] | MalletError]]:
    return list(Store(cache).premises(toolchain, digests, printing))


def _chunks(modules: Sequence[str]) -> list[Sequence[str]]:
    return [modules[start : start + MODULES_PER_LEAN] for start in range(0, len(modules), MODULES_PER_LEAN)]


def _run_jobs(pool: Executor, stage: str, jobs: Sequence[Job[Any]], module_count: int) -> set[str]:
    """Returns the modules that failed."""
    read = ((jobs[number], *each) for number, own in run_all(pool, [job.read for job in jobs]) for each in own)
    failed = set()
    for job, module, content in track(stage, read, module_count):
        if isinstance(content, MalletError):
            warn(content)
            failed.add(module)
        else:
            job.write(module, content)
    return failed


class Extraction:
    """Several datasets, each with a printing of its own, share one elaboration of the source."""

    def __init__(self, library: Library, datasets: Sequence[Dataset]) -> None:
        self._library, self._datasets = library, datasets
        self._printings = [dataset.printing for dataset in datasets]
        self._signatures: list[dict[str, str]] = []

    def run(self, pool: Executor, modules: Sequence[str], sources: Sources | None) -> None:
        """Writes the premises of the whole library, and the states of `modules`."""
        if sources and (absent := [module for module in modules if sources.find(module) is None]):
            cure = "Name their source with --source."
            warn(f"{len(absent)} modules, such as {absent[0]}, give only opening states. {cure}")
        self._write_graph()
        failed = set(self._library.failures) | _run_jobs(pool, "Premises", *self._premise_jobs())
        if failed := failed | _run_jobs(pool, "States", *self._state_jobs(modules, sources)):
            raise MalletError(f"All is extracted but {', '.join(sorted(failed))}. Put that right, and run this again.")

    def _write_graph(self) -> None:
        for dataset in self._datasets:
            graph = {header.module: header.imports for header in self._library.headers}
            if (dataset.folder / "modules.parquet").exists():
                try:
                    earlier = dataset.read("modules")[0].to_pylist()
                except MalletError:
                    earlier = []
                graph |= {row["module"]: row["imports"] for row in earlier if row["module"] not in graph}
            dataset.write("modules", "", [{"module": name, "imports": own} for name, own in graph.items()], Origin())

    def _premise_jobs(self) -> tuple[list[Job[Any]], int]:
        """The jobs for the modules that are missing or stale, and the number of those modules."""
        library, jobs, total = self._library, list[Job[Any]](), 0
        for dataset in self._datasets:
            stale = [m for m in library.modules if not dataset.holds("premises", m, Origin(digest=library.digests[m]))]
            total += len(stale)
            for chunk in _chunks(stale):
                digests = {module: library.digests[module] for module in chunk}
                read = partial(_read_premises, library.toolchain, library.store.cache, digests, dataset.printing)
                jobs.append(Job(read, partial(self._write_premises, dataset)))
        return jobs, total

    def _write_premises(self, dataset: Dataset, module: str, premises: list[Premise]) -> None:
        premises.sort(key=lambda premise: (premise.last_line, premise.name))
        rows = [{"module": module, **vars(premise)} for premise in premises]
        dataset.write("premises", module, rows, Origin(digest=self._library.digests[module]))

    def _state_jobs(self, modules: Sequence[str], sources: Sources | None) -> tuple[list[Job[Any]], int]:
        """The premises must have been written. A module with no source gives its opening states alone."""
        library = self._library
        self._signatures = [{} for _ in self._datasets]
        for dataset, signatures in zip(self._datasets, self._signatures, strict=True):
            for module in library.modules:
                if dataset.holds("premises", module, Origin(digest=library.digests[module])):
                    table = dataset.read("premises", module)[0]
                    signatures.update(zip(table["name"].to_pylist(), table["signature"].to_pylist(), strict=True))
        jobs: list[Job[Any]] = []
        compiled = []
        for module in modules:
            source = sources.find(module) if sources and len(library.theorems(module)) else None
            origin = Origin(digest=library.digests[module], has_tactics=source is not None)
            if all(dataset.holds("states", module, origin) for dataset in self._datasets):
                continue
            if source:
                read = partial(read_source, library.toolchain, self._printings, module, self._names(module), source)
                jobs.append(Job(read, partial(self._write_states, has_tactics=True)))
            else:
                compiled.append(module)
        total = len(jobs) + len(compiled)
        for chunk in _chunks(compiled):
            read = partial(read_compiled, library.toolchain, self._printings, {m: self._names(m) for m in chunk})
            jobs.append(Job(read, partial(self._write_states, has_tactics=False)))
        return jobs, total

    def _names(self, module: str) -> list[str]:
        return [self._library.catalog.names[row] for row in self._library.theorems(module)]

    def _write_states(self, module: str, proofs: Proofs, has_tactics: bool) -> None:
        library, catalog = self._library, self._library.catalog
        openings = {opening.name: opening for opening in proofs.openings}
        steps = defaultdict(list)
        for step in proofs.steps:
            steps[step.theorem].append(step)
        trainable = set(library.bucket(module, "train").tolist())
        for index, (dataset, signatures) in enumerate(zip(self._datasets, self._signatures, strict=True)):
            rows = []
            for row in library.theorems(module).tolist():
                if (opening := openings.get(name := catalog.names[row])) is None:
                    continue
                rules = [rule for step in steps[name] for rule in step.rules if dataset.printing == "plain"]
                line = int(catalog["first_line"][row])
                # A recursive proof names itself.
                known = partial(_among, signatures, name)
                shared = {"module": module, "theorem": name, "signature": signatures.get(name), "first_line": line}
                shared |= {"bucket": bucket_of(name), "trainable": row in trainable}
                shared |= {"premises": known(opening.premises + rules)}
                rows.append(shared | {"line": line, "column": 0, "state": opening.states[index], "tactic_premises": []})
                for step in steps[name]:
                    place = {"line": step.line, "column": step.column, "tactic": step.tactic}
                    rows.append(
                        shared | place | {"state": step.states[index], "tactic_premises": known(step.mentioned)}
                    )
            dataset.write("states", module, rows, Origin(digest=library.digests[module], has_tactics=has_tactics))


def _among(signatures: dict[str, str], theorem: str, names: Sequence[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name in signatures and name != theorem]
