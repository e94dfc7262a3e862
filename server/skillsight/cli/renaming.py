"""The `rename` command."""

from argparse import Namespace

from skillsight.cli.changes import consent_of, run_change
from skillsight.cli.output import Output
from skillsight.operations import renaming
from skillsight_protocol.renaming import RenameParams


def rename(arguments: Namespace, out: Output) -> int:
    params = RenameParams(arguments.old, arguments.new, **consent_of(arguments, out))
    return run_change(renaming.rename, params, arguments, out)
