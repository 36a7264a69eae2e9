"""Fills datasets from a library, module by module."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from functools import partial

from pydantic import BaseModel

from mallet.corpus.split import bucket_of
from mallet.corpus.toolchain import read_each
from mallet.dataset.files import Dataset, Origin
from mallet.dataset.sources import Sources
from mallet.errors import MalletError
from mallet.select.library import Library

# Importing takes longer than printing a module, so one Lean prints many.
MODULES_PER_LEAN = 128

#: A module, and what went wrong with it.
Outcome = tuple[str, MalletError | None]
Job = Callable[[], list[Outcome]]


class Opening(BaseModel):
    name: str
    states: list[str]
    premises: list[str]


class Step(BaseModel):
    theorem: str
    line: int
    column: int
    tactic: str
    states: list[str]
    mentioned: list[str]
    rules: list[str]


class Proofs(BaseModel):
    openings: list[Opening]
    steps: list[Step] = []


def _chunks(modules: Sequence[str]) -> list[Sequence[str]]:
    return [modules[start : start + MODULES_PER_LEAN] for start in range(0, len(modules), MODULES_PER_LEAN)]


def run_jobs(executor: Executor, jobs: Iterable[Job]) -> Iterator[Outcome]:
    futures = [executor.submit(job) for job in jobs]
    try:
        for future in as_completed(futures):
            yield from future.result()
    finally:
        for future in futures:
            future.cancel()


class Extraction:
    """Several datasets, each with a printing of its own, share one elaboration of the source."""

    def __init__(self, library: Library, datasets: Sequence[Dataset]) -> None:
        self._library, self._datasets = library, datasets
        self._printings = [dataset.printing for dataset in datasets]
        self._signatures: list[dict[str, str]] = []

    def write_graph(self) -> None:
        for dataset in self._datasets:
            graph = {header.module: header.imports for header in self._library.headers}
            if (dataset.folder / "modules.parquet").exists():
                try:
                    earlier = dataset.read("modules")[0].to_pylist()
                except MalletError:
                    earlier = []
                graph |= {row["module"]: row["imports"] for row in earlier if row["module"] not in graph}
            dataset.write("modules", "", [{"module": name, "imports": own} for name, own in graph.items()], Origin())

    def premise_jobs(self) -> list[Job]:
        return [
            partial(self._write_premises, dataset, chunk)
            for dataset in self._datasets
            for chunk in _chunks(list(self._library.modules))
        ]

    def _write_premises(self, dataset: Dataset, modules: Sequence[str]) -> list[Outcome]:
        library = self._library
        digests = {module: library.digests[module] for module in modules}
        stale = {m: digest for m, digest in digests.items() if not dataset.holds("premises", m, Origin(digest=digest))}
        outcomes: dict[str, MalletError | None] = dict.fromkeys(modules)
        for module, premises in library.store.premises(library.toolchain, stale, dataset.printing):
            if isinstance(premises, MalletError):
                outcomes[module] = premises
            else:
                premises.sort(key=lambda premise: (premise.last_line, premise.name))
                rows = [{"module": module, **vars(premise)} for premise in premises]
                dataset.write("premises", module, rows, Origin(digest=digests[module]))
        return list(outcomes.items())

    def state_jobs(self, modules: Sequence[str], sources: Sources | None) -> list[Job]:
        """Call it once the premises are written. A module with no source gives its opening states alone."""
        library = self._library
        self._signatures = [{} for _ in self._datasets]
        for dataset, signatures in zip(self._datasets, self._signatures, strict=True):
            for module in library.modules:
                if dataset.holds("premises", module, Origin(digest=library.digests[module])):
                    table = dataset.read("premises", module)[0]
                    signatures.update(zip(table["name"].to_pylist(), table["signature"].to_pylist(), strict=True))
        jobs: list[Job] = []
        compiled = []
        for module in modules:
            source = sources.find(module) if sources and len(library.theorems(module)) else None
            origin = Origin(digest=library.digests[module], has_tactics=source is not None)
            if all(dataset.holds("states", module, origin) for dataset in self._datasets):
                jobs.append(partial(list, [(module, None)]))
            elif source:
                jobs.append(partial(self._from_source, module, source))
            else:
                compiled.append(module)
        return jobs + [partial(self._from_compiled, chunk) for chunk in _chunks(compiled)]

    def _names(self, modules: Sequence[str]) -> list[str]:
        library = self._library
        return [library.catalog.names[row] for module in modules for row in library.theorems(module)]

    def _ask(self, job: str, theorems_of: Sequence[str], **fields: object) -> Proofs:
        names = self._names(theorems_of)
        # The source's own `#eval` may print lines too. The answer is the last.
        *_, answer = self._library.toolchain.run(job, printings=self._printings, theorems=names, **fields)
        return Proofs.model_validate(json.loads(answer))

    def _from_source(self, module: str, source: dict[str, object]) -> list[Outcome]:
        try:
            proofs = self._ask("proofs", [module], module=module, source=source)
        except MalletError as error:
            advice = "If it needs options, give them with -D; or use --no-tactics."
            return [(module, MalletError(f"Cannot elaborate {module}. {advice} {error}"))]
        self._write_states(module, proofs, has_tactics=True)
        return [(module, None)]

    def _from_compiled(self, modules: Sequence[str]) -> list[Outcome]:
        def read(some: Sequence[str]) -> Iterator[tuple[str, None]]:
            proofs = self._ask("openings", some, modules=some)
            for module in some:
                self._write_states(module, proofs, has_tactics=False)
                yield module, None

        return list(read_each(read, modules))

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
