"""What each agent that reads a skill fills in there, which depends on how the skill reaches it."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from skillsight_model.checks.calls.paths import own_folder
from skillsight_model.checks.subject import Reader, Subject
from skillsight_model.hosts.host import Holds, Setup, Site
from skillsight_model.machine import is_within, relative
from skillsight_model.workspace.layout import HostView

if TYPE_CHECKING:
    from skillsight_model.workspace.published import Shipment


def _in_plugins(subject: Subject) -> "dict[str, Shipment]":
    """By agent, how a published skill arrives in a plugin."""
    if not (subject.is_published and subject.snapshot.published):
        return {}
    from skillsight_model.workspace.published import shipments_by_file

    every = shipments_by_file(subject.snapshot, subject.only).get(subject.skill.file.real, ())
    return {one.channel.host.id: one for one in every if one.channel.is_plugin}


def readers_and_recipients(subject: Subject) -> list[Reader]:
    """The agents that count for the skill, and any other to which a plugin brings it."""
    readers = {reader.host.id: reader for reader in subject.loading()}
    for host_id, (channel, _, _, verdict) in _in_plugins(subject).items():
        view = HostView(channel.host, str(channel.top), "published", Setup(scans=()), {}, False)
        readers.setdefault(host_id, Reader(channel.host, verdict, False, False, view))
    return list(readers.values())


def is_meant_for(subject: Subject, reader: Reader) -> bool:
    """Whether the skill has to work in this agent. A publisher's own agents say nothing of that."""
    if subject.is_published and not subject.only:
        return reader.host.id in _in_plugins(subject)
    return reader.matters


def plugin_folder(subject: Subject, reader: Reader) -> str:
    """The folder of the plugin through which the agent gets the skill. Empty if there is none."""
    if shipment := _in_plugins(subject).get(reader.host.id):
        return str(shipment.parcel.folder)
    return reader.verdict.location.root.plugin_folder


def variables_of(subject: Subject, reader: Reader, in_hook: bool) -> Mapping[str, Holds] | None:
    """None where it is not known what the agent replaces."""
    site: Site = "hook" if in_hook else "body"
    if plugin_folder(subject, reader):
        site = "plugin's hook" if in_hook else "plugin's body"
    elif _is_left_out_of_plugins(subject, reader):
        return None
    return reader.host.variables.get(site) if reader.host.observed else None


def _is_left_out_of_plugins(subject: Subject, reader: Reader) -> bool:
    """Such a skill may be a draft for a plugin, or the source from which a build makes one."""
    published = subject.snapshot.published if subject.is_published else None
    return any(
        channel.host.id == reader.host.id
        and not channel.is_borrowed
        and is_within(subject.skill.file.real, str(channel.top))
        for channel in (published.channels if published else ())
    )


def own_folder_variable(subject: Subject, readers: Iterable[Reader], in_hook: bool) -> str | None:
    """How to write the skill's folder so that all these agents fill it in."""
    spellings = {_own_folder(subject, reader, in_hook) for reader in readers}
    return spellings.pop() if len(spellings) == 1 else None


def _own_folder(subject: Subject, reader: Reader, in_hook: bool) -> str | None:
    holding = {held: name for name, held in (variables_of(subject, reader, in_hook) or {}).items()}
    if "skill" in holding:
        return f"${{{holding['skill']}}}"
    if "plugin" not in holding:
        return None
    plugin = subject.snapshot.layout.machine.path(plugin_folder(subject, reader))
    return f"${{{holding['plugin']}}}/{relative(own_folder(subject), plugin)}".removesuffix("/.")
