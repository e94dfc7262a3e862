"""Whether a published skill arrives. It is imported only for a workspace that publishes some."""

from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.checks.after_install import lost_links, lost_paths
from skillsight_model.checks.subject import Subject
from skillsight_model.checks.unshipped_calls import unshipped_calls
from skillsight_model.findings import Finding, Related
from skillsight_model.hosts.plugins import (
    dead_entry,
    dropped_on_install,
    install_clash,
    unpublished_skill,
)
from skillsight_model.hosts.publishing import Channel, agent_ids, either_of
from skillsight_model.machine import is_within
from skillsight_model.rules import Effect, Severity
from skillsight_model.skills.document import EMPTY
from skillsight_model.skills.roots import RootKind
from skillsight_model.skills.samples import is_held_back_in, is_sample
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Span
from skillsight_model.wording import code, listed, sentence
from skillsight_model.workspace.publication import is_for_own_use
from skillsight_model.workspace.published import (
    Shipment,
    channels,
    explain_omission,
    explain_shipment,
    hits_intended_way,
    parcels_around,
    shipments,
    shipments_by_file,
)
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import if_installed

_NEAR_THE_TOP = 3


def published_findings(subject: Subject, faults: list[Finding]) -> Iterator[Finding]:
    """The findings in one skill's file. One of its `faults` comes again if there is more to say."""
    snapshot, skill = subject.snapshot, subject.skill
    every = shipments_by_file(snapshot, subject.only).get(skill.file.real, [])
    meant = [one for one in every if not is_for_own_use(one.channel, one.parcel)]
    yield from omissions(subject)
    yield from _clashes(snapshot, skill, meant)
    yield from _drops(subject, meant, faults)
    yield from lost_links(subject, meant)
    if arriving := [shipment for shipment in meant if shipment.verdict.loaded]:
        yield from lost_paths(subject, arriving)
        yield from unshipped_calls(subject, arriving)


def _clashes(snapshot: Snapshot, skill: Skill, own: list[Shipment]) -> Iterator[Finding]:
    """One finding for each rival, however many ways of installing it wins in."""
    by_rival: dict[str, list[Shipment]] = {}
    for shipment in own:
        for rival in shipment.verdict.rivals[:1]:
            if not skill.document.same_text(rival.document) and rival.file.real != skill.file.real:
                by_rival.setdefault(rival.file.real, []).append(shipment)
    for losses in by_rival.values():
        rival = losses[0].verdict.rivals[0]
        reason, cure = explain_shipment(snapshot.layout, losses[0])
        others = list(dict.fromkeys(loss.channel.host.label for loss in losses))[1:]
        also = f" They clash in {listed(others)} too." if others else ""
        severity = Severity.WARNING if hits_intended_way(losses, own) else Severity.HINT
        finding = install_clash(skill.name_span, severity, f"{reason}{also} {cure}")
        related = Related(rival.document, rival.path, rival.name_span, "The other skill")
        yield finding._replace(hosts=agent_ids(loss.channel for loss in losses), related=(related,))


def _drops(subject: Subject, own: list[Shipment], faults: list[Finding]) -> Iterator[Finding]:
    """Faults that cost the skill in an installer, and that no other finding calls harmful."""
    known = {
        (fault.code, fault.span)
        for reader in subject.readers
        for fault in reader.verdict.reading.faults
        if fault.effect.severe
    }
    hit: dict[tuple[Span, str, str], list[Channel]] = {}
    skill = subject.skill
    for channel, parcel, _, judged in own:
        if judged.gate and not parcel.gate:
            hit.setdefault((skill.name_span, *judged.gate[:2]), []).append(channel)
        for fault in if_installed(channel.host, skill).reading.faults:
            if fault.effect is Effect.DROPS and (fault.code, fault.span) not in known:
                cause = fault.span, sentence(fault.what), sentence(fault.cure)
                hit.setdefault(cause, []).append(channel)
    for (span, what, cure), ways in hit.items():
        loss = f"Those who install it with {either_of(ways)} do not get it. {cure}"
        finding = dropped_on_install(span, Severity.WARNING, f"{what} {loss}")
        for told in faults:
            is_warning_here = told.span == span and told.severity is Severity.WARNING
            if is_warning_here and told.message.endswith(cure):
                finding = told._replace(message=told.message.removesuffix(cure) + loss)
        yield finding._replace(hosts=tuple(dict.fromkeys(finding.hosts + agent_ids(ways))))


def omissions(subject: Subject) -> Iterator[Finding]:
    snapshot, skill = subject.snapshot, subject.skill
    own = shipments_by_file(snapshot, subject.only).get(skill.file.real, [])
    ways = [way for way in channels(snapshot, subject.only) if is_within(skill.path, str(way.top))]
    if not (skill.loose and ways) or skill.location.misnamed or _is_held_back(subject, ways, own):
        return
    if any(way.refusal or way.missing_from for way in ways):
        return  # The manifest has the finding.
    if any(_names_file_for_folder(snapshot, way, skill) for way in ways):
        return
    reached = {shipment.channel.host.id for shipment in own}
    is_in_plugin = any(shipment.channel.is_plugin for shipment in own)
    missing = [
        way
        for way in ways
        if way.host.id not in reached and _looks_like_a_slip(subject, way, ways, own)
    ]
    if plugins := [way for way in missing if way.is_plugin]:
        missing = plugins
    if not missing:
        return
    reason, cure = explain_omission(snapshot, missing[0], skill)
    who = either_of(missing)
    if missing[0].is_plugin:
        effect = f"nobody receives it by installing a plugin in {who}"
    else:
        effect = f"nobody receives it from {who}"
    is_shelved = missing[0].is_plugin or is_within(skill.path, str(missing[0].top / "skills"))
    severity = Severity.WARNING if is_shelved and not is_in_plugin else Severity.HINT
    folder = code(snapshot.layout.show(str(snapshot.layout.machine.path(skill.path).parent)), 200)
    message = f"{folder} is left out, so {effect}. {reason} {cure}"
    yield unpublished_skill(skill.name_span, severity, message)._replace(hosts=agent_ids(missing))


def _names_file_for_folder(snapshot: Snapshot, way: Channel, skill: Skill) -> bool:
    """Whether its plugin's manifest has a finding for naming this skill's file."""
    return any(
        str(plugin.folder / found.span.of(found.document.text).strip('"')) == skill.path
        for found in way.findings
        if found.document and found.path and found.code == dead_entry.code
        for plugin in parcels_around(snapshot, way, skill)
        if is_within(found.path, str(plugin.folder))
    )


def _is_held_back(subject: Subject, ways: list[Channel], own: list[Shipment]) -> bool:
    """The name of a plugin says nothing, so only the folders below its top are looked at."""
    snapshot, skill, top = subject.snapshot, subject.skill, ways[-1].top
    plugins = (
        parcel for way in ways if way.is_plugin for parcel in parcels_around(snapshot, way, skill)
    )
    base = next((parcel.folder for parcel in plugins), top)
    above = snapshot.layout.machine.path(skill.path).relative_to(base).parts[:-2]
    is_internal = any(shipment.verdict.reading.off for shipment in own)
    return is_internal or is_held_back_in(above) or is_sample(skill, str(top))


def _looks_like_a_slip(
    subject: Subject, way: Channel, ways: list[Channel], own: list[Shipment]
) -> bool:
    """Many publishers leave skills out on purpose, and then they leave out whole folders."""
    snapshot, skill = subject.snapshot, subject.skill
    names, shelves = snapshot.once((_shipped, id(way)), lambda: _shipped(subject, way))
    around = parcels_around(snapshot, way, skill)
    if skill.name in names or any(parcel.gate for parcel in around):
        return False  # It is the source or a copy of one that is shipped, or has another finding.
    if not way.is_plugin:
        # Far down in a repository, a skill belongs to some program there.
        steps = snapshot.layout.machine.path(skill.path).parent.relative_to(way.top).parts
        is_near = steps[:1] == ("skills",) or len(steps) <= _NEAR_THE_TOP
        is_only_way = not any(other.is_plugin for other in ways)
        return is_near and is_only_way
    if _shelf(snapshot, skill) in shelves:
        return True
    if any(shipment.channel.is_plugin for shipment in own):
        return False
    if around:
        return not (own and names and all(parcel.names_skills for parcel in around))
    # Where most skills lie outside the plugins, a build puts them in, or they are not for plugins.
    return 2 * len(names) >= snapshot.once(_loose_count, lambda: _loose_count(snapshot))


def _shipped(subject: Subject, way: Channel) -> tuple[set[str], set[PurePath]]:
    """The names of the skills that a channel comes upon, and the folders that they lie in."""
    snapshot = subject.snapshot
    skills = [
        skill
        for channel, _, skill, judged in shipments(snapshot, subject.only)
        if channel is way and judged.location.root.kind is RootKind.SKILLS
    ]
    return {skill.name for skill in skills}, {_shelf(snapshot, skill) for skill in skills}


def _shelf(snapshot: Snapshot, skill: Skill) -> PurePath:
    return snapshot.layout.machine.path(skill.file.real).parent.parent


def _loose_count(snapshot: Snapshot) -> int:
    return sum(skill.loose and not skill.location.nested for skill in snapshot.skills.values())


def affected_by_publishing(old: Snapshot, new: Snapshot) -> set[str]:
    """An edit that changes no name and no verdict concerns no other skill. Any other may."""
    if _outline(old) == _outline(new):
        rivalled = (one for one in shipments(new) if one.verdict.rivals)
        return {shipment.skill.file.real for shipment in rivalled} & new.skills.keys()
    return {*old.skills, *new.skills}


def _outline(snapshot: Snapshot) -> object:
    ways = [
        channel._replace(
            parcels=tuple(parcel._replace(contents=()) for parcel in channel.parcels),
            findings=(),
            document=EMPTY,
        )
        for channel in channels(snapshot)
    ]
    fates = [(one.skill.file.real, one.name, one.verdict.state) for one in shipments(snapshot)]
    names = {real: skill.name for real, skill in snapshot.skills.items()}
    return ways, fates, names, snapshot.published and snapshot.published.links
