"""What keeps Pi from single skills of a root: ignore files, and the patterns in its settings."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model import gitignore
from skillsight_model.hosts.gates import BehindTopSkill, behind_top_skill
from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.parsers.wildcards import fits
from skillsight_model.machine import Place, relative
from skillsight_model.skills.roots import SKILL_FILE, Location
from skillsight_model.wording import code

_IGNORE_FILES = (".gitignore", ".ignore", ".fdignore")
_GLOB_PARTS = {"/**/": "/(?:.*/)?", "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class Patterns(NamedTuple):
    """One list of patterns: `!glob` excludes, `+path` brings back, and `-path` has the last word.

    If there are plain globs, a skill has to match one of them too.
    """

    written: tuple[str, ...]
    base: PurePath
    file: str
    """The file that holds them, ready for a message."""

    def gate(self, path: PurePath) -> Gate | None:
        targets = [path, path.parent] if path.name == SKILL_FILE else [path]
        exact = {text for at in targets for text in (relative(at, self.base), at.as_posix())}
        names = exact | {target.name for target in targets}

        def matching(sign: str) -> list[str]:
            return [
                sign + text
                for text in self._with_sign(sign)
                if (text.removeprefix("./") in exact if sign in ("+", "-") else _fits(text, names))
            ]

        if excluding := matching("-") or (not matching("+") and matching("!")):
            reason = f"{code(excluding[0])} in {self.file} turns it off."
            return Gate(reason, "Remove that pattern.", "disabled", final=True)
        if self._with_sign("") and not (matching("") or matching("+")):
            reason = f"It matches none of the patterns for skills in {self.file}."
            return Gate(reason, "Add one that it matches.", "disabled", final=True)
        return None

    def _with_sign(self, sign: str) -> list[str]:
        return [text[len(sign) :] for text in self.written if sign_of(text) == sign]


def sign_of(pattern: str) -> str:
    return pattern[0] if pattern.startswith(("!", "+", "-")) else ""


def is_glob(entry: str) -> bool:
    return "*" in entry or "?" in entry


def _fits(glob: str, names: set[str]) -> bool:
    return any(fits(glob, _GLOB_PARTS, name) for name in names)


class _IgnoreFile(NamedTuple):
    prefix: str
    """Its folder, counted from the root, like its lines."""
    lines: str
    shown: str


class Filter(NamedTuple):
    """All that stops single skills of one root."""

    root: PurePath
    top_skill: BehindTopSkill | None
    ignore_files: tuple[_IgnoreFile, ...]
    patterns: tuple[Patterns, ...]

    def gate_for(self, location: Location) -> Gate | None:
        path = type(self.root)(location.path)
        gates = (
            self.top_skill.gate_for(location) if self.top_skill else None,
            self._ignore_gate(path) if self.ignore_files else None,
            *(patterns.gate(path) for patterns in self.patterns),
        )
        return next(filter(None, gates), None)

    def _ignore_gate(self, path: PurePath) -> Gate | None:
        """It asks about each folder on the way down. Case does not count."""
        parts = relative(path, self.root).lower().split("/")
        for depth in range(1, len(parts) + 1):
            entry, is_folder = "/".join(parts[:depth]), depth < len(parts)
            for file in reversed(self.ignore_files):
                ignored = None
                if entry.startswith(file.prefix):
                    ignored = _compiled(file.lines).ignores(entry, is_folder)
                if ignored:
                    reason = f"{file.shown} ignores it, and Pi obeys such a file inside a root."
                    return Gate(reason, "Move that line to an ignore file above the root.")
                if ignored is False:
                    break
        return None


_compiled = lru_cache(maxsize=64)(gitignore.Patterns)


def filter_for(place: Place, root: PurePath, patterns: Sequence[Patterns]) -> Filter | None:
    top_skill, ignore_files = behind_top_skill(place, root), tuple(_ignore_files(place, root))
    kept = tuple(listed for listed in patterns if listed.written)
    if top_skill or ignore_files or kept:
        return Filter(root, top_skill, ignore_files, kept)
    return None


def _ignore_files(place: Place, root: PurePath) -> Iterator[_IgnoreFile]:
    """Those in the root, and each `.gitignore` one folder down."""
    below = place.files.folders(root, holding=".gitignore")
    files = [*(("", name) for name in _IGNORE_FILES), *((f"{at}/", ".gitignore") for at in below)]
    for prefix, name in files:
        if text := place.files.text(root / prefix / name):
            # Pi puts the folder before each line, in place of any slash that starts it.
            lines = [
                ("!" if line.startswith("!") else "") + prefix + re.sub("^!?/?", "", line)
                for line in text.splitlines()
                if line.strip() and not line.lstrip().startswith("#")
            ]
            shown = place.quote(root / prefix / name)
            yield _IgnoreFile(prefix.lower(), "\n".join(lines).lower(), shown)
