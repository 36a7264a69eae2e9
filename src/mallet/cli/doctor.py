"""`mallet doctor`."""

import typer

from mallet.errors import MalletError


def doctor() -> None:
    """Check Lean, the cache, the index, the selector, the engine and the provers. Exits with 1 if one needs a cure."""
    from mallet.doctor import checks

    status = 0
    for name, check in checks().items():
        try:
            print(f"ok       {name}: {check()}", flush=True)
        except (MalletError, OSError) as error:
            print(f"PROBLEM  {name}: {error}", flush=True)
            status = 1
            # The remaining checks are of provers, which the engine runs.
            if name == "engine":
                break
    raise typer.Exit(status)
