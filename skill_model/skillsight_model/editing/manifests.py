"""Completing a path in a plugin's manifest or a marketplace."""

from pathlib import PurePath

from skillsight_model.editing.completion import MOST, Choice, Choices, Kind
from skillsight_model.hosts.manifest_paths import path_value
from skillsight_model.hosts.parsers.json_places import values
from skillsight_model.machine import Machine
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.text import Span
from skillsight_model.workspace.publication import Clone


def complete_path(
    machine: Machine, clone: Clone, file: PurePath, folder: PurePath, text: str, offset: int
) -> Choices | None:
    """It offers what a user's clone has, less what the same list names already."""
    strings = [(keys, span) for keys, span in values(text) if text[span.start] == '"']
    around = (
        (keys, span) for keys, span in strings if span.start < offset <= _inside(text, span).end
    )
    if not (found := next(around, None)):
        return None
    keys, span = found[0], _inside(text, found[1])
    typed = text[span.start : offset]
    if "\0" in typed or not (value := path_value(machine, file, folder, text, keys, typed)):
        return None
    stem, slash, begun = typed.rpartition("/")
    if not slash:
        stem, begun = (".", "") if typed in ("", ".") else ("", typed)
    parent = machine.resolve(f"./{stem}", value.base)
    taken = {
        _inside(text, other).of(text).rstrip("/")
        for at, other in strings
        if isinstance(keys[-1], int) and at[:-1] == keys[:-1] and at != keys
    }
    items = []
    for name in clone.entries(parent) if parent.is_relative_to(value.base) else ():
        path, written = parent / name, f"{stem}/{name}" if stem else name
        is_offered = name.lower().startswith(begun.lower()) and (begun or name[0] != ".")
        fits = name.endswith(value.suffixes) if clone.is_file(path) else clone.exists(path)
        if is_offered and fits and written not in taken and '"' not in name:
            detail = "skill" if clone.is_file(path / SKILL_FILE) else ""
            items.append(Choice(Kind.FILE, written, detail))
    # A string that is still open reaches to the end of its line.
    end = span.end if span.end < found[1].end else offset
    return Choices(Span(span.start, end), items[:MOST])


def _inside(text: str, string: Span) -> Span:
    is_closed = string.end - string.start > 1 and text[string.end - 1] == '"'
    return Span(string.start + 1, string.end - is_closed)
