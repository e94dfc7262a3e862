"""`serve`."""

from argparse import Namespace

from skillsight.cli.output import Output
from skillsight.lsp.server import create_server


def serve(arguments: Namespace, out: Output) -> int:
    return create_server().run()
