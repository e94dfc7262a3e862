"""Calls from a published skill to one that its users do not get."""

import re
from collections.abc import Iterator

from skillsight_model.checks.subject import Subject
from skillsight_model.findings import Finding, Related
from skillsight_model.hosts.plugins import unshipped_call
from skillsight_model.hosts.publishing import Channel, agent_ids, either_of
from skillsight_model.machine import is_within
from skillsight_model.rules import Severity
from skillsight_model.skills.references import Reference
from skillsight_model.skills.samples import is_sample
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Span
from skillsight_model.wording import code
from skillsight_model.workspace.published import Shipment, shipped_names
from skillsight_model.workspace.snapshot import Snapshot

_IN_WORDS = re.compile(r"(?i)`([\w:-]{1,130})` skill\b|\bSkill\(([\w:-]{1,130})\)")


def unshipped_calls(subject: Subject, arriving: list[Shipment]) -> Iterator[Finding]:
    """Each name is reported once. A skill that the same marketplace offers counts as shipped."""
    snapshot, reported = subject.snapshot, set()
    for word, span in _calls(subject):
        prefix, _, name = word.rpartition(":")
        others = _by_name(snapshot).get(name, [])
        if word in reported or not (prefix or others):
            continue
        ways = _own_plugin(arriving, prefix) if prefix else _main_ways(arriving)
        lacking = [way for way in ways if name not in shipped_names(snapshot, way, subject.only)]
        if not lacking or (not prefix and _is_built_in(subject, name)):
            continue
        reported.add(word)
        what = f"The plugin {code(prefix)} ships no {code(name)}"
        if others:
            where = code(snapshot.layout.show(others[0].path), 200)
            what = f"{code(f'/{word}')} is the skill in {where}, which is not shipped"
        message = (
            f"{what}, so the call finds nothing after installation with {either_of(lacking)}. "
            "Publish that skill, or remove the call."
        )
        related = tuple(
            Related(other.document, other.path, other.name_span, "The skill that is not shipped")
            for other in others[:1]
        )
        finding = unshipped_call(span, Severity.WARNING, message)
        yield finding._replace(hosts=agent_ids(lacking), related=related)


def _calls(subject: Subject) -> Iterator[Reference]:
    """In a block of code, `$name` is a variable."""
    document = subject.document
    for reference in document.references:
        start = reference.span.start
        if not (document.text[start - 1] == "$" and document.body.in_block(start)):
            yield reference
    if "` skill" in document.text or "Skill(" in document.text:
        for found in _IN_WORDS.finditer(document.text, document.front.end):
            yield Reference(found[found.lastindex or 0], Span(*found.span(found.lastindex or 0)))


def _own_plugin(arriving: list[Shipment], prefix: str) -> list[Channel]:
    """The ways in which the calling skill's own plugin has this prefix."""
    known = (shipment for shipment in arriving if shipment.parcel.is_fully_known)
    return [shipment.channel for shipment in known if shipment.verdict.plugin == prefix]


def _main_ways(arriving: list[Shipment]) -> list[Channel]:
    """`npx skills` counts only for a skill that comes in no plugin."""
    ways = [shipment.channel for shipment in arriving]
    return [way for way in ways if way.is_plugin] or ways


def _is_built_in(subject: Subject, name: str) -> bool:
    return any(name in names for reader in subject.readers for names in reader.setup.commands)


def _by_name(snapshot: Snapshot) -> dict[str, list[Skill]]:
    """The repository's own skills and commands."""

    def index() -> dict[str, list[Skill]]:
        by_name: dict[str, list[Skill]] = {}
        tops = {str(way.top) for way in snapshot.published.channels} if snapshot.published else ()
        for skill in sorted(snapshot.skills.values(), key=lambda skill: skill.path):
            top = min((top for top in tops if is_within(skill.path, top)), default=None)
            if top and not (skill.group or skill.location.nested or is_sample(skill, top)):
                for name in {skill.name, skill.location.folder_name}:
                    by_name.setdefault(name, []).append(skill)
        return by_name

    return snapshot.once(_by_name, index)
