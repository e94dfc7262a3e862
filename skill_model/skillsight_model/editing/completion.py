"""What could be typed at a cursor."""

import re
from collections.abc import Callable, Iterator
from enum import Enum
from itertools import islice
from typing import NamedTuple

from skillsight_model.editing.naming import TEMPLATE_TITLE, template_for
from skillsight_model.editing.search import matching
from skillsight_model.hosts import HOSTS
from skillsight_model.hosts.fields import KEYS, SPECIFIED
from skillsight_model.modes import Availability
from skillsight_model.skills.document import Document
from skillsight_model.skills.references import begun_reference, can_be_written
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Span, line_at
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, verdict
from skillsight_model.workspace.view import standing, traits

MOST = 100
"""Typing narrows the list faster than scrolling does, and each item costs time to send."""
_SIGIL_AFTER_WORDS = r"[^\W\d_][\W\d_]*(?<!`)[/$]\Z"


class Kind(Enum):
    SKILL = "skill"
    KEY = "key"
    VALUE = "value"
    FILE = "file"
    TEXT = "text"


class Choice(NamedTuple):
    kind: Kind
    label: str
    detail: str = ""
    insert: str | None = None
    """The text to insert, where that is not the label."""
    matches: str | None = None
    """What the typed text is to be compared with, where that is not the label."""
    topic: str = ""
    """What to look up for its documentation: a skill's key, or a front-matter key."""
    leads_on: bool = False
    """Whether there is more to choose right after it, as there are values after `slot=`."""


class Choices(NamedTuple):
    span: Span
    """The text that a choice replaces."""
    items: list[Choice]
    """The best choice comes first."""
    may_be_prose: bool = False
    """Whether all that was typed is a `/` or `$` after other words, as in "Mounted at /"."""


def complete(
    snapshot: Snapshot,
    document: Document,
    own: Skill | None,
    offset: int,
    services: Callable[[str], list[Choice]] = lambda typed: [],
) -> Choices | None:
    """`services` gives the service skills that fit what was typed."""
    text, front = document.text, document.front
    line = line_at(text, offset)
    before = text[max(line.start, offset - 1000) : offset]
    if own and (template := template_for(own, document)):
        choice = Choice(Kind.TEXT, TEMPLATE_TITLE, insert=template.text)
        return Choices(Span(offset, offset), [choice])
    if (
        own
        and front.opening
        and front.span.start <= offset
        and not (front.closing and offset >= front.closing.start)
    ):
        in_front = front.closing or offset <= front.span.end
        if in_front and (choices := _front_matter_choices(snapshot, own, before, offset)):
            return choices
    if document.body.in_block(offset):
        return None
    if link := re.search(r"\]\((?:\./)?([^\s()]*)\Z", before):
        return (
            _file_choices(own, link[1], offset)
            if own and not document.body.in_code(offset)
            else None
        )
    if begun := begun_reference(text, offset):
        offered = {
            choice.label: choice
            for choice in (*_skill_choices(snapshot, begun.word), *services(begun.word))
        }
        # Names that start so, then names that hold it, and last what is called by its key.
        ranked = sorted(
            offered.values(),
            key=lambda choice: (
                choice.label == choice.topic,
                not choice.label.casefold().startswith(begun.word.casefold()),
            ),
        )
        return Choices(begun.span, ranked, bool(re.search(_SIGIL_AFTER_WORDS, before)))
    return None


def _skill_choices(snapshot: Snapshot, typed: str) -> list[Choice]:
    offered = (_skill_choice(snapshot, skill, typed) for skill in matching(snapshot, typed))
    return list(islice((choice for choice in offered if choice), MOST))


def _skill_choice(snapshot: Snapshot, skill: Skill, typed: str) -> Choice | None:
    status, read, root = standing(snapshot, skill), traits(skill), skill.location.root
    if status.state not in (State.ACTIVE, State.SHADOWED) or not read.user_invocable:
        return None
    aside = (
        "shadowed"
        if status.winner
        else "hidden"
        if status.availability is Availability.HIDDEN
        else ""
    )
    label = (
        skill.key
        if aside or (typed not in skill.name and ":" in typed) or not can_be_written(skill.name)
        else skill.name
    )
    calls = snapshot.once((_other_calls, skill.path), lambda: [*_other_calls(snapshot, skill)])
    facts = (read.argument_hint, root.level, root.source, aside, *calls)
    detail = " · ".join(filter(None, facts))
    return Choice(
        Kind.SKILL, label, detail, matches=label if ":" in typed else skill.name, topic=skill.key
    )


def _other_calls(snapshot: Snapshot, skill: Skill) -> Iterator[str]:
    """Say how the agents in use call a skill, where that is not `/name`."""
    for view in snapshot.views(skill):
        if view.in_use and view.host.call != "/{}":
            judged = verdict(snapshot, view, skill)
            if judged and judged.call:
                yield f"{judged.call} in {view.host.label}"


def _front_matter_choices(
    snapshot: Snapshot, own: Skill, before: str, offset: int
) -> Choices | None:
    text, span = own.document.text, Span(offset - len(before), offset)
    rest = re.compile(r"[\w-]*(:?)").match(text, offset)
    assert rest
    if re.fullmatch(r"[\w-]*", before):
        taken = {
            key
            for key, field in own.document.front.fields.items()
            if not field.key_span.touches(offset)
        }
        keys = (key for key in _keys_for(snapshot, own) if key not in taken)
        items = [
            Choice(Kind.KEY, key, insert=key if rest[1] else f"{key}: ", topic=key) for key in keys
        ]
        return Choices(span._replace(end=rest.start(1)), items)
    if (value := re.fullmatch(r"([\w-]+):[ \t]+([\w-]*)", before)) and value[1] in KEYS:
        words = (own.location.folder_name,) if value[1] == "name" else KEYS[value[1]].values
        items = [Choice(Kind.VALUE, word, topic=value[1]) for word in words]
        return Choices(Span(offset - len(value[2]), rest.start(1)), items) if items else None
    return None


def _keys_for(snapshot: Snapshot, skill: Skill) -> list[str]:
    """Offer the specification's keys, and those of the root's agent or else of its readers."""
    hosts = [HOSTS[at.root.owner] for at in skill.locations if at.root.owner] or [
        view.host
        for view in snapshot.views(skill)
        if view.in_use and (skill.loose or verdict(snapshot, view, skill))
    ]
    return [key for key in KEYS if key in SPECIFIED or any(key in host.fields for host in hosts)]


def _file_choices(own: Skill, typed: str, offset: int) -> Choices:
    paths = (path for path in sorted(own.file.bundled) if typed.casefold() in path.casefold())
    items = [
        Choice(
            Kind.FILE, path, insert=re.sub(r"[ ()%#?<>]", lambda odd: f"%{ord(odd[0]):02X}", path)
        )
        for path in islice(paths, MOST)
    ]
    return Choices(Span(offset - len(typed), offset), items)
