"""Where people keep the requests that should and should not trigger a skill."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import PurePath

from skillsight_model.text import newline_of

STARTER_PATH = "evals/trigger-evals.json"
"""From a skill's folder, where a new case file goes."""

_FOLDERS = ("evals", "eval", "tests")
_LISTS = r"(?:evals?|queries|fixtures|tests?|cases|prompts)(?:[-_]set)?"
_TRIGGERS = rf"(?:.+[-_.])?trigger(?:s|ing)?(?:[-_.]?{_LISTS})?|eval[-_](?:queries|set)"
_BY_SKILL = ("trigger", "triggers")
"""Folders in `evals` that hold one file for each skill."""

ListFolder = Callable[[PurePath], Sequence[str]]
"""The sorted names in a folder. There are none if it is not there."""


def is_case_file(path: PurePath) -> bool:
    """Whether a file is named and placed as one with cases, whichever skill they are for."""
    above = [folder.name for folder in path.parents[:2]]
    if above[1:] == ["evals"] and above[0] in _BY_SKILL:
        return path.suffix == ".json"
    in_evals = "evals" in above or "eval" in above
    return in_evals and (_lists_triggers(path.name) or lists_tasks(path.name))


def lists_tasks(name: str) -> bool:
    """Such a file tests what a skill does, so a prompt in it should trigger unless it says not."""
    return name == "evals.json"


def own_case_files(
    folder: PurePath, names: Iterable[str], above: Iterable[PurePath], listed: ListFolder
) -> Iterator[PurePath]:
    """The files of the skill in `folder`, which goes by `names`. `above` ends at its repository."""
    yield from (folder / name for name in listed(folder) if _lists_triggers(name))
    for kept_in in (name for name in _FOLDERS if name in listed(folder)):
        yield from _among(folder / kept_in, listed)
    for evals in (parent / "evals" for parent in above if "evals" in listed(parent)):
        for name in dict.fromkeys(names):
            if name in listed(evals):
                yield from _among(evals / name, listed)
            for kind in _BY_SKILL:
                if f"{name}.json" in listed(evals / kind):
                    yield evals / kind / f"{name}.json"


def shared_case_files(above: Iterable[PurePath], listed: ListFolder) -> Iterator[PurePath]:
    """The files that are no one skill's. Their cases count for the skills that they name."""
    for parent in above:
        if "evals" in listed(parent):
            yield from _among(parent / "evals", listed)


def starter_text(beside: str = "") -> str:
    """A new case file, with the line breaks of the text `beside` it. Its requests are empty."""
    lines = (
        "[",
        '  {"query": "", "should_trigger": true},',
        '  {"query": "", "should_trigger": false}',
        "]",
    )
    return "".join(line + newline_of(beside) for line in lines)


def _among(folder: PurePath, listed: ListFolder) -> list[PurePath]:
    names = [name for name in listed(folder) if _lists_triggers(name) or lists_tasks(name)]
    return [folder / name for name in sorted(names, key=lists_tasks)]


def _lists_triggers(name: str) -> bool:
    return bool(re.fullmatch(rf"(?:{_TRIGGERS})\.json", name, re.IGNORECASE))
