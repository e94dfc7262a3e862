"""Keeping the patterns of `.gitignore` and its kin in force for a folder that changes its name."""

import re
from fnmatch import fnmatchcase

from skillsight_model.machine import relative
from skillsight_model.renaming.target import Target
from skillsight_model.text import Edit, Span, line_at, newline_of

_IGNORE_FILE = re.compile(r"(?:[/\\]\.\w*ignore|(?P<of_git>[/\\]\.git[/\\]info[/\\]exclude))\Z")


def pattern_edit(target: Target, new_name: str, path: str, text: str, name: Span) -> Edit | None:
    """The edit that makes a pattern cover the renamed folder. None if it does not cover the old.

    A pattern that may cover other things too stays, and gets a twin for the new folder.
    """
    if not (kind := _IGNORE_FILE.search(path)):
        return None
    line, machine = line_at(text, name.start), target.layout.machine
    before, after = text[line.start : name.start], text[name.end : line.end]
    negation, folders = ("!", before[1:]) if before.startswith("!") else ("", before)
    if folders[-1:] not in ("", "/") or after.rstrip()[:1] not in ("", "/") or folders[:1] == "#":
        return None
    base = machine.path(path[: kind.start()])
    is_anchored = bool(folders or after.strip("/ "))
    if is_anchored and not re.search(r"[*?\[]", folders):
        folder = machine.resolve(folders.lstrip("/") + name.of(text), base)
        return Edit(name, new_name) if target.real_path(str(folder)) == target.folder else None
    parent = relative(machine.path(target.folder).parent, base)
    above = "" if parent == "." else f"{parent}/"
    patterns = {folders.lstrip("/"), folders.lstrip("/").replace("**/", "")}
    is_covered = not is_anchored or any(fnmatchcase(above, pattern) for pattern in patterns)
    if above.startswith("../") or not is_covered:
        return None
    literal = re.sub(r"[*?\[\\]", r"\\\g<0>", above)
    twin = f"{newline_of(text)}{negation}/{literal}{new_name}{after}"
    return Edit(Span(line.end, line.end), twin)
