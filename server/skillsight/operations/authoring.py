"""Making a skill, linking it for an agent, and showing it."""

import os
from pathlib import Path

from skillsight.changes.linking import takes_links
from skillsight.changes.plans import plan_change
from skillsight.changes.steps import Copy, Link, Write, WriteFolder, relative_link
from skillsight.operations.changing import carry_out
from skillsight.operations.lookup import skill_of
from skillsight.operations.session import Session, implements, require_known
from skillsight.unifying.copy_records import CopyRecords
from skillsight.unifying.scope import folder_of
from skillsight.uris import to_uri
from skillsight.workspace.links import is_link
from skillsight_model.editing.naming import scaffold, why_not_named
from skillsight_model.hosts import HOSTS, specification
from skillsight_model.market.files import File, Files
from skillsight_model.market.preview import skill_from
from skillsight_model.rules import Effect
from skillsight_model.skills.roots import SKILL_FILE, Root
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, sentence
from skillsight_model.workspace.cures import needs_copy, why_copied
from skillsight_model.workspace.explain import copies, home_for
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import if_installed, link_would_help, verdict
from skillsight_protocol import authoring as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

Ways = dict[str, Link | Copy | WriteFolder]
"""By agent: the link or the copy through which it gets at a skill."""


@implements(wire.NEW)
def new(session: Session, params: wire.NewParams) -> wire.Placed:
    snapshot = session.workspace.snapshot
    if reason := why_not_named(snapshot, params.name):
        taken = bool(snapshot.called(params.name))
        raise SkillsightError(
            ErrorCode.CONFLICT if taken else ErrorCode.INVALID_PARAMS,
            reason,
            "Choose another name.",
        )
    layout = snapshot.layout
    base = layout.machine.home if params.scope == "user" else layout.folders[0]
    folder = Path(base, specification.ECOSYSTEM.folder, "skills", params.name)
    text = scaffold(params.name, params.description).encode(errors="replace")
    files = {SKILL_FILE: File(text)}
    # Undo then sees a file that was added to the new folder, and leaves the skill whole.
    write = Write(folder / SKILL_FILE, text) if folder.is_dir() else WriteFolder(folder, files)
    _require_free(layout, write.path, "Choose another name.")
    skill = skill_from(files, layout.machine, os.path.realpath(folder), _roots_at(layout, {folder}))
    notes = _objections(snapshot, skill)
    ways, records, copy_notes = _as_the_disk_allows(
        layout, _ways_for_new(snapshot, folder, files), files
    )
    steps = [write, *ways.values(), *records]
    carry_out(session, plan_change(layout, f"Make the skill {code(params.name)}", steps))
    return _placed(session.workspace.snapshot, skill.file.real, ways, [*copy_notes, *notes])


def _objections(snapshot: Snapshot, skill: Skill) -> list[str]:
    """Refuse a name or description that costs one of the user's agents the skill. Note the rest."""
    counting, notes = {view.host.id for view in snapshot.views()}, []
    for host in HOSTS.values():
        for fault in if_installed(host, skill).reading.faults:
            if fault.effect in (Effect.DROPS, Effect.HIDES):
                message = f"{sentence(fault.what)} {host.cited} {fault.effect.phrase()}."
                if host.id in counting:
                    raise SkillsightError(ErrorCode.INVALID_PARAMS, message, sentence(fault.cure))
                notes.append(message)
    return notes


def _roots_at(layout: Layout, places: set[Path]) -> list[Root]:
    """The roots that hold these folders or links."""
    parents = {os.path.realpath(place.parent) for place in places}
    return [root for root in layout.roots if os.path.realpath(root.path) in parents]


def _ways_for_new(snapshot: Snapshot, folder: Path, files: Files) -> Ways:
    """For each agent that would see neither the new skill nor an earlier link to it."""
    layout, places = snapshot.layout, {folder}
    ways: Ways = {}
    for view in snapshot.views():
        roots = _roots_at(layout, places)
        skill = skill_from(files, layout.machine, os.path.realpath(folder), roots)
        future = snapshot.changed({skill.file.real: skill}, snapshot.cut_short)
        if not link_would_help(future, view, skill):
            continue
        way = _way_for(layout, view, skill)
        if isinstance(way, Link):
            places.add(way.path)
        # The folder is not there yet to be copied from.
        ways[view.host.id] = way if isinstance(way, Link) else WriteFolder(way.path, files)
    return ways


@implements(wire.LINK)
def link(session: Session, params: wire.LinkParams) -> wire.Placed:
    require_known(params.host, HOSTS, "an agent")
    session.workspace.with_hosts(params.host)
    snapshot = session.workspace.survey()
    skill = (
        snapshot.by_key(params.name)
        or next(iter(copies(snapshot, params.name)), None)
        or skill_of(snapshot, params.name)
    )
    view = snapshot.view(params.host)
    if not link_would_help(snapshot, view, skill):
        message = f"A link is not what {view.host.label} needs for this skill."
        raise SkillsightError(
            ErrorCode.CONFLICT, message, f"See {code(f'skillsight why {skill.name}', 200)}."
        )
    wanted: Ways = {view.host.id: _way_for(snapshot.layout, view, skill)}
    ways, records, notes = _as_the_disk_allows(snapshot.layout, wanted, folder_of(skill))
    verb = "Link" if isinstance(ways[view.host.id], Link) else "Copy"
    title = f"{verb} {code(skill.name)} for {view.host.label}"
    carry_out(session, plan_change(snapshot.layout, title, [*ways.values(), *records]))
    return _placed(session.workspace.snapshot, skill.file.real, ways, notes)


@implements(wire.OPEN)
def open_skill(session: Session, params: wire.OpenParams) -> wire.Opened:
    uri = to_uri(skill_of(session.workspace.snapshot, params.name).path)
    session.client.show(uri)
    return wire.Opened(uri)


def _way_for(layout: Layout, view: HostView, skill: Skill) -> Link | Copy:
    """A copy may take the place of a link to the same skill, which the agent drops."""
    path = Path(home_for(layout, view, skill), skill.location.folder_name)
    folder, is_copy = folder_of(skill), needs_copy(layout, view, skill)
    if not (is_copy and is_link(path) and os.path.realpath(path) == str(folder)):
        _require_free(layout, path, "Rename or remove it first.")
    return Copy(path, folder) if is_copy else relative_link(path, folder)


def _as_the_disk_allows(
    layout: Layout, wanted: Ways, source: Path | Files
) -> tuple[Ways, list[Write], list[str]]:
    """Where no link can be made, a copy that is recorded for `unify`. Notes explain each copy."""
    ways, records, notes = dict(wanted), CopyRecords(layout), []
    for host, way in wanted.items():
        path, root = way.path, Path(os.path.realpath(way.path.parent))
        if not isinstance(way, Link):
            notes.append(why_copied(HOSTS[host].label))
        elif not takes_links(root):
            ways[host] = (
                Copy(path, source) if isinstance(source, Path) else WriteFolder(path, source)
            )
            records.add(root, path.name, source)
            command = "unify" if layout.in_project(str(path)) else "unify --global"
            notes.append(
                f"No link can be made in {code(layout.show(str(path.parent)), 200)}. "
                f"After an edit, `skillsight {command}` brings the copy into step."
            )
    return ways, list(records.steps()), notes


def _require_free(layout: Layout, path: Path, hint: str) -> None:
    if os.path.lexists(path):
        message = f"{code(layout.show(str(path)), 200)} is already there."
        raise SkillsightError(ErrorCode.CONFLICT, message, hint)


def _placed(snapshot: Snapshot, real_file: str, ways: Ways, notes: list[str]) -> wire.Placed:
    links = [way.path for way in ways.values() if isinstance(way, Link)]
    copied = [way.path for way in ways.values() if not isinstance(way, Link)]
    reals = (real_file, *(os.path.realpath(path / SKILL_FILE) for path in copied))
    skills = [snapshot.skills[real] for real in reals if real in snapshot.skills]
    judged = (verdict(snapshot, view, skill) for skill in skills for view in snapshot.views(skill))
    return wire.Placed(
        to_uri(skills[0].path),
        tuple(to_uri(str(path)) for path in links),
        tuple({own.host.id: None for own in judged if own and own.loaded}),
        tuple(to_uri(str(path)) for path in copied),
        tuple(notes),
    )
