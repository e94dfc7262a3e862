"""A publisher's skills in `status`. Only a workspace that publishes some imports this."""

import os
from collections import Counter
from collections.abc import Sequence

from skillsight.operations.published import describe_published, offered_skills
from skillsight.operations.status_order import most_urgent_first
from skillsight_model.checks.published import omissions
from skillsight_model.checks.subject import Subject
from skillsight_model.rules import Severity
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import counted
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import status as wire
from skillsight_protocol.published import Delivery, PublishedSkill


def with_published(
    result: wire.StatusResult, snapshot: Snapshot, host: str | None
) -> wire.StatusResult:
    """A published skill that lies in a root too keeps the row that it has."""
    described = {
        skill: describe_published(snapshot, skill, host) for skill in offered_skills(snapshot, host)
    }
    if not described:
        return result
    known = {copy.key for row in result.skills for copy in row.copies}
    rows = [
        _row(snapshot, skill, published, result.hosts, host)
        for skill, published in described.items()
        if known.isdisjoint(location.key for location in skill.locations)
    ]
    names = Counter(row.name for row in (*result.skills, *rows))
    rows = [
        row._replace(name=f"{row.name} ({row.origin})") if names[row.name] > 1 else row
        for row in rows
    ]
    attention = sum(row.attention for row in rows)
    received = sum(published.received for published in described.values())
    summary = f"This repository publishes {counted(received, 'skill')}."
    if attention:
        summary += f" {attention:,} of its skills need{'s' * (attention == 1)} attention."
    return result._replace(
        summary=f"{result.summary} {summary}" if result.skills else summary,
        attention=result.attention + attention,
        skills=most_urgent_first((*result.skills, *rows)),
        published=tuple(sorted(described.values(), key=lambda row: (row.name.casefold(), row.key))),
    )


def _row(
    snapshot: Snapshot,
    skill: Skill,
    published: PublishedSkill,
    hosts: Sequence[wire.HostStatus],
    only: str | None,
) -> wire.SkillStatus:
    health, label, reason = _headline(snapshot, skill, published, only)
    cells = {host.id: _cell(published, host.id) for host in hosts}
    copy = wire.SkillCopy(skill.key, published.uri, "project", dict.fromkeys(cells, "unseen"))
    return wire.SkillStatus(
        name=published.name,
        key=published.key,
        uri=published.uri,
        description=published.description,
        level="published",
        origin=snapshot.layout.show(os.path.dirname(skill.path)),
        plugin=None,
        health=health,
        attention=health in ("error", "warning"),
        label=label,
        reason=reason,
        hosts=cells,
        copies=(copy,),
        uses=None,
        last_used=None,
        cures=(),
    )


def _headline(
    snapshot: Snapshot, skill: Skill, published: PublishedSkill, only: str | None
) -> tuple[wire.Health, str, str]:
    for lost in published.deliveries:
        if lost.state in ("dropped", "shadowed", "contested") and lost.cure:
            label = f"{lost.state} by {lost.label.strip('`')}"
            return "warning" if published.received else "error", label, _in_words(lost)
    for finding in omissions(Subject(snapshot, skill, (), os.path.exists, only)):
        if finding.severity is Severity.WARNING:
            return "warning", "left out", finding.message
    if published.received:
        return "fine", "published", f"It is {published.summary}."
    return "off", "not published", " ".join(map(_in_words, published.deliveries[:1]))


def _in_words(delivery: Delivery) -> str:
    return f"{delivery.reason} {delivery.cure}".strip()


def _cell(published: PublishedSkill, host_id: str) -> wire.SkillInHost:
    """The agent does not have the skill here, whatever its users receive."""
    own = [delivery for delivery in published.deliveries if delivery.way == host_id]
    return wire.SkillInHost(
        state="unseen",
        model_sees="nothing",
        health="off",
        label="-",
        reason=" ".join(["It is published, and not installed here.", *map(_in_words, own[:1])]),
        cure="",
        name=None,
        key=published.key,
        characters=None,
        uses=None,
    )
