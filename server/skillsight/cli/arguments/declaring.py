"""How a command is declared."""

from argparse import SUPPRESS, ArgumentParser
from collections.abc import Sequence
from typing import Any


def command(
    commands: Any, name: str, handler: str, summary: str, formats: Sequence[str] = ()
) -> ArgumentParser:
    """`handler` is `module:function` in `cli`. The module is imported only if the command runs."""
    parser: ArgumentParser = commands.add_parser(
        name, help=summary, description=summary, allow_abbrev=False
    )
    parser.add_argument("--format", choices=("text", "json", *formats), default=SUPPRESS)
    parser.set_defaults(handler=handler, lasting=False)
    return parser


def add_mode(parser: ArgumentParser) -> None:
    parser.add_argument("--mode", metavar="MODE", help="in place of the current one")


def add_consent(parser: ArgumentParser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="agree to the preview")
    parser.add_argument("--dry-run", action="store_true", help="only show the preview")


def add_scope(parser: ArgumentParser, effect: str) -> None:
    parser.add_argument(
        "--user", dest="scope", action="store_const", const="user", default="project", help=effect
    )
