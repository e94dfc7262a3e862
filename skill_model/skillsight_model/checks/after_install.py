"""The files that a published skill refers to, and no longer finds once it is installed."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Literal, NamedTuple

from skillsight_model.checks.subject import Subject
from skillsight_model.findings import Finding
from skillsight_model.hosts import RESIDENT_HOSTS
from skillsight_model.hosts.mentions import Anchor
from skillsight_model.hosts.plugins import LOADED_FOLDERS, lost_path
from skillsight_model.hosts.publishing import agent_ids, either_of
from skillsight_model.machine import is_within
from skillsight_model.rules import Severity
from skillsight_model.skills.body import link_targets, local_target
from skillsight_model.text import Span
from skillsight_model.wording import code
from skillsight_model.workspace.published import Shipment, hits_intended_way, shipped_names

_OWN_FOLDER = {
    name
    for host in RESIDENT_HOSTS
    for name, anchor in host.naming.variables
    if anchor is Anchor.OWN_SKILL
}
_MADE_ON_USE = re.compile(r"(^|/)(\.|(node_modules|venv|vendor|site-packages|__pycache__)(/|$))")
"""What git is meant to ignore, as each user makes their own."""
_STEPS = r"/[\w./@+-]{0,500}[\w/]"
_CLIMBING = re.compile(rf"\.\.(?<![\w./}}>*~-]..){_STEPS}")
_FROM_VARIABLE = re.compile(rf"\$\{{?(\w+)\}}?\"?({_STEPS})(?![\w./@+-]*[<{{*$\[])")


class _Named(NamedTuple):
    """A path in a skill's text that leads to something in the repository."""

    span: Span
    target: PurePath
    start: Literal["skill", "plugin", "disk"] = "skill"
    """What it counts from."""
    has_variable: bool = False


def lost_paths(subject: Subject, arriving: list[Shipment]) -> Iterator[Finding]:
    """Each file that the text names is reported once. A way that is not offered gets one hint."""
    reported = set()
    files = sorted(_named_files(subject, arriving))
    may_hint = not any(named.has_variable for named in files)  # Or it is written for its plugin.
    for named in files:
        losing = [shipment for shipment in arriving if not _survives(subject, shipment, named)]
        if not losing or named.target in reported or _is_cross_reference(named, arriving):
            continue
        reported.add(named.target)
        if hits_intended_way(losing, arriving):
            cause, cure = _cause_and_cure(subject, named, losing)
            effect = "this path leads nowhere"
            yield _lost(named.span, cause, effect, cure, losing, Severity.WARNING)
        elif may_hint:
            may_hint = False
            yield _hint(named, losing)


def _hint(named: _Named, losing: list[Shipment]) -> Finding:
    """It reads the same for every skill, so that the terminal shows one group."""
    cause, effect = "Only the skill's folder is copied", "paths that leave it lead nowhere"
    cure = "If you offer that way, keep such files in the skill's folder."
    return _lost(named.span, cause, effect, cure, losing, Severity.HINT)


def _is_cross_reference(named: _Named, arriving: list[Shipment]) -> bool:
    """The agent loads its plugin's subagents and commands, so a skill only points them out."""
    plugins = (shipment.parcel.folder for shipment in arriving if shipment.channel.is_plugin)
    return any(
        named.target.is_relative_to(top / part) for top in plugins for part in LOADED_FOLDERS
    )


def _cause_and_cure(subject: Subject, named: _Named, losing: list[Shipment]) -> tuple[str, str]:
    shown = code(subject.snapshot.layout.show(str(named.target)), 200)
    keep_inside = "Keep the file in the skill's folder, and name it from there."
    if named.start == "disk":
        return f"It names {shown} by its place on this machine", keep_inside
    if _is_ignored(subject, named.target):
        return f"git ignores {shown}", "Commit it."
    if any(shipment.channel.is_plugin for shipment in losing):
        return f"Only the plugin's folder is copied, and {shown} is not in it", keep_inside
    if named.start == "plugin":
        return "Outside a plugin nothing fills in this variable", keep_inside
    return f"Only the skill's folder is copied, and {shown} is not in it", keep_inside


def _named_files(subject: Subject, arriving: list[Shipment]) -> Iterator[_Named]:
    document, resolve = subject.document, subject.snapshot.layout.machine.resolve
    text, folder, top = document.text, _folder(subject), arriving[-1].channel.top

    def first_there(written: str, *bases: PurePath) -> PurePath | None:
        targets = (resolve(f"./{written}", base) for base in bases)
        near = (path for path in targets if path.is_relative_to(top) and path not in folder.parents)
        return next((path for path in near if subject.exists(str(path))), None)

    # The usual link is to a bundled file, and that needs no look at where code is.
    everything = link_targets(text, Span(document.front.end, len(text)))
    is_usual = all(span.of(text) in subject.skill.file.bundled for span in everything)
    for span in () if is_usual else document.body.links:
        if (written := local_target(span.of(text))) and written not in subject.skill.file.bundled:
            # A bare name such as `README.md` may well mean the file in the user's own project.
            bases = (folder, top) if "/" in written.removeprefix("./") else (folder,)
            if target := first_there(written, *bases):
                yield _Named(span, target)
    for found in _CLIMBING.finditer(text, document.front.end) if "../" in text else ():
        if target := first_there(found[0], folder):
            yield _Named(Span(*found.span()), target)
    absolute = rf"(?<![\w./-]){re.escape(str(top))}({_STEPS})"
    for found in re.finditer(absolute, text) if str(top) in text else ():
        if target := first_there(found[1], top):
            yield _Named(Span(*found.span()), target, "disk")
    plugins = {shipment.channel.folder_variable: shipment.parcel.folder for shipment in arriving}
    for found in _FROM_VARIABLE.finditer(text) if "$" in text else ():
        base = folder if found[1] in _OWN_FOLDER else plugins.get(found[1])
        if base and (target := first_there(found[2], base, top)):
            named = _Named(Span(*found.span()), target, has_variable=True)
            yield named._replace(start="plugin") if found[1] in plugins else named


def _folder(subject: Subject) -> PurePath:
    return subject.snapshot.layout.machine.path(subject.skill.file.real).parent


def _survives(subject: Subject, shipment: Shipment, named: _Named) -> bool:
    channel, folder, target = shipment.channel, _folder(subject), named.target
    if named.start == "disk" or _is_ignored(subject, target):
        return False
    if channel.is_plugin:
        # The copy of a linked skill lies where the link was, among other neighbours.
        has_moved = shipment.verdict.location.via_link and named.start == "skill"
        return target.is_relative_to(folder) or (
            target.is_relative_to(shipment.parcel.folder) and not has_moved
        )
    if named.start == "plugin" or not target.is_relative_to(folder.parent):
        return False
    # Skills that lay side by side do so again, if the user takes both.
    neighbour = target.relative_to(folder.parent).parts[0]
    return neighbour == folder.name or neighbour in shipped_names(
        subject.snapshot, channel, subject.only
    )


def _is_ignored(subject: Subject, target: PurePath) -> bool:
    """A skill's list of files lacks what git ignores. One at a repository's top has no list."""
    skill, folder = subject.skill, _folder(subject)
    if not (skill.loose and skill.location.parts and target.is_relative_to(folder)):
        return False
    name = target.relative_to(folder).as_posix().lower()  # The disk may not mind the case.
    return not (
        target == folder
        or str(target) in subject.snapshot.skills
        or _MADE_ON_USE.search(name)
        or any(f"{file.lower()}/".startswith(f"{name}/") for file in skill.file.bundled)
        or any(is_within(str(target), link) for link, _ in _links(subject))
    )


def _links(subject: Subject) -> tuple[tuple[str, str | None], ...]:
    published = subject.snapshot.published
    return published.links_in(_folder(subject)) if published and published.links else ()


def lost_links(subject: Subject, own: list[Shipment]) -> Iterator[Finding]:
    """The symbolic links in the skill's folder that do not arrive as files."""
    skill = subject.skill
    for link, target in _links(subject) if own else ():
        name = code(link[len(str(_folder(subject))) + 1 :], 200)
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
            severity = Severity.WARNING if hits_intended_way(losing, own) else Severity.HINT
            finding = _lost(
                skill.name_span, cause, "it is missing", "Put a copy there.", losing, severity
            )
            if failing := [one.channel for one in losing if one.channel.needs_whole_links]:
                note = f" {failing[0].host.label} fails to install the whole plugin."
                finding = finding._replace(message=finding.message + note)
            yield finding


def _lost(
    span: Span, cause: str, effect: str, cure: str, losing: list[Shipment], severity: Severity
) -> Finding:
    ways = [shipment.channel for shipment in losing]
    message = f"{cause}, so {effect} after installation with {either_of(ways)}. {cure}"
    return lost_path(span, severity, message)._replace(hosts=agent_ids(ways))
