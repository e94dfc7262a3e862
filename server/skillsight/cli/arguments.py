"""The commands and their options."""

from argparse import SUPPRESS, ArgumentParser, Namespace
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


def parse(argv: Sequence[str]) -> Namespace:
    """Options may stand between a command's words, as in `run x --yes key=value`."""
    parser = _build_parser()
    arguments, rest = parser.parse_known_args(argv)
    words = getattr(arguments, "arguments", getattr(arguments, "paths", None))
    if rest and (words is None or any(each.startswith("-") for each in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if words is not None:
        words += rest
    return arguments


def _build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="skillsight",
        description="Which of your skills does each agent really load, which copy wins, and why?",
        epilog=(
            "The current folder is the workspace. Exit status: 0 fine, 1 errors found, 2 wrong use."
        ),
    )
    parser.add_argument("--version", action="version", version=f"skillsight {__version__}")
    parser.set_defaults(format="text")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_skill_commands(commands)
    _add_assistant_commands(commands)
    _add_catalog_commands(commands)
    _add_running_commands(commands)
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
    parser.add_argument("--format", choices=("text", "json", *formats), default=SUPPRESS)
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
    for flag, availability, effect in (
        ("--enable", "enabled", "offer it to the model"),
        ("--disable", "disabled", "turn it off"),
        ("--explicit", "explicit", "load it only when it is named"),
        ("--reset", "default", "remove its override"),
    ):
        pair = partial(lambda availability, skill: (availability, skill), availability)
        mode.add_argument(
            flag, dest="overrides", action="append", type=pair, metavar="SKILL", help=effect
        )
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


def _add_catalog_commands(commands: Any) -> None:
    catalog = _command(
        commands, "catalog", "catalog:list_services", "list, sync or check service skills"
    )
    actions = catalog.add_subparsers(metavar="ACTION")
    _command(
        actions, "list", "catalog:list_services", "list the service skills, without any connection"
    )
    _command(actions, "sync", "catalog:sync", "fetch the catalog")
    _command(actions, "check", "catalog:check", "validate a catalog file").add_argument(
        "file", metavar="FILE"
    )


def _add_running_commands(commands: Any) -> None:
    run = _command(commands, "run", "running:run", "run a service skill or a skill")
    run.set_defaults(lasting=True)
    run.add_argument("name", metavar="NAME", help="a service skill's id, or a skill's name or key")
    run.add_argument(
        "arguments",
        nargs="*",
        metavar="SLOT=VALUE",
        help="other words are notes, or a skill's arguments",
    )
    run.add_argument(
        "--dry-run", action="store_true", help="show the route and the prompt, and run nothing"
    )
    run.add_argument(
        "--yes",
        action="store_true",
        help="agree to a cloud run, or to a project's skill for a catalog item",
    )

    runs = _command(commands, "runs", "history:runs", "list the runs, show one, or cancel one")
    runs.usage = "%(prog)s [ID | cancel ID] [--limit N] [--format {text,json}]"
    runs.add_argument("id", nargs="?", metavar="ID", help="its start will do")
    runs.add_argument("cancelled", nargs="?", help=SUPPRESS)
    runs.add_argument("--limit", type=int, default=50, metavar="N", help="how many to list")

    jobs = _command(commands, "jobs", "history:jobs", "list, change or fire the jobs")
    actions = jobs.add_subparsers(dest="action", metavar="ACTION")
    for action in ("pause", "resume", "remove"):
        _command(actions, action, "history:jobs", f"{action} a job").add_argument(
            "id", metavar="ID"
        )
    _command(actions, "now", "running:job_now", "run a job now").add_argument("id", metavar="ID")
    _command(actions, "tick", "running:tick", "run what is due, then exit; for cron").set_defaults(
        lasting=True
    )
    _command(actions, "work", "running:work", "stay and run jobs as they fall due").set_defaults(
        lasting=True
    )

    trust = _command(
        commands, "trust", "running:trust", "let this project's skills run, and agents start in it"
    )
    trust.add_argument("--revoke", action="store_true")


def _add_mode(parser: ArgumentParser) -> None:
    parser.add_argument("--mode", metavar="MODE", help="in place of the current one")


def _add_scope(parser: ArgumentParser, effect: str) -> None:
    parser.add_argument(
        "--user", dest="scope", action="store_const", const="user", default="project", help=effect
    )
