"""The findings in a publisher's manifests."""

from collections.abc import Iterator

from skillsight_model.findings import Finding
from skillsight_model.hosts.parsers.json_places import span_at
from skillsight_model.hosts.plugins import dead_entry, unpublished_skill
from skillsight_model.hosts.publishing import Channel, from_top, reader_of
from skillsight_model.rules import Severity
from skillsight_model.skills.document import EMPTY
from skillsight_model.skills.samples import is_held_back_in, is_template_name
from skillsight_model.text import START
from skillsight_model.wording import code, first_few
from skillsight_model.workspace.published import channels
from skillsight_model.workspace.snapshot import Snapshot


def manifest_findings(snapshot: Snapshot, host_id: str | None = None) -> list[Finding]:
    """Where several agents stumble at one place, there is one finding in the first one's words."""
    merged: dict[object, Finding] = {}
    ways = channels(snapshot, host_id)
    for channel in ways:
        unlisted = _unlisted(snapshot, channel, ways)
        for finding in (*channel.findings, *unlisted, *_broken_links(snapshot, channel)):
            owner = reader_of(finding.path)
            if finding.severity is Severity.ERROR and owner not in (None, channel.host.id):
                finding = finding._replace(severity=Severity.WARNING)
            first = merged.setdefault(place := (finding.path, finding.span, finding.code), finding)
            merged[place] = first._replace(hosts=tuple(dict.fromkeys(first.hosts + finding.hosts)))
    return [*merged.values(), *(snapshot.published.unreadable if snapshot.published else ())]


def _unlisted(snapshot: Snapshot, channel: Channel, ways: list[Channel]) -> Iterator[Finding]:
    """A plugin that its marketplace lacks, if it has skills that no listed plugin brings."""
    catalog, host = channel.missing_from, channel.host
    if not (catalog and channel.parcels) or reader_of(str(catalog)) not in (None, host.id):
        return
    (parcel,) = channel.parcels
    market = next(way for way in ways if way.manifest == catalog and way.host is host)
    if any(entry.name == parcel.name and entry.gate for entry in market.parcels):
        return  # It has an entry, and what is wrong with that is reported.
    folders = parcel.folder.relative_to(market.top).parts
    if is_held_back_in(folders[:-1]) or any(map(is_template_name, folders)):
        return
    offered = snapshot.once((_offered, id(market)), lambda: _offered(market))
    names = dict.fromkeys(locations[0].folder_name for _, locations in parcel.contents)
    if not (lost := [code(name) for name in names if name not in offered]):
        return
    source = code(from_top(parcel.folder, market.top), 200)
    message = (
        f"No entry of {code(snapshot.layout.show(str(catalog)), 200)} leads to this plugin, so "
        f"nobody receives {first_few(lost, 3)} from that marketplace in {host.label}. Add an entry "
        f"whose source is {source}."
    )
    finding = unpublished_skill(span_at(channel.document, ("name",)), Severity.WARNING, message)
    yield finding._replace(hosts=(host.id,), path=str(channel.manifest), document=channel.document)


def _offered(market: Channel) -> set[str]:
    """By name, since a listed plugin may be a build of one that is not."""
    contents = (found for parcel in market.parcels for found in parcel.contents)
    return {location.folder_name for _, locations in contents for location in locations}


def _broken_links(snapshot: Snapshot, channel: Channel) -> Iterator[Finding]:
    """The links that stand where a plugin's skill or command should be."""
    for parcel in channel.parcels:
        for link in parcel.broken_links:
            effect = "cannot install the plugin" if channel.needs_whole_links else "leaves it out"
            message = (
                f"The link {code(snapshot.layout.show(link), 200)} leads to nothing that a clone "
                f"of the repository has. {channel.host.label} {effect}. Put a copy there."
            )
            finding = dead_entry(START, Severity.ERROR, message)
            yield finding._replace(hosts=(channel.host.id,), path=link, document=EMPTY)
