"""Paths as skills write them: from the skill's folder, or from a variable that holds a folder."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.checks.subject import Subject
from skillsight_model.hosts.host import Holds
from skillsight_model.skills.roots import Level
from skillsight_model.skills.shell import Command, Word

_PATH = re.compile(r"(?:(\$\{?\w+\}?|\{\w+\})/)?((?:[\w.@+-]++/)*+[\w.@+-]++)(?:#[\w-]*)?")
_INTERPRETER = re.compile(r"(?:ba|z|da)?sh|source|\.|python[\d.]*|node|bun|deno|tsx|ruby|perl|php")
_LAUNCHERS = frozenset({"$", "sudo", "exec", "time", "nohup", "env"})
_RUNNERS = frozenset({"uv", "uvx", "npx", "run"})


class WrittenPath(NamedTuple):
    base: Holds
    """The folder that its variable holds. Empty if it has none."""
    relative: str


def written_path(word: str) -> WrittenPath | None:
    """None for a word with a placeholder, a wildcard or a variable that says nothing of its use."""
    if not (found := _PATH.fullmatch(word)) or "..." in word:
        return None
    base = folder_named_by(found[1] or "")
    return None if found[1] and not base else WrittenPath(base, posixpath.normpath(found[2]))


def folder_named_by(variable: str) -> Holds:
    """What an author means by a variable, whether or not an agent replaces it."""
    if re.search(r"(?i)skill_?(?:dir|root|path|home)\b|\{baseDir", variable):
        return "skill"
    if re.search(r"PLUGIN_ROOT|extensionPath", variable):
        return "plugin"
    return "project" if "PROJECT_DIR" in variable else ""


def find(subject: Subject, path: WrittenPath) -> str | None:
    """The file or folder that a path leads to."""
    return next(filter(subject.exists, _candidates(subject, path)), None)


def _candidates(subject: Subject, path: WrittenPath) -> Iterator[str]:
    machine, own = subject.snapshot.layout.machine, own_folder(subject)
    folders = [] if path.base == "project" else [own]
    if path.base == "plugin":
        folders += folders_above(subject)
    elif path.base != "skill" and lies_in_its_project(subject):
        folders.append(machine.path(subject.skill.location.root.start))
    return (str(machine.resolve(f"./{path.relative}", folder)) for folder in folders)


def own_folder(subject: Subject) -> PurePath:
    return subject.snapshot.layout.machine.path(subject.skill.file.real).parent


def folders_above(subject: Subject) -> list[PurePath]:
    """Those around the skill's, nearest first, of which one may be its plugin's or project's."""
    layout, own = subject.snapshot.layout, own_folder(subject)
    inside = [folder for folder in own.parents if layout.in_project(str(folder))]
    return inside or list(own.parents[:3])


def lies_in_its_project(subject: Subject) -> bool:
    """Whether the skill is used in this project, and not in projects that we know nothing of."""
    root = subject.skill.location.root
    return root.level is Level.PROJECT and not (subject.is_published or root.plugin_folder)


def started_file(command: Command) -> tuple[Word, str] | None:
    """The word that names what a command runs, and its interpreter if it has one."""
    interpreter = ""
    for word in command.words:
        if _INTERPRETER.fullmatch(word.text) or word.text in _RUNNERS:
            interpreter = word.text
        elif word.text in ("-c", "-m", "-e"):
            return None
        elif not (word.text in _LAUNCHERS or word.is_assignment or word.text.startswith("-")):
            return word, interpreter
    return None
