"""The commands that look at skills, or edit them."""

from functools import partial
from typing import Any

from skillsight.cli.arguments.declaring import add_mode, add_scope, command
from skillsight_model.hosts import HOSTS, UPLOAD
from skillsight_model.wording import listed

_HOST = listed(HOSTS, "or")


def add_check_command(commands: Any) -> None:
    summary = "report what keeps skills from working"
    check = command(commands, "check", "check:check", summary, ("sarif", "github"))
    check.add_argument(
        "paths", nargs="*", metavar="PATH", help="skills or folders; by default the project"
    )
    check.add_argument(
        "--host", metavar="AGENT", help=f"consider one agent: {_HOST}; or {UPLOAD}, for an upload"
    )
    check.add_argument("--since", metavar="REV", help="only what is new since a git revision")
    check.add_argument(
        "--exclude", action="append", default=[], metavar="GLOB", help="pass over these paths"
    )
    check.add_argument(
        "--fail-on",
        choices=("error", "warning", "hint", "never"),
        default="error",
        help="the mildest finding that gives exit status 1",
    )
    check.add_argument("--fix", action="store_true", help="apply the safe fixes")
    check.add_argument("--diff", action="store_true", help="show the safe fixes and write nothing")
    check.add_argument("--ungrouped", action="store_true", help="show each of many like findings")


def add_skill_commands(commands: Any) -> None:
    summary = "show all skills in all your agents, and what would help most"
    status = command(commands, "status", "status:status", summary)
    status.add_argument("--host", metavar="AGENT", help=f"only one agent: {_HOST}")
    status.add_argument(
        "--all", action="store_true", help="also the healthy skills, and full lists"
    )
    _add_model(status)

    listing = command(commands, "list", "skills:list_skills", "list the skills")
    listing.add_argument("--host", metavar="AGENT", help=f"as one agent sees them: {_HOST}")
    _add_model(listing)
    add_mode(listing)

    why = command(
        commands, "why", "skills:why", "show every copy of a skill, and your agents' verdicts"
    )
    why.add_argument("name", metavar="NAME", help="a name, a folder or a key")
    why.add_argument("--all", action="store_true", help="also the agents that you do not use")

    rule = command(commands, "rule", "check:rule", "list the rules, or explain one")
    rule.add_argument("code", nargs="?", metavar="CODE")


def add_release_commands(commands: Any) -> None:
    summary = "say what changes for each agent since a git revision"
    diff = command(commands, "diff", "releasing:diff", summary, ("markdown",))
    diff.add_argument("revision", metavar="REV", help="such as origin/main; REV... for the fork")
    diff.add_argument("--host", metavar="AGENT", help=f"consider one agent: {_HOST}")

    pack = command(commands, "pack", "releasing:pack", "write a skill as a zip for claude.ai")
    pack.add_argument("skill", metavar="SKILL", help="a name, a key or a path")
    pack.add_argument("-o", "--output", metavar="FILE", help="by default NAME.zip")


def _add_model(parser: Any) -> None:
    parser.add_argument("--model", help="the model that the agent runs, which can set its budget")


def add_assistant_commands(commands: Any) -> None:
    show = command(commands, "show", "assistant:show", "print a skill as a model gets it")
    show.add_argument("name", metavar="NAME", help="a name or a key")
    show.add_argument("arguments", nargs="*", metavar="ARG")
    show.add_argument("--host", metavar="AGENT", help="as one agent would send it")
    show.add_argument("--yes", action="store_true", help="approve mounting its workflows")
    add_mode(show)

    listing = command(
        commands, "listing", "assistant:listing", "print the skills that a model may pick"
    )
    listing.add_argument("--host", metavar="AGENT", help="as one agent shows them to its model")
    _add_model(listing)
    add_mode(listing)

    mode = command(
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
    add_scope(mode, "write your own settings, not the project's")

    new = command(commands, "new", "assistant:new", "scaffold a skill that every agent loads")
    new.add_argument("name", metavar="NAME")
    new.add_argument("--description", metavar="TEXT")
    add_scope(new, "put it in your home, not in the project")

    link = command(
        commands,
        "link",
        "assistant:link",
        "link a skill into the root of an agent that cannot see it",
    )
    link.add_argument("name", metavar="NAME", help="a name or a key")
    link.add_argument("--host", metavar="AGENT", required=True, help=_HOST)
