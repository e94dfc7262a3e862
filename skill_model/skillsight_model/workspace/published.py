"""The published set: which skills each way of installing delivers, and why not the others."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.host import Gate, Scan, Setup, Switches
from skillsight_model.hosts.publishing import Channel, Parcel, from_top
from skillsight_model.skills.roots import SKILL_FILE, Level, Location, Root
from skillsight_model.skills.skill import Skill, assemble, stem
from skillsight_model.wording import code
from skillsight_model.workspace.explain import (
    RENAME_ONE,
    Explanation,
    explain_verdict,
    paths_of,
)
from skillsight_model.workspace.layout import HostView, Layout, scans_by_root
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, Verdict, verdicts


class Shipment(NamedTuple):
    """What becomes of one skill when a user installs one parcel."""

    channel: Channel
    parcel: Parcel
    skill: Skill
    """With its locations in the parcel. `skill.file.real` tells which of the workspace's it is."""
    verdict: Verdict

    @property
    def name(self) -> str:
        """What it is called once it is installed."""
        return self.verdict.reading.name


def channels(snapshot: Snapshot, host_id: str | None = None) -> list[Channel]:
    """The ways that the repository offers, or those that are open to one agent.

    An agent may read another's manifests. That counts only if it is named, here or under `hosts`.
    """
    named = [host_id] if host_id else snapshot.layout.settings.hosts or ()
    return [
        channel
        for channel in (snapshot.published.channels if snapshot.published else ())
        if channel.host.id in named or not (channel.is_borrowed or (host_id and channel.is_plugin))
    ]


def hits_intended_way(losing: list[Shipment], every: list[Shipment]) -> bool:
    """`npx skills` takes any repository. For a skill in a plugin it is meant if the README says."""
    is_offered = any(one.channel.is_plugin or one.channel.is_advertised for one in losing)
    return is_offered or len(losing) == len(every)


def shipments(snapshot: Snapshot, host_id: str | None = None) -> list[Shipment]:
    """Every skill and command that one of the `channels` comes upon, whether or not it arrives."""

    def of(channel: Channel) -> list[Shipment]:
        return snapshot.once(
            (_shipments, id(channel)), lambda: _shipments(snapshot.layout, channel)
        )

    return [shipment for channel in channels(snapshot, host_id) for shipment in of(channel)]


def shipments_by_file(snapshot: Snapshot, host_id: str | None = None) -> dict[str, list[Shipment]]:
    """By the real path of the skill."""

    def index() -> dict[str, list[Shipment]]:
        by_file: dict[str, list[Shipment]] = {}
        for shipment in shipments(snapshot, host_id):
            by_file.setdefault(shipment.skill.file.real, []).append(shipment)
        return by_file

    return snapshot.once((shipments_by_file, host_id), index)


def shipped_names(snapshot: Snapshot, way: Channel, host_id: str | None = None) -> set[str]:
    """Every name of what one installer comes upon, with those that it drops for a fault."""

    def gather() -> set[str]:
        return {
            name
            for channel, _, skill, judged in shipments(snapshot, host_id)
            if channel.host is way.host and not channel.missing_from and not judged.reading.off
            for name in (stem(judged.reading.name), skill.name, judged.location.folder_name)
        }

    return snapshot.once((shipped_names, way.host.id, host_id), gather)


def _shipments(layout: Layout, channel: Channel) -> list[Shipment]:
    bare = HostView(
        channel.host, str(channel.top), "published", Setup((), builtins=False), {}, True
    )
    alone = [
        Shipment(channel, parcel, skill, judged)
        for parcel in channel.parcels
        for skill, judged in verdicts(*_installed(layout, bare, [parcel]))
    ]
    return alone if channel.host.clash.tells_bundles_apart else list(_side_by_side(channel, alone))


def _installed(
    layout: Layout, view: HostView, parcels: Sequence[Parcel]
) -> tuple[Snapshot, HostView]:
    """A workspace that has only these parcels, and an agent that searches only them."""
    scans = (scan._replace(gate=parcel.gate) for parcel in parcels for _, scan in parcel.searched)
    setup = view.setup._replace(scans=tuple(scans), switches=Switches(), withheld=None)
    skills: dict[str, Skill] = {}
    for file, locations in (found for parcel in parcels for found in parcel.contents):
        known = skills[file.real].locations if file.real in skills else ()
        skills[file.real] = assemble(file, (*known, *locations))
    installed = Snapshot(layout).changed(skills, frozenset())
    return installed, view._replace(setup=setup, scans=scans_by_root(setup))


def _side_by_side(channel: Channel, alone: list[Shipment]) -> Iterator[Shipment]:
    """Of namesakes in several parcels the first wins.

    `npx skills` may give two different names one folder, and then the later one overwrites it.
    """
    holders: dict[str, Shipment] = {}
    met: set[str] = set()
    for shipment in (shipment for shipment in alone if shipment.verdict.loaded):
        written = shipment.name if channel.is_plugin else shipment.skill.name
        if written not in met:
            met.add(written)
            holders[shipment.name] = shipment
    for shipment in alone:
        holder = holders.get(shipment.name, shipment)
        if shipment.verdict.loaded and holder.parcel is not shipment.parcel:
            lost = shipment.verdict._replace(state=State.SHADOWED, rivals=(holder.skill,))
            shipment = shipment._replace(verdict=lost)
        yield shipment


def as_installed(snapshot: Snapshot, host_id: str) -> tuple[Snapshot, HostView]:
    """Only the published skills, as an agent has them once all of them are installed.

    They come as its plugins if the repository has some for it, and else through `npx skills`.
    The agent must have been laid out.
    """
    view, layout = snapshot.view(host_id)._replace(key=f"{host_id} published"), snapshot.layout
    if plugins := [way for way in channels(snapshot, host_id) if way.is_plugin and way.parcels]:
        parcels = [parcel for way in plugins for parcel in way.parcels if not parcel.gate]
        return _installed(layout, view, parcels)
    folder = layout.folders[0] / "skills"
    root = Root(str(folder), Level.PROJECT, "published", start=view.start)
    copies = tuple(
        (skill.file._replace(plugin=None), (_copied(root, folder / name, skill),))
        for channel, _, skill, judged in shipments(snapshot, host_id)
        if judged.loaded and not channel.is_plugin
        for name in [judged.reading.name]
    )
    searched = ((root, Scan(root.path)),)
    return _installed(layout, view, [Parcel("", folder, None, searched, contents=copies)])


def _copied(root: Root, folder: PurePath, skill: Skill) -> Location:
    return Location(root, str(folder / SKILL_FILE), skill.file.real, folder.name, folder.name)


def explain_shipment(layout: Layout, shipment: Shipment) -> Explanation:
    judged, label = shipment.verdict, shipment.channel.host.label
    if judged.rivals:
        other, name = paths_of(layout, judged.rivals), code(shipment.name)
        if judged.state is State.CONTESTED:
            reason = f"{label} also gets {other} as {name}. It {judged.host.clash.rule}."
        else:
            reason = f"{label} gives the name {name} to {other}, so this one is lost."
        is_copy = all(shipment.skill.document.same_text(rival.document) for rival in judged.rivals)
        return (
            Explanation(f"{reason} The two are equal.")
            if is_copy
            else Explanation(reason, RENAME_ONE)
        )
    if not judged.loaded:
        return explain_verdict(layout, judged)
    how = f" by {code(shipment.parcel.command, 200)}" if shipment.parcel.command else ""
    hidden = f" The model does not see it, as {judged.reading.hidden}." * bool(
        judged.reading.hidden
    )
    return Explanation(f"Installed as {code(shipment.name)}{how}.{hidden}")


def parcels_around(snapshot: Snapshot, channel: Channel, skill: Skill) -> list[Parcel]:
    """Those in whose folder a skill lies, the innermost first."""

    def index() -> dict[PurePath, list[Parcel]]:
        by_folder: dict[PurePath, list[Parcel]] = {}
        for parcel in channel.parcels:
            by_folder.setdefault(parcel.folder, []).append(parcel)
        return by_folder

    by_folder = snapshot.once((parcels_around, id(channel)), index)
    folders = snapshot.layout.machine.path(skill.path).parents
    return [parcel for folder in folders for parcel in by_folder.get(folder, ())]


def explain_omission(snapshot: Snapshot, channel: Channel, skill: Skill) -> Explanation:
    """Why a way of installing never comes upon a skill that lies below its top."""
    layout = snapshot.layout

    def shown(path: PurePath | None) -> str:
        return code(layout.show(str(path)), 200)

    folder, around = (
        layout.machine.path(skill.path).parent,
        parcels_around(snapshot, channel, skill),
    )
    if skill.location.misnamed:
        return Explanation(f"Its file is not called `{SKILL_FILE}`.", "Rename the file.")
    if snapshot.published and skill.path in snapshot.published.ignored:
        return Explanation("git ignores it, so a clone does not have it.", "Commit it.")
    if not channel.is_plugin:
        if around and around[0].folder == channel.top:
            reason = f"{shown(channel.top / SKILL_FILE)} makes the whole repository one skill."
            return Explanation(reason, "Move that file into a folder of its own under `skills`.")
        reason = f"It lies in none of the places where {channel.host.label} looks."
        return Explanation(reason, f"Move it to {shown(channel.top / 'skills' / folder.name)}.")
    if gate := channel.refusal or _first_gate(around):
        return Explanation(gate.reason, gate.cure)
    if not around:
        reason = f"It is in no plugin entry of {shown(channel.manifest)}."
        return Explanation(reason, "Add an entry for it, or move it into a plugin's `skills`.")
    parcel = around[0]
    if parcel.names_skills:
        is_in_entry = channel.is_marketplace and parcel.manifest == channel.manifest
        where = "in no plugin entry of" if is_in_entry else "not among the `skills` of"
        cure = f"Add {code(from_top(folder, parcel.folder), 200)} to `skills` there."
        return Explanation(f"It is {where} {shown(parcel.manifest)}.", cure)
    reason = f"It is not where the skills of the plugin {code(parcel.name)} are sought."
    return Explanation(reason, f"Move it to {shown(parcel.folder / 'skills' / folder.name)}.")


def _first_gate(parcels: Iterable[Parcel]) -> Gate | None:
    return next((parcel.gate for parcel in parcels if parcel.gate), None)
