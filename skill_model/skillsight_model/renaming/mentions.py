"""What a rename does to one file: the edits that are certain, and the mentions that it leaves."""

import re
from typing import NamedTuple

from skillsight_model.faults.fields import as_yaml
from skillsight_model.renaming.calls import follows_method, judge_calls
from skillsight_model.renaming.ignore_files import pattern_edit
from skillsight_model.renaming.paths import judge_path
from skillsight_model.renaming.settings import judge_settings
from skillsight_model.renaming.target import (
    CERTAIN,
    Certainty,
    Judgement,
    Target,
    doubtful,
    unlikely,
)
from skillsight_model.skills.document import Document
from skillsight_model.text import Edit, Span, line_at

_NEARBY = 80
_AS_IDENTIFIER = re.compile(r"""(?:`|\b(?:name|id)["']?[ \t]*[:=][ \t]*["']?)\Z""")


class Mention(NamedTuple):
    span: Span
    judgement: Judgement


class Rewriting(NamedTuple):
    edits: list[Edit]
    left: list[Mention]
    """Every other place where the old name stands."""


def rewriting(
    target: Target, new_name: str, path: str, document: Document, is_markdown: bool
) -> Rewriting:
    """`path` has no link in it, and is empty for a text that was never saved."""
    text, edits, left = document.text, [], []
    named = dict(judge_calls(target, path, document)) if is_markdown else {}
    named |= judge_settings(target, path, document, is_markdown)
    by_end = {span.end: judgement for span, judgement in named.items()}
    field = document.front.fields.get("name") if path == target.skill.file.real else None
    if field:
        space = " " if text.endswith(":", 0, field.span.start) else ""
        edits.append(Edit(field.span, space + as_yaml(new_name)))
    for span in _occurrences(target, text):
        if field and field.span.touches(span.start):
            continue
        is_folder = span.of(text) == target.folder_name
        if is_folder and (edit := pattern_edit(target, new_name, path, text, span)):
            edits.append(edit)
            continue
        judgement = (
            by_end.get(span.end)
            or (CERTAIN if _ends_key(target, text, span) else None)
            or (CERTAIN if is_markdown and _follows_plugin(target, text, span) else None)
            or (judge_path(target, path, document, span) if is_folder else None)
            or _judge_word(text, span)
        )
        if judgement.certainty is Certainty.CERTAIN:
            edits.append(Edit(span, new_name))
        elif span.of(text) in target.words or judgement.certainty is Certainty.DOUBTFUL:
            left.append(Mention(span, judgement))
    return Rewriting(sorted(edit for edit in edits if edit.span.of(text) != edit.text), left)


def _occurrences(target: Target, text: str) -> list[Span]:
    """Find the old name as a whole word, in any case. Chinese puts no space around a word."""
    words = "|".join(map(re.escape, sorted(target.words, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![a-z0-9_-])(?:{words})(?![a-z0-9_-])", re.IGNORECASE)
    return [Span(*word.span()) for word in pattern.finditer(text)]


def _ends_key(target: Target, text: str, span: Span) -> bool:
    """Whether it ends a key such as `project:claude:deploy`, which names no other skill."""
    keys = tuple(location.key for location in target.skill.locations)
    return text.endswith(keys, 0, span.end) and not re.match(
        r"/|\.\w", text[span.end : span.end + 2]
    )


def _follows_plugin(target: Target, text: str, span: Span) -> bool:
    """Whether it stands as in `plugin:name`, and not as a script's name after `npm run`."""
    if not target.plugin or re.match(r"[/.:]\w", text[span.end : span.end + 2]):
        return False
    prefix = re.compile(rf"(?<![\w@.:-])(?<!run ){re.escape(target.plugin)}:\Z")
    return bool(prefix.search(text, max(0, span.start - len(target.plugin) - 1), span.start))


def _judge_word(text: str, span: Span) -> Judgement:
    line = line_at(text, span.start)
    before = text[max(line.start, span.start - _NEARBY) : span.start]
    after = text[span.end : min(line.end, span.end + _NEARBY)]
    if before.endswith("/") and follows_method(text, span):
        return unlikely("it is a route")
    if re.search(r"(?<![\w/.])[/$]\Z", before):
        return doubtful("it may be a call")
    if re.search(r"(?i)skill(?!s?[/\\]|\.md)", before + after):
        return doubtful("the line speaks of a skill")
    is_set_off = _AS_IDENTIFIER.search(before) and after[:1] in ("", "`", '"', "'")
    if is_set_off or "-" in span.of(text):
        return doubtful("it is written as a name")
    return unlikely("it may be an ordinary word")
