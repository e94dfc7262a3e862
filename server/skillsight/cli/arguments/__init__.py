"""The commands and their options."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NoReturn

from skillsight import __version__
from skillsight.cli.arguments.adapters import add_adapter_commands
from skillsight.cli.arguments.declaring import add_consent, add_mode, command
from skillsight.cli.arguments.market import add_market_commands
from skillsight.cli.arguments.running import (
    add_catalog_commands,
    add_eval_command,
    add_running_commands,
)
from skillsight.cli.arguments.skills import (
    add_assistant_commands,
    add_check_command,
    add_release_commands,
    add_skill_commands,
)
from skillsight.cli.arguments.switching import add_switch_commands
from skillsight.cli.arguments.workflows import add_workflow_commands
from skillsight_model.wording import code, nearest
from skillsight_protocol.errors import ErrorCode, SkillsightError


class _Parser(ArgumentParser):
    commands: Mapping[str, ArgumentParser] | None = None
    """Set at the top only."""

    def format_help(self) -> str:
        if self.commands is None:
            return super().format_help()
        from skillsight.cli.arguments.overview import overview

        return overview(self, self.commands)

    def error(self, message: str) -> NoReturn:
        raise SkillsightError(
            ErrorCode.INVALID_PARAMS,
            f"{message[0].upper()}{message[1:]}.",
            f"See `{self.prog} --help`.",
        )


def wants_json(argv: Sequence[str]) -> bool:
    """Known before parsing, so that a wrong use is reported in JSON too."""
    return "--format=json" in argv or ("--format", "json") in pairwise(argv)


def parse(argv: Sequence[str]) -> Namespace:
    """Options may stand between a command's words, as in `run x --yes key=value`."""
    argv = argv or ["--help"]
    parser = build_parser(argv[0])
    arguments, rest = parser.parse_known_args(argv)
    words = getattr(arguments, "arguments", getattr(arguments, "paths", None))
    if rest and (words is None or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if words is not None:
        words += rest
    return arguments


def build_parser(wanted: str = "--help") -> ArgumentParser:
    """Declaring commands takes time, so it stops at the group that has the wanted one."""
    parser = _Parser(
        prog="skillsight",
        description="Which of your skills does each agent really load, which copy wins, and why?",
        epilog=(
            "Start with `skillsight status`. The current folder is the workspace.\n"
            "Exit status: 0 fine, 1 errors found, 2 wrong use."
        ),
    )
    parser.add_argument("--version", action="version", version=f"skillsight {__version__}")
    parser.set_defaults(format="text")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    parser.commands = commands.choices
    for add_group in (
        add_check_command,
        add_skill_commands,
        _add_server_commands,
        add_assistant_commands,
        add_switch_commands,
        _add_change_commands,
        add_release_commands,
        add_eval_command,
        add_catalog_commands,
        add_running_commands,
        add_adapter_commands,
        add_market_commands,
        add_workflow_commands,
    ):
        if wanted not in commands.choices:
            add_group(commands)
    is_unknown = wanted not in commands.choices and not wanted.startswith("-")
    if is_unknown and (near := nearest(wanted, commands.choices, edits=2)):
        message = f"{code(wanted)} is not a command."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, f"Did you mean {code(near)}?")
    return parser


def _add_change_commands(commands: Any) -> None:
    summary = "rename a skill and all that certainly means it"
    rename = command(commands, "rename", "renaming:rename", summary)
    rename.add_argument("old", metavar="OLD", help="a name or a key")
    rename.add_argument("new", metavar="NEW")
    add_consent(rename)
    _add_unify(commands)
    add_consent(command(commands, "undo", "changes:undo", "take back the last change made here"))


def _add_unify(commands: Any) -> None:
    summary = "give every agent in use the same skills, from one copy"
    unify = command(commands, "unify", "unifying:unify", summary)
    unify.add_argument("arguments", nargs="*", metavar="NAME", help="by default all skills")
    unify.add_argument(
        "-g", "--global", dest="at_home", action="store_true", help="the skills in your home"
    )
    unify.add_argument(
        "--check", action="store_true", help="change nothing, and fail if there is work to do"
    )
    unify.add_argument(
        "--keep", action="append", default=[], metavar="KEY", help="of copies that differ, this one"
    )
    unify.add_argument("--copy", action="store_true", help="make copies in place of links")
    add_consent(unify)


def _add_server_commands(commands: Any) -> None:
    summary = "print the script that completes commands and skills in a shell"
    completion = command(commands, "completion", "shell_completion:completion", summary)
    completion.add_argument("shell", nargs="?", choices=("bash", "zsh", "fish", "powershell"))
    completion.add_argument("--names", action="store_true", help="print the names that it offers")
    mcp = command(
        commands, "mcp", "mcp:mcp", "offer the skills to any agent over MCP, on stdin and stdout"
    )
    mcp.set_defaults(lasting=True)
    add_mode(mcp)
    serve = command(commands, "serve", "serve:serve", "run the language server on stdin and stdout")
    serve.set_defaults(lasting=True)
    serve.add_argument(
        "--stdio", action="store_true", help="the only transport; some editors pass it"
    )
    serve.add_argument(
        "--path-map",
        dest="mounts",
        action="append",
        default=[],
        metavar="CLIENT=SERVER",
        help="the editor knows the folder SERVER as CLIENT; may be repeated",
    )
