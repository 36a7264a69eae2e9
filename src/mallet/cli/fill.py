"""`mallet fill`."""

from typing import Annotated

import typer

from mallet.cli import editing


def fill(
    paths: editing.Paths,
    write: Annotated[bool, typer.Option("--write", help="Change each file that then compiles.")] = False,
    json: editing.AsJson = False,
    only: editing.Only = None,
    timeout: editing.Timeout = 10,
    total_time: editing.TotalTime = None,
    conditional: editing.Conditional = False,
    options: editing.TacticOptions = None,
    verbose: editing.Verbose = False,
) -> None:
    """Hammer every `sorry`, and print a diff. Exits with 1 if a hole is left, and with 2 on an error."""
    from mallet.api.editing.fill import Filler
    from mallet.api.editing.run import Run

    settings = editing.settings_of(timeout, conditional, options)
    run = Run(write=write, only=only or (), total_time=total_time, **settings)
    editing.edit(Filler, paths, run, json, verbose)
