"""The arguments of the call that is being typed."""

import re
from typing import NamedTuple

from skillsight_model.editing.cursor import references
from skillsight_model.hosts.arguments import declared_names, words
from skillsight_model.skills.document import Document
from skillsight_model.skills.references import sigil_of
from skillsight_model.skills.skill import Skill
from skillsight_model.text import line_at
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.view import resolve, traits

_HINTED = re.compile(r"\[[^\]]*\]\S*|<[^>]*>\S*|\S+")


class Signature(NamedTuple):
    skill: Skill
    head: str
    parameters: list[str]
    active: int


def signature_at(snapshot: Snapshot, document: Document, offset: int) -> Signature | None:
    text = document.text
    start = line_at(text, offset).start
    calls = [
        call for call in references(document) if start < call.span.start and call.span.end < offset
    ]
    for word, span in reversed(calls):
        typed = text[span.end : offset]
        if (skill := resolve(snapshot, word)) and typed[0] in " \t" and "`" not in typed:
            parameters = _HINTED.findall(traits(skill).argument_hint) or declared_names(
                skill.document
            )
            # The word at the cursor is finished here, and so is a quote that is still open.
            position = len(words(typed + "_" + '"' * (typed.count('"') % 2))) - 1
            head = text[sigil_of(text, span) : span.end]
            return (
                Signature(skill, head, parameters, min(position, len(parameters) - 1))
                if parameters
                else None
            )
    return None
