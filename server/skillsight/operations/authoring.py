"""Making a skill, linking it for an agent, and showing it."""

import os
from pathlib import Path

from skillsight.changes.plans import plan_change
from skillsight.changes.steps import Link, Write, WriteFolder, relative_link
from skillsight.operations.changing import carry_out
from skillsight.operations.lookup import skill_of
from skillsight.operations.session import Session, implements, require_known
from skillsight.uris import to_uri
from skillsight_model.editing.naming import scaffold, why_not_named
from skillsight_model.hosts import HOSTS, specification
from skillsight_model.market.files import File, Files
from skillsight_model.market.preview import skill_from
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code
from skillsight_model.workspace.explain import copies, home_for
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import link_would_help, verdict
from skillsight_protocol import authoring as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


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
    links = _links_for_new(snapshot, folder, files)
    carry_out(session, plan_change(layout, f"Make the skill {code(params.name)}", [write, *links]))
    return _placed(session.workspace.snapshot, os.path.realpath(folder / SKILL_FILE), links)


def _links_for_new(snapshot: Snapshot, folder: Path, files: Files) -> list[Link]:
    """A link for each agent that would see neither the new skill nor an earlier link to it."""
    layout, places, links = snapshot.layout, {os.path.realpath(folder.parent)}, []
    for view in snapshot.views():
        roots = [root for root in layout.roots if os.path.realpath(root.path) in places]
        skill = skill_from(files, layout.machine, os.path.realpath(folder), roots)
        future = snapshot.changed({skill.file.real: skill}, snapshot.cut_short)
        if link_would_help(future, view, skill):
            links.append(_link_for(layout, view, skill))
            places.add(os.path.realpath(links[-1].path.parent))
    return links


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
    new_link = _link_for(snapshot.layout, view, skill)
    title = f"Link {code(skill.name)} for {view.host.label}"
    carry_out(session, plan_change(snapshot.layout, title, [new_link]))
    return _placed(session.workspace.snapshot, skill.file.real, [new_link])


@implements(wire.OPEN)
def open_skill(session: Session, params: wire.OpenParams) -> wire.Opened:
    uri = to_uri(skill_of(session.workspace.snapshot, params.name).path)
    session.client.show(uri)
    return wire.Opened(uri)


def _link_for(layout: Layout, view: HostView, skill: Skill) -> Link:
    path = Path(home_for(layout, view, skill), skill.location.folder_name)
    _require_free(layout, path, "Rename or remove it first.")
    return relative_link(path, Path(skill.file.real).parent)


def _require_free(layout: Layout, path: Path, hint: str) -> None:
    if os.path.lexists(path):
        message = f"{code(layout.show(str(path)), 200)} is already there."
        raise SkillsightError(ErrorCode.CONFLICT, message, hint)


def _placed(snapshot: Snapshot, real_file: str, links: list[Link]) -> wire.Placed:
    skill = snapshot.skills[real_file]
    verdicts = filter(None, (verdict(snapshot, view, skill) for view in snapshot.views(skill)))
    hosts = tuple(agent_verdict.host.id for agent_verdict in verdicts if agent_verdict.loaded)
    return wire.Placed(to_uri(skill.path), tuple(to_uri(str(link.path)) for link in links), hosts)
