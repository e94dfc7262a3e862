"""The commands and their options."""

from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NoReturn

from skillsight import __version__
from skillsight_protocol.errors import ErrorCode, SkillsightError

_HOST = "claude-code, codex, opencode, cursor or bitfun"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SkillsightError(
            ErrorCode.INVALID_PARAMS,
            f"{message[0].upper()}{message[1:]}.",
            f"See `{self.prog} --help`.",
        )


def wants_json(argv: Sequence[str]) -> bool:
    """Known before parsing, so that a wrong use is reported in JSON too."""
    return "--format=json" in argv or ("--format", "json") in pairwise(argv)


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="skillsight",
        description="Which of your skills does each agent really load, which copy wins, and why?",
        epilog=(
            "The current folder is the workspace. Exit status: 0 fine, 1 errors found, 2 wrong use."
        ),
    )
    parser.add_argument("--version", action="version", version=f"skillsight {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_skill_commands(commands)
    _add_assistant_commands(commands)
    mcp = _command(
        commands, "mcp", "mcp:mcp", "offer the skills to any agent over MCP, on stdin and stdout"
    )
    mcp.set_defaults(lasting=True)
    _add_mode(mcp)
    serve = _command(
        commands, "serve", "serve:serve", "run the language server on stdin and stdout"
    )
    serve.set_defaults(lasting=True)
    serve.add_argument(
        "--stdio", action="store_true", help="the only transport; some editors pass it"
    )
    return parser


def _command(
    commands: Any, name: str, handler: str, summary: str, formats: Sequence[str] = ()
) -> ArgumentParser:
    parser: ArgumentParser = commands.add_parser(
        name, help=summary, description=summary, allow_abbrev=False
    )
    parser.add_argument("--format", choices=("text", "json", *formats), default="text")
    parser.set_defaults(handler=handler, lasting=False)
    return parser


def _add_skill_commands(commands: Any) -> None:
    summary = "report what keeps skills from working"
    check = _command(commands, "check", "check:check", summary, ("sarif", "github"))
    check.add_argument(
        "paths", nargs="*", metavar="PATH", help="skills or folders; by default the project"
    )
    check.add_argument("--host", metavar="AGENT", help=f"consider one agent: {_HOST}")
    check.add_argument("--fix", action="store_true", help="apply the safe fixes")
    check.add_argument("--diff", action="store_true", help="show the safe fixes and write nothing")

    listing = _command(commands, "list", "skills:list_skills", "list the skills")
    listing.add_argument("--host", metavar="AGENT", help=f"as one agent sees them: {_HOST}")

    _add_mode(listing)

    why = _command(
        commands, "why", "skills:why", "show every copy of a skill, and each agent's verdict"
    )
    why.add_argument("name", metavar="NAME", help="a name, a folder or a key")

    rule = _command(commands, "rule", "check:rule", "list the rules, or explain one")
    rule.add_argument("code", nargs="?", metavar="CODE")


def _add_assistant_commands(commands: Any) -> None:
    show = _command(commands, "show", "assistant:show", "print a skill as a model gets it")
    show.add_argument("name", metavar="NAME", help="a name or a key")
    show.add_argument("arguments", nargs="*", metavar="ARG")
    show.add_argument("--host", metavar="AGENT", help="as one agent would send it")
    _add_mode(show)

    _add_mode(
        _command(commands, "listing", "assistant:listing", "print the skills that a model may pick")
    )

    mode = _command(
        commands, "mode", "assistant:mode", "show or switch the mode, or change what is on in one"
    )
    mode.add_argument(
        "mode", nargs="?", metavar="MODE", help="switch to it; with an option below, change it"
    )
    changes = mode.add_mutually_exclusive_group()
    for flag, availability, effect in (
        ("--enable", "enabled", "offer it to the model"),
        ("--disable", "disabled", "turn it off"),
        ("--explicit", "explicit", "load it only when it is named"),
        ("--reset", "default", "remove its override"),
    ):
        pair = partial(lambda availability, skill: (availability, skill), availability)
        changes.add_argument(flag, dest="override", type=pair, metavar="SKILL", help=effect)
    _add_scope(mode, "write your own settings, not the project's")

    new = _command(commands, "new", "assistant:new", "scaffold a skill that every agent loads")
    new.add_argument("name", metavar="NAME")
    new.add_argument("--description", metavar="TEXT")
    _add_scope(new, "put it in your home, not in the project")

    link = _command(
        commands,
        "link",
        "assistant:link",
        "link a skill into the root of an agent that cannot see it",
    )
    link.add_argument("name", metavar="NAME", help="a name or a key")
    link.add_argument("--host", metavar="AGENT", required=True, help=_HOST)


def _add_mode(parser: ArgumentParser) -> None:
    parser.add_argument("--mode", metavar="MODE", help="in place of the current one")


def _add_scope(parser: ArgumentParser, effect: str) -> None:
    parser.add_argument(
        "--user", dest="scope", action="store_const", const="user", default="project", help=effect
    )
