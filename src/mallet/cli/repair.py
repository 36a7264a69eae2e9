"""`mallet repair`."""

from typing import Annotated

import typer

from mallet.cli import editing


def repair(
    paths: editing.Paths,
    write: Annotated[bool, typer.Option("--write", help="Change each file in which something was mended.")] = False,
    json: editing.AsJson = False,
    only: editing.Only = None,
    timeout: editing.Timeout = 10,
    total_time: editing.TotalTime = None,
    conditional: editing.Conditional = False,
    options: editing.TacticOptions = None,
    keep_deprecated: Annotated[
        bool, typer.Option("--keep-deprecated", help="Leave deprecated names in proofs that compile.")
    ] = False,
    verbose: editing.Verbose = False,
) -> None:
    """Mend the proofs that no longer compile, and print a diff. Exits with 1 if an error is left."""
    from mallet.api.editing.repair import Mender
    from mallet.api.editing.run import Run

    settings = editing.settings_of(timeout, conditional, options)
    run = Run(write=write, only=only or (), total_time=total_time, renames=not keep_deprecated, **settings)
    editing.edit(Mender, paths, run, json, verbose)
