"""The published skills, as `list`, `why` and `status` show them."""

from collections.abc import Iterable, Iterator

from skillsight.uris import to_uri
from skillsight_model.hosts.publishing import Channel
from skillsight_model.machine import is_within
from skillsight_model.skills.samples import is_sample
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import listed
from skillsight_model.workspace.published import (
    channels,
    explain_omission,
    explain_shipment,
    shipments_by_file,
)
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.view import traits
from skillsight_protocol.published import Delivery, PublishedSkill

_ARRIVED = ("active", "contested")


def published_skills(snapshot: Snapshot, host: str | None = None) -> tuple[PublishedSkill, ...]:
    """By name, with those that nobody receives."""
    rows = (describe_published(snapshot, skill, host) for skill in offered_skills(snapshot, host))
    return tuple(sorted(rows, key=lambda row: (row.name.casefold(), row.key)))


def offered_skills(snapshot: Snapshot, host: str | None = None) -> list[Skill]:
    skills = {
        real: snapshot.skills.get(real, own[0].skill)
        for real, own in shipments_by_file(snapshot, host).items()
    }
    tops = {str(channel.top) for channel in channels(snapshot, host)}
    for real, skill in snapshot.skills.items():
        if skill.loose and not skill.location.nested and real not in skills:
            top = min((top for top in tops if is_within(skill.path, top)), default=None)
            if top and not is_sample(skill, top):
                skills[real] = skill
    return list(skills.values())


def installed_as(snapshot: Snapshot, name: str) -> list[Skill]:
    """The skills and commands that have this name or key once they are installed."""
    return [
        snapshot.skills.get(real, own[0].skill)
        for real, own in shipments_by_file(snapshot).items()
        if any(name in (one.name, one.skill.name, one.skill.key) for one in own)
    ]


def describe_published(snapshot: Snapshot, skill: Skill, host: str | None = None) -> PublishedSkill:
    own = tuple(deliveries(snapshot, skill, host))
    labels = receivers(own)
    return PublishedSkill(
        skill.name,
        skill.key,
        to_uri(skill.path),
        traits(skill).description,
        bool(labels),
        f"published for {listed(labels)}" if labels else "nobody receives it",
        own,
    )


def receivers(own: Iterable[Delivery]) -> list[str]:
    return list(dict.fromkeys(delivery.label for delivery in own if delivery.state in _ARRIVED))


def deliveries(snapshot: Snapshot, skill: Skill, host: str | None = None) -> Iterator[Delivery]:
    """One for each parcel that has the skill, and one for each installer that never meets it."""
    layout, own = snapshot.layout, shipments_by_file(snapshot, host).get(skill.file.real, [])
    for shipment in own:
        channel, judged = shipment.channel, shipment.verdict
        plugin = shipment.parcel.name if channel.is_plugin else None
        explanation = explain_shipment(layout, shipment)
        way = channel.host
        yield Delivery(way.id, way.label, judged.state.value, shipment.name, plugin, *explanation)
    reached = {shipment.channel.host.id for shipment in own}
    others: dict[str, Channel] = {
        channel.host.id: channel
        for channel in channels(snapshot, host)
        if skill.loose
        and channel.host.id not in reached
        and is_within(skill.path, str(channel.top))
    }
    for channel in others.values():
        explanation = explain_omission(snapshot, channel, skill)
        yield Delivery(channel.host.id, channel.host.label, "unseen", None, None, *explanation)
