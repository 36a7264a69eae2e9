"""Many clients select from one `mallet serve`. It prints the errors, the times and the server's memory."""

import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from secrets import token_hex
from statistics import median
from typing import Annotated

import httpx
import psutil
import typer

from mallet.cache import cache_folder
from mallet.index.facts import Fact, Facts
from mallet.index.store import Store
from mallet.lean.toolchain import Toolchain
from mallet.service.requests import TeamQuery

LOCAL_LEMMAS = 20
MARKS = 4


def main(
    modules: Annotated[list[str], typer.Argument(help="Modules on LEAN_PATH. What they import is included.")],
    clients: Annotated[int, typer.Option(min=1)] = 32,
    selections: Annotated[int, typer.Option(min=MARKS)] = 10_000,
) -> None:
    toolchain, store = Toolchain.from_environment(), Store(cache_folder())
    digests = store.digests(toolchain, toolchain.indexable(modules))
    read = (facts for facts in store.facts(toolchain, digests).values() if isinstance(facts, Facts))
    theorems = [fact for facts in read for fact in facts.each() if fact.is_theorem]
    tokens = [token_hex() for _ in range(clients)]

    def select(number: int) -> float | None:
        """A library's statement is the goal. Each call brings one new local lemma, as an edit would."""
        goal, *others = random.Random(number).choices(theorems, k=LOCAL_LEMMAS + 1)
        facts: list[tuple[int, Fact | None]] = list(enumerate(others[1:], selections))
        facts.append((number, others[0]))
        query = TeamQuery(
            library=0,
            modules=list(digests.values()),
            goal=goal.features,
            count=32,
            locals=[digest for digest, _ in facts],
            facts=facts,
        )
        headers, start = {"Authorization": f"Bearer {tokens[number % clients]}"}, time.perf_counter()
        answer = client.post("/v1/select", json=query.model_dump(by_alias=True), headers=headers)
        return time.perf_counter() - start if answer.is_success and answer.json()["names"] else None

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tokens").write_text("\n".join(tokens))
        program = str(Path(sys.executable).with_name("mallet"))
        command = [program, "serve", *modules, "--port=0", f"--tokens={folder}/tokens"]
        server = psutil.Popen(command, stdout=subprocess.PIPE, text=True)
        try:
            url = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=url, timeout=60) as client, ThreadPoolExecutor(clients) as pool:
                times, start = [], time.perf_counter()
                for done, seconds in enumerate(pool.map(select, range(selections)), 1):
                    times.append(seconds)
                    if done % (selections // MARKS) == 0:
                        print(f"after {done}: {server.memory_info().rss >> 20} MiB", flush=True)
        finally:
            server.terminate()
    answered = [seconds for seconds in times if seconds is not None]
    print(f"{len(times) - len(answered)} errors, on {len(theorems)} theorems;", end=" ")
    print(f"{len(times) / (time.perf_counter() - start):.0f} a second; median wait {1000 * median(answered):.0f} ms")


if __name__ == "__main__":
    typer.run(main)
