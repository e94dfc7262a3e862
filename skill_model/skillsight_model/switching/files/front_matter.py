"""Editing the flags in a skill's front matter, which need not be valid YAML as a whole."""

import json

from skillsight_model.hosts.fields import boolean
from skillsight_model.hosts.parsers.settings_files import Table
from skillsight_model.skills.document import Document
from skillsight_model.text import LINE_BREAK, Edit, Span, apply_edits, line_at, newline_of


def flags_of(text: str) -> Table:
    """Every field, with None for one that is no flag."""
    return {key: boolean(field.node) for key, field in Document(text).front.fields.items()}


def with_flags(text: str, old: Table, new: Table) -> str:
    front, newline = Document(text).front, newline_of(text)
    added = "".join(f"{key}: {json.dumps(new[key])}{newline}" for key in new if key not in old)
    if not front.opening:
        return f"---{newline}{added}---{newline}{text}"
    edits = [Edit(Span(front.span.end, front.span.end), added)]
    for key, field in front.fields.items():
        if key not in new:
            ending = LINE_BREAK.match(text, line_at(text, field.span.end).end)
            end = ending.end() if ending else len(text)
            edits.append(Edit(Span(line_at(text, field.key_span.start).start, end), ""))
        elif new[key] != old[key]:
            edits.append(
                Edit(Span(field.key_span.end, field.span.end), f": {json.dumps(new[key])}")
            )
    if not new and front.closing:  # The block was made for the flag alone.
        return text[front.end :].removeprefix(newline)
    return apply_edits(text, edits)
