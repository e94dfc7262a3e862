"""Listing skills, explaining one, and reading them again."""

from skillsight.operations.lookup import mode_of, unknown_skill
from skillsight.operations.session import Session, implements, require_known
from skillsight.uris import to_uri
from skillsight_model.checks.check import check_workspace
from skillsight_model.hosts import ECOSYSTEMS, HOSTS
from skillsight_model.hosts.host import Host
from skillsight_model.modes import Mode
from skillsight_model.skills.skill import Skill
from skillsight_model.workspace import explain
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.standing import standing, strength, traits
from skillsight_model.workspace.verdicts import State, Verdict, verdict, verdicts
from skillsight_protocol import skills as wire

_LABELS = {each.source: each.label for each in ECOSYSTEMS}


@implements(wire.SKILLS)
def skills(session: Session, params: wire.SkillsParams) -> wire.SkillsResult:
    require_known(params.host, HOSTS, "an agent")
    snapshot = session.workspace.with_hosts(params.host)
    mode = mode_of(snapshot, params.mode)
    if params.host:
        view = snapshot.view(params.host)
        ranked = sorted(
            verdicts(snapshot, view), key=lambda pair: (pair[1].rank, pair[1].location.folder)
        )
        found = [_in_host_view(snapshot, *pair) for pair in ranked]
    else:
        listed = sorted((each for each in snapshot.skills.values() if each.listed), key=strength)
        found = [_in_workspace_view(snapshot, each, mode) for each in listed]
    found.sort(key=lambda each: each.name.casefold())
    host = _host(HOSTS[params.host]) if params.host else None
    return wire.SkillsResult(
        tuple(found), host, None if host else mode.id, settings_problems(snapshot)
    )


@implements(wire.WHY)
def why(session: Session, params: wire.WhyParams) -> wire.WhyResult:
    snapshot = session.workspace.survey()
    found = explain.copies(snapshot, params.name) or explain.copies(
        snapshot, params.name.lstrip("/$")
    )
    if not found:
        raise unknown_skill(snapshot, params.name)
    return wire.WhyResult(
        params.name, tuple(describe(snapshot, each) for each in found), settings_problems(snapshot)
    )


@implements(wire.RELOAD)
def reload(session: Session, params: wire.ReloadParams) -> wire.ReloadResult:
    return wire.ReloadResult(
        sum(each.listed for each in session.workspace.reload().skills.values())
    )


def describe(snapshot: Snapshot, skill: Skill) -> wire.Copy:
    """One copy in every view."""
    if skill.listed:
        found = standing(snapshot, skill)
        state, told = found.state.value, explain.explain_standing(snapshot.layout, skill, found)
    else:
        state, told = "unlisted", explain.explain_unlisted(skill)
    root = skill.location.root
    views = snapshot.views(skill if skill.listed else None)
    return wire.Copy(
        name=skill.name,
        key=skill.key,
        description=traits(skill).description,
        uri=to_uri(skill.location.path),
        level=root.level.value,
        source=root.source,
        state=state,
        reason=told.reason,
        cure=told.cure,
        uris=_uris(skill),
        verdicts=tuple(_verdict(snapshot, view, skill) for view in views),
    )


def _verdict(snapshot: Snapshot, view: HostView, skill: Skill) -> wire.Verdict:
    host = _host(view.host)
    if found := verdict(snapshot, view, skill):
        told = explain.explain_verdict(snapshot.layout, found)
        return wire.Verdict(
            host, view.in_use, found.state.value, found.reading.name, found.model_visible, *told
        )
    told = explain.explain_unseen(snapshot.layout, view, skill)
    return wire.Verdict(host, view.in_use, "unseen", None, False, *told)


def _in_workspace_view(snapshot: Snapshot, skill: Skill, mode: Mode) -> wire.Skill:
    found, read, root = standing(snapshot, skill, mode), traits(skill), skill.location.root
    return wire.Skill(
        name=skill.name,
        key=skill.key,
        description=read.description,
        uri=to_uri(skill.location.path),
        level=root.level.value,
        source=root.source,
        source_label=_LABELS.get(root.source, root.source.capitalize()),
        state=found.state.value,
        reason=explain.explain_standing(snapshot.layout, skill, found, mode).reason,
        model_visible=found.model_visible,
        availability=found.availability.value,
        argument_hint=read.argument_hint,
        user_invocable=read.user_invocable,
        shadowed_by=found.winner.key if found.winner else None,
        uris=_uris(skill),
    )


def _in_host_view(snapshot: Snapshot, skill: Skill, found: Verdict) -> wire.Skill:
    root = found.location.root
    return wire.Skill(
        name=found.reading.name,
        key=skill.key,
        description=found.reading.description,
        uri=to_uri(found.location.path),
        level=root.level.value,
        source=root.source,
        source_label=_LABELS.get(root.source, root.source.capitalize()),
        state=found.state.value,
        reason=explain.explain_verdict(snapshot.layout, found).reason,
        model_visible=found.model_visible,
        availability=None,
        argument_hint=traits(skill).argument_hint if "argument-hint" in found.host.fields else "",
        user_invocable=found.loaded and found.reading.user_invocable,
        shadowed_by=found.rivals[0].key if found.rivals and found.state is State.SHADOWED else None,
        uris=_uris(skill),
    )


def _uris(skill: Skill) -> tuple[str, ...]:
    return tuple(dict.fromkeys(to_uri(each.path) for each in skill.locations))


def _host(host: Host) -> wire.Host:
    return wire.Host(host.id, host.label, host.version, host.evidence.value)


def settings_problems(snapshot: Snapshot) -> tuple[str, ...]:
    findings = check_workspace(snapshot)
    return tuple(f"{snapshot.layout.show(each.path)}: {each.message}" for each in findings)
