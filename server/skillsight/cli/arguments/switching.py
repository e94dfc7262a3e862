"""The commands that turn skills off and on in the agents."""

from argparse import ArgumentParser
from typing import Any

from skillsight.cli.arguments.declaring import add_consent, command

_SCOPES = (
    (("--local",), "local", "your own settings for this project"),
    (("--shared",), "project", "the project's settings, which teammates get"),
    (("-g", "--global", "--user"), "user", "your settings for all projects"),
)


def add_switch_commands(commands: Any) -> None:
    _add_switch(commands, "disable", "turn skills off in your agents' own settings")
    hide = _add_switch(commands, "hide", "keep skills from the model, and leave them callable")
    hide.add_argument(
        "--unused", action="store_true", help="all that no agent has a record of using"
    )
    _add_switch(commands, "enable", "turn skills on again, or show hidden ones to the model")


def _add_switch(commands: Any, name: str, summary: str) -> ArgumentParser:
    parser = command(commands, name, f"switching:{name}", summary)
    parser.add_argument("arguments", nargs="*", metavar="NAME", help="a name, or one copy's key")
    parser.add_argument("--host", metavar="AGENT", help="one agent, not all that are in use")
    scopes = parser.add_mutually_exclusive_group()
    for flags, scope, settings in _SCOPES:
        scopes.add_argument(
            *flags, dest="scope", action="store_const", const=scope, help=f"write {settings}"
        )
    parser.add_argument(
        "--plugin",
        action="store_true",
        help="switch a whole plugin, where its skills have no switches",
    )
    parser.add_argument(
        "--edit-skill",
        action="store_true",
        help="edit the skill's own files, where the settings have no switch",
    )
    add_consent(parser)
    return parser
