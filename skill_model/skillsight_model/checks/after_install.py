"""What a published skill refers to, and no longer finds once it is installed."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.checks.subject import Subject
from skillsight_model.findings import Finding, Related
from skillsight_model.hosts import RESIDENT_HOSTS
from skillsight_model.hosts.mentions import Anchor
from skillsight_model.hosts.plugins import lost_path, unshipped_call
from skillsight_model.hosts.publishing import Channel, agent_ids
from skillsight_model.machine import is_within
from skillsight_model.rules import Severity
from skillsight_model.skills.body import local_target
from skillsight_model.skills.samples import is_sample
from skillsight_model.skills.skill import Skill, stem
from skillsight_model.text import Span
from skillsight_model.wording import code, listed
from skillsight_model.workspace.published import Shipment, shipments
from skillsight_model.workspace.snapshot import Snapshot

_OWN_FOLDER = {
    name
    for host in RESIDENT_HOSTS
    for name, anchor in host.naming.variables
    if anchor is Anchor.OWN_SKILL
}
_MADE_ON_USE = re.compile(r"(^|/)(\.|node_modules|venv)")
"""What git is meant to ignore, as each user makes their own."""
_STEPS = r"/[\w./@+-]{0,500}[\w/]"
_CLIMBING = re.compile(rf"\.\.(?<![\w./}}>*~-]..){_STEPS}")
_FROM_VARIABLE = re.compile(rf"\$\{{?(\w+)\}}?\"?({_STEPS})(?![\w./@+-]*[<{{*$\[])")


def lost_paths(subject: Subject, arriving: list[Shipment]) -> Iterator[Finding]:
    """Each file that the text names is reported once."""
    layout, reported = subject.snapshot.layout, set()
    for span, target, from_plugin in sorted(_named_files(subject, arriving)):
        losing = [one for one in arriving if not _survives(subject, one, target, from_plugin)]
        if not losing or target in reported:
            continue
        reported.add(target)
        shown = code(layout.show(str(target)), 200)
        if _is_ignored(subject, target):
            cause, cure = f"git ignores {shown}", "Commit it."
        elif any(one.channel.is_plugin for one in losing):
            cause, cure = (
                f"Only the plugin's folder is copied, and {shown} is not in it",
                "Move the file into the skill's folder.",
            )
        elif from_plugin:
            cause = "Outside a plugin nothing fills in this variable"
            cure = "Keep the file in the skill's folder, and name it from there."
        else:
            cause = f"Only the skill's folder is copied, and {shown} is not in it"
            cure = "Move the file there, or put a symbolic link to it there."
        yield _lost(span, cause, "this path leads nowhere", cure, losing, arriving)


def _named_files(
    subject: Subject, arriving: list[Shipment]
) -> Iterator[tuple[Span, PurePath, bool]]:
    """The paths that work in the repository, each with whether it counts from the plugin's top."""
    document, resolve = subject.document, subject.snapshot.layout.machine.resolve
    text, folder, top = document.text, _folder(subject), arriving[-1].channel.top
    bundled = subject.skill.file.bundled

    def is_there(target: PurePath) -> bool:
        is_near = target.is_relative_to(top) and not folder.is_relative_to(target)
        return is_near and subject.exists(str(target))

    for span in document.body.links:
        if (written := local_target(span.of(text))) and written not in bundled:
            targets = (resolve(f"./{written}", base) for base in (folder, top))
            if target := next(filter(is_there, targets), None):
                yield span, target, False
    for found in _CLIMBING.finditer(text, document.front.end) if "../" in text else ():
        if is_there(target := resolve(found[0], folder)):
            yield Span(*found.span()), target, False
    for found in re.finditer(rf"{re.escape(str(top))}{_STEPS}", text) if str(top) in text else ():
        yield Span(*found.span()), resolve(found[0], top), False
    plugins = {one.channel.folder_variable: one.parcel.folder for one in arriving}
    for found in _FROM_VARIABLE.finditer(text) if "$" in text else ():
        if base := folder if found[1] in _OWN_FOLDER else plugins.get(found[1]):
            targets = (resolve(f".{found[2]}", start) for start in (base, top))
            if target := next(filter(is_there, targets), None):
                yield Span(*found.span()), target, found[1] in plugins


def _folder(subject: Subject) -> PurePath:
    return subject.snapshot.layout.machine.path(subject.skill.file.real).parent


def _survives(subject: Subject, shipment: Shipment, target: PurePath, from_plugin: bool) -> bool:
    channel, folder = shipment.channel, _folder(subject)
    if _is_ignored(subject, target):
        return False
    if target.is_relative_to(folder):
        return channel.is_plugin or not from_plugin
    if channel.is_plugin:
        is_linked = shipment.verdict.location.via_link  # Its copy lies where the link was.
        return target.is_relative_to(shipment.parcel.folder) and not is_linked
    # Skills that lay side by side do so again, if the user takes both.
    beside = (
        target.relative_to(folder.parent).parts[:1] if target.is_relative_to(folder.parent) else ()
    )
    return not from_plugin and any(name in _names(subject, channel) for name in beside)


def _is_ignored(subject: Subject, target: PurePath) -> bool:
    """A skill's list of files lacks what git ignores. One at a repository's top has no list."""
    skill, folder = subject.skill, _folder(subject)
    if not (skill.loose and skill.location.parts and target.is_relative_to(folder)):
        return False
    name = target.relative_to(folder).as_posix()
    links = subject.snapshot.published.links if subject.snapshot.published else ()
    return not (
        str(target) in subject.snapshot.skills
        or _MADE_ON_USE.search(name)
        or any(f"{file}/".startswith(f"{name}/") for file in skill.file.bundled)
        or any(is_within(str(target), link) for link, _ in links)
    )


def lost_links(subject: Subject, own: list[Shipment]) -> Iterator[Finding]:
    """The symbolic links in the skill's folder that do not arrive as files."""
    snapshot, skill, folder = subject.snapshot, subject.skill, str(_folder(subject))
    for link, target in snapshot.published.links if snapshot.published and own else ():
        if not is_within(link, folder):
            continue
        name = code(link[len(folder) + 1 :], 200)
        if target is None:
            cause = f"The link {name} leads to nothing that a clone of the repository has"
            losing = own
        else:
            cause = f"{name} is a symbolic link"
            losing = [
                one
                for one in own
                if not (one.channel.copies_links and is_within(target, str(one.channel.top)))
            ]
        if losing:
            finding = _lost(
                skill.name_span, cause, "it is missing", "Put a copy there.", losing, own
            )
            if failing := [one.channel for one in losing if one.channel.needs_whole_links]:
                note = f" {failing[0].host.label} fails to install the whole plugin."
                finding = finding._replace(message=finding.message + note)
            yield finding


def _lost(
    span: Span, cause: str, effect: str, cure: str, losing: list[Shipment], every: list[Shipment]
) -> Finding:
    """What fails only in `npx skills` is a hint for a plugin whose README does not offer that."""
    ways = [shipment.channel for shipment in losing]
    is_meant = any(way.is_plugin or way.is_advertised for way in ways) or len(losing) == len(every)
    who = listed(dict.fromkeys(way.host.label for way in ways), "or")
    message = f"{cause}, so {effect} after installation with {who}. {cure}"
    finding = lost_path(span, Severity.WARNING if is_meant else Severity.HINT, message)
    return finding._replace(hosts=agent_ids(ways))


def unshipped_calls(subject: Subject, arriving: list[Shipment]) -> Iterator[Finding]:
    """Each name is reported once. A skill that the same marketplace offers counts as shipped."""
    document, snapshot = subject.document, subject.snapshot
    ways = [shipment.channel for shipment in arriving]
    ways = [way for way in ways if way.is_plugin] or ways
    reported = set()
    for word, span in document.references:
        prefix, colon, name = word.rpartition(":")
        others = _by_name(snapshot).get(name, [])
        if word in reported or not (colon or others):
            continue
        prefixed = (
            one.channel
            for one in arriving
            if one.verdict.plugin == prefix and one.parcel.is_fully_known
        )
        lacking = [way for way in (prefixed if colon else ways) if name not in _names(subject, way)]
        is_variable = document.text[span.start - 1] == "$" and document.body.in_block(span.start)
        if not lacking or is_variable or (not colon and _is_built_in(subject, name)):
            continue
        reported.add(word)
        who = listed(dict.fromkeys(way.host.label for way in lacking), "or")
        call = code(document.text[span.start - 1 : span.end])
        if others:
            where = code(snapshot.layout.show(others[0].path), 200)
            what = f"{call} is the skill in {where}, which is not shipped"
        else:
            what = f"The plugin {code(prefix)} ships no {code(name)}"
        message = (
            f"{what}, so the call finds nothing after installation with {who}. Publish that skill, "
            "or remove the call."
        )
        related = tuple(
            Related(other.document, other.path, other.name_span, "The skill that is not shipped")
            for other in others[:1]
        )
        finding = unshipped_call(span, Severity.WARNING, message)
        yield finding._replace(hosts=agent_ids(lacking), related=related)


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


def _names(subject: Subject, way: Channel) -> set[str]:
    """Every name of what an agent's channels come upon. One that is dropped has its own finding."""

    def gather() -> set[str]:
        return {
            name
            for channel, _, skill, judged in shipments(subject.snapshot, subject.only)
            if channel.host is way.host and not channel.missing_from and not judged.reading.off
            for name in (stem(judged.reading.name), skill.name, judged.location.folder_name)
        }

    return subject.snapshot.once((_names, way.host.id, subject.only), gather)
