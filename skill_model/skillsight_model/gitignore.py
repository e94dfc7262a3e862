"""The patterns of one `.gitignore`, matched against one entry of a folder at a time.

A walk asks about every folder of a repository, so the cost must not grow with the number of
patterns: an entry's name alone, looked up once, rules out nearly all of them.
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase, translate
from typing import NamedTuple

_ANY_FOLDERS = "**"
_WILDCARDS = frozenset("*?[")
_SPECIAL = r"\\(?P<escaped>.)|\[(?P<set>[!^]?+\]?+(?:\[:\w+:\]|\\.|[^\]])*+)\]|[\[\\]"
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": " \t",
    "cntrl": "\0-\x1f\x7f",
    "digit": "0-9",
    "graph": '"-~!',
    "lower": "a-z",
    "print": " -~",
    "punct": '"-.!:-@[-\\^-`{-~',
    "space": " \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


class _Pattern(NamedTuple):
    name: str
    """The last part, as `fnmatch` spells it."""
    above: tuple[str, ...] | None
    """The parts before it. None if it matches at any depth."""
    landmark: str
    """Text that every matching path has."""
    only_folders: bool
    ignores: bool
    """False after `!`."""


class Patterns:
    def __init__(self, text: str) -> None:
        lines = reversed(re.split("\r?\n", _bytewise(text)))  # The last match counts.
        self._patterns = [pattern for line in lines if (pattern := _parse(line))]
        self._for_any_name = [pattern for pattern in self._patterns if pattern.name == "*"]
        self._landmarks = _any_of(re.escape(pattern.landmark) for pattern in self._for_any_name)
        names = {pattern.name for pattern in self._patterns} - {"*"}
        self._plain_names = {name for name in names if _WILDCARDS.isdisjoint(name)}
        self._wild_names = _any_of(map(translate, names - self._plain_names))
        self._by_name: dict[str, list[_Pattern]] = {}

    def __len__(self) -> int:
        return len(self._patterns)

    def ignores(self, path: str, is_folder: bool) -> bool | None:
        """None if no pattern matches. `path` has slashes, and counts from the file's folder.

        It says nothing of the folders above the path: a walk has asked about those already.
        """
        folder, _, name = _bytewise(path).rpartition("/")
        if name in self._plain_names or self._wild_names.match(name):
            candidates = self._matching(name)
        elif self._landmarks.search(folder):
            candidates = self._for_any_name
        else:
            return None
        for pattern in candidates:
            if (is_folder or not pattern.only_folders) and (
                pattern.above is None
                or (pattern.landmark in folder and _folder_matches(pattern.above, folder))
            ):
                return pattern.ignores
        return None

    def _matching(self, name: str) -> list[_Pattern]:
        if name not in self._by_name:
            self._by_name[name] = [
                pattern for pattern in self._patterns if _part_matches(pattern.name, name)
            ]
        return self._by_name[name]


def _any_of(expressions: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(list(expressions) or ["(?!)"]))


def _bytewise(text: str) -> str:
    """One character for each byte, since that is what git's `?` and `[a-z]` match."""
    return text if text.isascii() else text.encode(errors="surrogateescape").decode("latin-1")


def _part_matches(glob: str, name: str) -> bool:
    return glob == name if _WILDCARDS.isdisjoint(glob) else fnmatchcase(name, glob)


def _folder_matches(globs: tuple[str, ...], folder: str) -> bool:
    names = folder.split("/") if folder else []
    reached = {0}  # How many of the names the globs so far can have matched.
    for glob in globs:
        if glob == _ANY_FOLDERS:
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {
                at + 1 for at in reached if at < len(names) and _part_matches(glob, names[at])
            }
        if not reached:
            return False
    return len(names) in reached


def _parse(line: str) -> _Pattern | None:
    """None for a comment, and for a line that git finds malformed and never matches."""
    text = line.rstrip(" ")
    if text != line and (len(text) - len(text.rstrip("\\"))) % 2:
        text += " "  # A backslash keeps one trailing space.
    written = text.removeprefix("!").removesuffix("/")
    if not written or text.startswith("#"):
        return None
    try:
        parts = _as_fnmatch(written.removeprefix("/")).split("/")
    except (ValueError, KeyError):
        return None
    parts = [_ANY_FOLDERS if len(part) > 1 and not part.strip("*") else part for part in parts]
    *above, name = [*parts, "*"] if parts[-1] == _ANY_FOLDERS else parts
    landmark = max(filter(_WILDCARDS.isdisjoint, above), key=len, default="")
    anchored = tuple(above) if "/" in written else None
    return _Pattern(name, anchored, landmark, text.endswith("/"), not text.startswith("!"))


def _as_fnmatch(pattern: str) -> str:
    """git has backslashes, `[^a]` and `[[:digit:]]`, which `fnmatch` lacks."""

    def respelt(match: re.Match[str]) -> str:
        if character := match["escaped"]:
            return f"[{character}]" if character in _WILDCARDS else character
        if not (members := match["set"]):
            raise ValueError("A bracket is not closed, or a backslash escapes nothing.")
        members = re.sub(r"\\(.)", r"\1", re.sub(r"^\^", "!", members)).replace("/", "")
        return "[" + re.sub(r"\[:(\w+):\]", lambda named: _CLASSES[named[1]], members) + "]"

    return re.sub(_SPECIAL, respelt, pattern) if "[" in pattern or "\\" in pattern else pattern
