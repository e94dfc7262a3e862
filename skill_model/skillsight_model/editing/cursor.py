"""What stands at a place in a document."""

from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.hosts.arguments import declared_names
from skillsight_model.hosts.fields import KEYS, SPECIFIED
from skillsight_model.skills.document import Document
from skillsight_model.skills.front_matter import Field
from skillsight_model.skills.references import Reference, sigil_of
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Span
from skillsight_model.wording import listed
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.view import resolve


class Mention(NamedTuple):
    """A skill, and where a document names it."""

    skill: Skill
    span: Span


def references(document: Document) -> Iterator[Reference]:
    """Yield the references outside code, and those with which inline code starts."""
    text, body, arguments = document.text, document.body, declared_names(document)
    for reference in document.references:
        sigil = sigil_of(text, reference.span)
        in_code = body.in_block(sigil) or (body.in_code(sigil) and text[sigil - 1] != "`")
        if not in_code and not (text[sigil] == "$" and reference.word in arguments):
            yield reference


def mentions(snapshot: Snapshot, document: Document) -> Iterator[Mention]:
    for reference in references(document):
        if skill := resolve(snapshot, reference.word):
            yield Mention(skill, reference.span)


def mention_at(
    snapshot: Snapshot, document: Document, own: Skill | None, offset: int
) -> Mention | None:
    """Find the reference at an offset, or there the name of the skill whose file this is."""
    if own and own.name_span.touches(offset):
        return Mention(own, own.name_span)
    for word, span in references(document):
        if sigil_of(document.text, span) <= offset <= span.end and (
            skill := resolve(snapshot, word)
        ):
            return Mention(skill, span)
    return None


def key_at(document: Document, offset: int) -> Field | None:
    return next(
        (field for field in document.front.fields.values() if field.key_span.touches(offset)), None
    )


def link_at(document: Document, offset: int) -> Span | None:
    return next((link for link in document.body.links if link.touches(offset)), None)


def describe_key(snapshot: Snapshot, key: str, skill: Skill | None = None) -> str | None:
    """Say in Markdown what a front-matter key means, and which of the user's agents honour it."""
    if key not in KEYS:
        return None
    hosts = [
        view.host for view in snapshot.all_views(skill) if view.presumed or view.counts_for(skill)
    ]
    honouring = [host.cited for host in hosts if key in host.fields]
    ignoring = [host.cited for host in hosts if key not in host.fields]
    parts = [KEYS[key].meaning]
    parts += (
        [f"Values: {listed((f'`{value}`' for value in KEYS[key].values), 'or')}."]
        if KEYS[key].values
        else []
    )
    parts += [f"Honoured by {listed(honouring)}."] if honouring else []
    parts += [f"Ignored by {listed(ignoring)}."] if ignoring else []
    parts += ["Part of the Agent Skills specification."] if key in SPECIFIED else []
    return "\n\n".join(parts)


def references_to(snapshot: Snapshot, skill: Skill, document: Document) -> Iterator[Span]:
    """Yield the references in a document that mean this copy of a skill."""
    keys = {location.key for location in skill.locations}
    winner = resolve(snapshot, skill.name)
    # In a repository that publishes skills, they refer to each other without any root.
    has_name = winner.file.real == skill.file.real if winner else skill.loose
    for word, span in references(document):
        if word in keys or (has_name and word == skill.name):
            yield span
