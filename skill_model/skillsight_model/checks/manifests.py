"""The findings in a publisher's manifests."""

from collections.abc import Iterator

from skillsight_model.findings import Finding
from skillsight_model.hosts.parsers.json_places import span_at
from skillsight_model.hosts.plugins import dead_entry, unpublished_skill
from skillsight_model.hosts.publishing import Channel, from_top, reader_of
from skillsight_model.rules import Severity
from skillsight_model.skills.document import EMPTY
from skillsight_model.text import START
from skillsight_model.wording import code, first_few
from skillsight_model.workspace.published import channels, shipments_by_file
from skillsight_model.workspace.snapshot import Snapshot


def manifest_findings(snapshot: Snapshot, host_id: str | None = None) -> list[Finding]:
    """Where several agents stumble at one place, there is one finding in the first one's words."""
    merged: dict[object, Finding] = {}
    ways = channels(snapshot, host_id)
    for channel in ways:
        unlisted = _unlisted(snapshot, channel, ways, host_id)
        for finding in (*channel.findings, *unlisted, *_broken_links(snapshot, channel)):
            owner = reader_of(finding.path)
            if finding.severity is Severity.ERROR and owner not in (None, channel.host.id):
                finding = finding._replace(severity=Severity.WARNING)
            first = merged.setdefault(place := (finding.path, finding.span, finding.code), finding)
            merged[place] = first._replace(hosts=tuple(dict.fromkeys(first.hosts + finding.hosts)))
    return [*merged.values(), *(snapshot.published.unreadable if snapshot.published else ())]


def _unlisted(
    snapshot: Snapshot, channel: Channel, ways: list[Channel], host_id: str | None
) -> Iterator[Finding]:
    """A plugin that its marketplace lacks, if it has skills that no listed plugin brings."""
    if not channel.missing_from:
        return
    show, by_file, (parcel,) = (
        snapshot.layout.show,
        shipments_by_file(snapshot, host_id),
        channel.parcels,
    )
    market = next(
        way for way in ways if way.manifest == channel.missing_from and way.host is channel.host
    )
    if any(entry.name == parcel.name for entry in market.parcels):
        return  # Its entry leads elsewhere: to a build of it, or nowhere, which is reported.
    lost = [
        code(locations[0].folder_name)
        for file, locations in parcel.contents
        if not any(shipment.channel is market for shipment in by_file.get(file.real, ()))
    ]
    if not lost:
        return
    source = code(from_top(parcel.folder, market.top), 200)
    catalog = code(show(str(market.manifest)), 200)
    message = (
        f"The plugin {code(parcel.name)} is in no entry of {catalog}, "
        f"so nobody receives {first_few(lost, 3)} from that marketplace in {channel.host.label}. "
        f"Add an entry whose source is {source}."
    )
    finding = unpublished_skill(span_at(channel.document, ("name",)), Severity.WARNING, message)
    yield finding._replace(
        hosts=(channel.host.id,), path=str(channel.manifest), document=channel.document
    )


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
