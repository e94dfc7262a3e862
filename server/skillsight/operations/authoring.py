"""Making a skill, linking it for an agent, and showing it."""

import os
from pathlib import Path

from skillsight.operations.lookup import skill_of
from skillsight.operations.session import Session, implements, require_known
from skillsight.uris import to_uri
from skillsight.workspace.disk import link_folder, real_entry, replace_file
from skillsight_model.editing.naming import scaffold, why_not_named
from skillsight_model.hosts import HOSTS, specification
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code
from skillsight_model.workspace.explain import copies, home_for
from skillsight_model.workspace.layout import HostView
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
    base = snapshot.layout.machine.home if params.scope == "user" else snapshot.layout.folders[0]
    path = Path(base, specification.ECOSYSTEM.folder, "skills", params.name, SKILL_FILE)
    if os.path.lexists(path):
        message = f"{code(snapshot.layout.show(str(path)), 200)} is already there."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Choose another name.")
    replace_file(str(path), scaffold(params.name, params.description).encode(errors="replace"))
    real, links = os.path.realpath(path), []
    snapshot = session.workspace.refresh([real])
    for view in snapshot.views():
        if link_would_help(snapshot, view, snapshot.skills[real]):
            links.append(_link(snapshot, view, snapshot.skills[real]))
            snapshot = session.workspace.refresh([real_entry(links[-1])])
    return _placed(snapshot, snapshot.skills[real], links)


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
    made = _link(snapshot, view, skill)
    snapshot = session.workspace.refresh([real_entry(made)])
    return _placed(snapshot, snapshot.skills[skill.file.real], [made])


@implements(wire.OPEN)
def open_skill(session: Session, params: wire.OpenParams) -> wire.Opened:
    uri = to_uri(skill_of(session.workspace.snapshot, params.name).path)
    session.client.show(uri)
    return wire.Opened(uri)


def _link(snapshot: Snapshot, view: HostView, skill: Skill) -> str:
    root = Path(home_for(snapshot.layout, view, skill))
    path = root / skill.location.folder_name
    if os.path.lexists(path):
        message = f"{code(snapshot.layout.show(str(path)), 200)} is already there."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Rename or remove it first.")
    link_folder(str(path), os.path.dirname(skill.file.real))
    return str(path)


def _placed(snapshot: Snapshot, skill: Skill, links: list[str]) -> wire.Placed:
    found = (verdict(snapshot, view, skill) for view in snapshot.views(skill))
    hosts = tuple(each.host.id for each in found if each and each.loaded)
    return wire.Placed(to_uri(skill.path), tuple(map(to_uri, links)), hosts)
