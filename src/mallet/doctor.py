"""The checks of `mallet doctor`."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mallet import __version__
from mallet.cache import cache_folder
from mallet.errors import MalletError, reading
from mallet.index.store import Store
from mallet.lean.programs import LEAN_VERSION, lean_version
from mallet.lean.toolchain import Toolchain
from mallet.lean.workspace import Workspace
from mallet.provers.slices import SLICES, TptpSlice
from mallet.select.learned import LearnedProofs
from mallet.select.models import is_url, load_selector
from mallet.service.clients.base import SELECT_SECONDS, calling
from mallet.service.engine import launch
from mallet.service.requests import Server

MIN_FREE_BYTES = 500 << 20
CONTRADICTION = {"symbols": ["Bool"], "facts": [["sym", 0], ["not", ["sym", 0]]]}


def lacking(toolchain: Toolchain, modules: list[str]) -> dict[str, list[str]]:
    """The `shortcuts` that do not compile on this Lean, and the `names` of Mathlib's that `modules` lack."""
    (line,) = toolchain.run("lacking", modules=modules)
    return dict(json.loads(line))


def check_lean() -> str:
    workspace = Workspace(Path.cwd())
    toolchain, version = workspace.toolchain, lean_version(workspace.folder)
    shortcuts = lacking(toolchain, [])["shortcuts"]
    caveat = "" if version == LEAN_VERSION else f". This version is untested: Mallet is tested on {LEAN_VERSION}"
    if shortcuts:
        caveat += f". It falls back on a slower or weaker way for {'; '.join(shortcuts)}"
    return f"{version} at {toolchain.lean}, and it loads Mallet from {toolchain.package().modules}{caveat}"


def check_mathlib() -> str:
    toolchain = Workspace(Path.cwd()).toolchain
    homes = [home for home in map(Path, toolchain.search_path) if (home / "Mathlib").is_dir()]
    if not homes:
        return "not used here"
    if not (homes[0] / "Mathlib.olean").exists():
        return "not checked, as only a part of it is built. `lake exe cache get` fetches the rest"
    if names := lacking(toolchain, ["Mathlib"])["names"]:
        raise MalletError(
            f"It lacks {', '.join(names)}. `hammer` works, but without the steps that name them. "
            "Update Mallet, or report these names."
        )
    return "has all that Mallet's rules name"


def check_cache() -> str:
    cache = cache_folder()
    with reading(cache, "a folder that can be written", "Set MALLET_CACHE to one."):
        cache.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache).close()
    if (free := shutil.disk_usage(cache).free) < MIN_FREE_BYTES:
        raise MalletError(f"{cache} has only {free >> 20} MiB free. Run `mallet cache prune`, or set MALLET_CACHE.")
    return f"{cache}, with {free >> 30} GiB free"


def check_learned() -> str:
    learned = LearnedProofs(cache_folder())
    if not (survey := learned.survey()).faults:
        return f"{len(survey.whole)} whole"
    kept = learned.rebuild(survey.whole)
    raise MalletError(
        f"{learned.path} was damaged ({survey.faults[0]}). It now holds the {len(survey.whole)} that were whole, "
        f"and the damaged file is kept as {kept.name}. Nothing more need be done."
    )


def check_index() -> str:
    store = Store(cache_folder())
    damaged = store.discard_damaged()
    whole = f"{len(store.entries())} whole entries"
    return f"{whole}, and {len(damaged)} damaged, now deleted, to be made again when needed" if damaged else whole


def check_engine() -> str:
    return f"{__version__}, process {launch.start(cache_folder()).pid}"


def check_prover(name: str) -> str:
    program = entry.command.split()[0] if isinstance(entry := SLICES[name], TptpSlice) else None
    outcome = launch.start(cache_folder()).call("prove", {"problem": CONTRADICTION, "slices": [name], "millis": 10_000})
    if outcome["status"] == "absent":
        return f"not used. It is optional: put `{program}` on PATH, and run `mallet engine stop`"
    if outcome["status"] != "proved":
        cure = f"Install `{program}` anew, or take it off PATH" if program else "Install Mallet anew"
        raise MalletError(f"It fails on a trivial problem ({outcome['detail'] or outcome['status']}). {cure}.")
    return "proves a trivial problem"


def check_model(model: str) -> str:
    if is_url(model):
        return check_server(model, "", "/max-new-premises")
    load_selector(model, cache_folder())
    return model


def check_server(url: str, token: str, route: str) -> str:
    with calling(Server(url=url, token=token), SELECT_SECONDS) as client:
        client.get(route).raise_for_status()
    return f"{url.rpartition('@')[2]} answers"


def checks() -> dict[str, Callable[[], str]]:
    """By name. A check returns what it found, or raises an error that names the cure."""
    found = {"Lean": check_lean, "Mathlib": check_mathlib, "cache": check_cache, "index": check_index}
    found["learned proofs"] = check_learned
    found["selector"] = partial(check_model, os.environ.get("MALLET_MODEL") or "shipped")
    if url := os.environ.get("MALLET_SERVER"):
        found["server"] = partial(check_server, url, os.environ.get("MALLET_TOKEN", ""), "/metrics")
    return found | {"engine": check_engine} | {name: partial(check_prover, name) for name in SLICES}
