"""Which of a publisher's skills are tried together, as if they were installed."""

import re
from functools import partial
from typing import NamedTuple

from skillsight_model.skills.skill import Skill
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.published import (
    Shipment,
    explain_shipment,
    shipments,
    shipments_by_file,
)
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import verdict


class Guest(NamedTuple):
    skill: Skill
    folder: str
    """The name of its folder once it is installed."""
    plugin: str = ""
    stop: str = ""
    """Why an installation would not bring it, in sentences."""


def guests_with(
    snapshot: Snapshot, view: HostView | None, skill: Skill | None
) -> tuple[Guest, ...]:
    """What a user gets with this skill: its plugin, or else all that `npx skills` offers.

    Without a skill, it is all that is published. A skill that the agent has anyway is no guest.
    """
    if not snapshot.published:
        return ()
    host_id = view.host.id if view else None
    by_file = shipments_by_file(snapshot, host_id)

    def best_of(real: str) -> list[Shipment]:
        ways = (way for way in by_file.get(real, ()) if _needs_installing(snapshot, view, way))
        return sorted(ways, key=_preference)[:1]

    def company_of(way: Shipment) -> tuple[Guest, ...]:
        return tuple(
            _guest(snapshot, other)
            for other in shipments(snapshot, host_id)
            if other.channel is way.channel
            and (other.parcel is way.parcel or not way.channel.is_plugin)
            and _needs_installing(snapshot, view, other)
        )

    if not skill:
        return tuple(_guest(snapshot, way) for real in by_file for way in best_of(real))
    for way in best_of(skill.file.real):
        group = way.parcel if way.channel.is_plugin else way.channel
        return snapshot.once((guests_with, host_id, id(group)), partial(company_of, way))
    return ()


def _needs_installing(snapshot: Snapshot, view: HostView | None, way: Shipment) -> bool:
    """`npx skills` also offers what lies in agents' roots, but that is for the project's use."""
    skill = snapshot.skills.get(way.skill.file.real)
    if not skill:
        return way.channel.is_plugin
    if not view:
        return skill.loose
    judged = verdict(snapshot, view, skill)
    return (skill.loose or way.channel.is_plugin) and (
        not judged or bool(judged.location.root.plugin_folder)
    )


def _preference(way: Shipment) -> tuple[bool, ...]:
    """An agent's own plugin, then `npx skills`, then a plugin that was written for another."""
    return way.channel.is_borrowed, not way.verdict.loaded, not way.channel.is_plugin


def _guest(snapshot: Snapshot, way: Shipment) -> Guest:
    judged = way.verdict
    skill = snapshot.skills.get(way.skill.file.real, way.skill)
    stop = "" if judged.loaded else " ".join(explain_shipment(snapshot.layout, way)).strip()
    folder = judged.location.folder_name if way.channel.is_plugin else way.name
    return Guest(skill, _as_folder(folder), _as_folder(judged.plugin), stop)


def _as_folder(name: str) -> str:
    """A name comes from a file, and must not lead out of the stage."""
    return re.sub(r"[\\/:\0]|^\.", "-", name)
