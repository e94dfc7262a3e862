"""`completion`: the script that completes our commands in a shell, and the names that it offers."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

import shtab

from skillsight.cli.arguments import build_parser
from skillsight.cli.output import Output, here
from skillsight.operations.skills import skill_names
from skillsight_model.checks.table import RULES
from skillsight_model.hosts import HOSTS
from skillsight_protocol.errors import ErrorCode, SkillsightError

_WORDS = {"AGENT": HOSTS, "CODE": RULES}
_SKILLS = ("NAME", "OLD", "SKILL")
_FILES = ("FILE", "PATH", "SOURCE")
_NAMES_NO_SKILL = {("new", "name"), ("install", "skills"), ("bind", "service")}
_HARMLESS = re.compile(r"\w[\w.:-]*")
"""A shell expands the words that it is offered, and a skill's name may be any text."""


def completion(arguments: Namespace, out: Output) -> int:
    if arguments.names:
        text = "".join(f"{name}\n" for name in skill_names(here()) if _HARMLESS.fullmatch(name))
    elif arguments.shell:
        parser = build_parser()
        _offer_values(parser)
        text = shtab.complete(parser, arguments.shell)
    else:
        hint = "For example: `skillsight completion bash`."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "Name your shell.", hint)
    if out.as_json:
        out.data({"text": text})
    else:
        out.text(text)
    return 0


def _offer_values(top: ArgumentParser) -> None:
    """What a value is called in the help says what can stand there."""
    names = f"{top.prog} completion --names"
    # shtab's own form for zsh would ask once, as the shell starts, and not in each project.
    skills = shtab.cmd(names) | {"zsh": rf"{{compadd -- \$({names})}}"}
    for parser in _with_commands(top):
        for action in parser._actions:
            place = parser.prog.split()[-1], action.dest
            if action.metavar in _WORDS:
                action.choices = list(_WORDS[str(action.metavar)])
            elif action.metavar in _FILES:
                vars(action)["complete"] = shtab.FILE
            elif action.metavar in _SKILLS and place not in _NAMES_NO_SKILL:
                vars(action)["complete"] = skills


def _with_commands(parser: ArgumentParser) -> Iterator[ArgumentParser]:
    yield parser
    for action in parser._actions:
        for command in action.choices.values() if isinstance(action.choices, dict) else ():
            yield from _with_commands(command)
