"""Deciding whether a path that is written in a file leads through the skill's folder."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts import HOSTS
from skillsight_model.hosts.mentions import Anchor
from skillsight_model.machine import is_within
from skillsight_model.renaming.target import CERTAIN, Judgement, Target, doubtful, unlikely
from skillsight_model.skills.document import Document
from skillsight_model.text import Span, line_at
from skillsight_model.wording import code

_LONGEST_PATH = 1000
_FOLDERS_BEFORE = re.compile(r"[\w.~@+*/\\-]*+")
"""Matched against the text before a name, read backwards."""
_VARIABLE_BEFORE = re.compile(r"""\$(?:\{\{([^{}]*)\}\}|\{([^{}]*)\}|\(([^()]*)\)|(\w+))["']?\Z""")
_NAME_GOES_ON = re.compile(r"\.\w|[~+@%]\w|\*(?!\*)")
_CHANGES_FOLDER = re.compile(r"(?<![\w-])(?:cd|pushd|-C|--prefix|--cwd)\s")
_COMMON_VARIABLES = {
    **dict.fromkeys(("HOME", "USERPROFILE", "userHome"), Anchor.HOME),
    **dict.fromkeys(
        ("GITHUB_WORKSPACE", "github.workspace", "CI_PROJECT_DIR", "git rev-parse --show-toplevel"),
        Anchor.REPOSITORY,
    ),
    **dict.fromkeys(("PWD", "pwd", "CURDIR", "workspaceFolder"), Anchor.ABOVE_FILE),
}


def judge_path(target: Target, path: str, document: Document, name: Span) -> Judgement | None:
    """Judge the folder's name as a part of a path. None if it does not stand in one."""
    text = document.text
    start, written = _path_up_to(text, name)
    in_link = any(link.touches(name.start) for link in document.body.links)
    if "/" not in written and not (in_link or text[name.end : name.end + 1] in ("/", "\\")):
        return None
    if written == f"/{name.of(text)}" and not _variable_before(text, start, name):
        return None
    if _NAME_GOES_ON.match(text, name.end):
        is_pattern = text[name.end] == "*" and _looks_like_it(target, written)
        return doubtful("it is a pattern") if is_pattern else unlikely("it is another file's name")

    ways = list(_ways_to_read(target, path, text, Span(start, name.end), in_link))
    leads_to = next(filter(None, (target.real_path(str(way)) for way in ways)), None)
    if leads_to == target.folder:
        before = text[line_at(text, start).start : start]
        if target.namesakes and _CHANGES_FOLDER.search(before) and written[0] not in "/~":
            return doubtful("the command may run in another folder")
        return CERTAIN
    if leads_to:
        return unlikely(f"it leads to {code(target.layout.show(leads_to), 200)}")
    if _looks_like_it(target, written):
        return doubtful("it is not clear where the path starts")
    return unlikely("it is a path to something else")


def _path_up_to(text: str, name: Span) -> tuple[int, str]:
    """Where the path that ends with a name starts, and that path with plain forward slashes."""
    folders = _FOLDERS_BEFORE.match(text[max(0, name.start - _LONGEST_PATH) : name.start][::-1])
    written = text[name.start - (folders.end() if folders else 0) : name.end]
    # Emphasis and `@` come before a path in Markdown, and are no part of it.
    written = re.sub(r"^(?:\*+(?![*/])|@)", "", written)
    return name.end - len(written), re.sub(r"[/\\]+", "/", written)


def _variable_before(text: str, start: int, name: Span) -> tuple[str, int] | None:
    """The variable that a path starts with, and where the rest of the path starts."""
    slash = re.compile(r"[/\\]").search(text, start, name.start)
    if not slash:
        return None
    variable = _VARIABLE_BEFORE.search(text, max(0, start - 200), slash.start())
    return (variable[variable.lastindex or 0].strip(), slash.end()) if variable else None


def _ways_to_read(
    target: Target, path: str, text: str, span: Span, in_link: bool
) -> Iterator[PurePath]:
    """Yield the absolute paths that a written one may stand for, the likeliest first."""
    machine, name = target.layout.machine, Span(span.end - len(target.folder_name), span.end)
    written, above = _path_up_to(text, name)[1], _folders_above(target, path)
    bases = above
    if variable := _variable_before(text, span.start, name):
        written = text[variable[1] : span.end].replace("\\", "/").lstrip("/")
        bases = _anchored(target, variable[0], above)
    elif text.endswith(":", 0, span.start) and written[0] == "/":  # A URL, or a drive's letter.
        is_drive = re.search(r"(?<!\w)[A-Za-z]:\Z", text[max(0, span.start - 3) : span.start])
        written, bases = text[span.start - 2 : span.end], above[:1] if is_drive else []
    elif written[0] == "/":
        yield machine.resolve(written, above[0])
        written, bases = written[1:], above[-1:]
    elif in_link:
        bases = above[:1]
    elif written.startswith("../"):
        bases = [above[0], *_own_skill_folder(target, above)]
    elif "/" not in written:
        bases = [above[0], above[-1]]
    yield from (machine.resolve(written, base) for base in bases)


def _folders_above(target: Target, path: str) -> list[PurePath]:
    """The folders from a file's own up to the top of its project, or else up to the home."""
    layout = target.layout
    tops = [top for top in (*layout.projects, str(layout.machine.home)) if is_within(path, top)]
    parents = layout.machine.path(path).parents if path else [layout.folders[0]]
    return [folder for folder in parents if tops and is_within(str(folder), tops[0])] or [
        parents[0]
    ]


def _own_skill_folder(target: Target, above: list[PurePath]) -> list[PurePath]:
    skills = target.snapshot.skills
    return [folder for folder in above if str(folder / target.skill.location.file_name) in skills][
        :1
    ]


def _anchored(target: Target, variable: str, above: list[PurePath]) -> list[PurePath]:
    """The folders that a variable may hold. Of an unknown one, nothing can be said."""
    tables = (_COMMON_VARIABLES, *(dict(host.naming.variables) for host in HOSTS.values()))
    match next((table[variable] for table in tables if variable in table), None):
        case Anchor.HOME:
            return [target.layout.machine.home]
        case Anchor.REPOSITORY if target.in_project(str(above[0])):
            return above[-1:]
        case Anchor.ABOVE_FILE if target.in_project(str(above[0])):
            return above
        case Anchor.OWN_SKILL:
            return _own_skill_folder(target, above)
    return []


def _looks_like_it(target: Target, written: str) -> bool:
    """Whether a path that leads nowhere ends as the skill's does, or has a wildcard there."""
    parent = written.rpartition("/")[0].rpartition("/")[2]
    return parent in ("", "..", "*", "**", target.layout.machine.path(target.folder).parent.name)
