"""Listing skills, in the workspace view or in one agent's, and reading them again."""

from skillsight.operations.lookup import mode_of, require_host_for_model
from skillsight.operations.session import Session, implements
from skillsight.uris import to_uri
from skillsight_model.checks.check import check_workspace
from skillsight_model.hosts import ECOSYSTEMS, HOSTS
from skillsight_model.hosts.host import Host
from skillsight_model.modes import Mode
from skillsight_model.skills.roots import Root
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import sentence
from skillsight_model.workspace import explain, listing_words
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.listings import HostListing, Sees, host_listing, model_sees
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, Verdict, verdicts
from skillsight_model.workspace.view import standing, strength, traits
from skillsight_protocol import skills as wire
from skillsight_protocol.published import PublishedSkill

_LABELS = {ecosystem.source: ecosystem.label for ecosystem in ECOSYSTEMS}


@implements(wire.SKILLS)
def skills(session: Session, params: wire.SkillsParams) -> wire.SkillsResult:
    require_host_for_model(params.host, params.model)
    snapshot = session.workspace.with_hosts(params.host)
    if params.published:
        snapshot = session.workspace.with_published()
    mode = mode_of(snapshot, params.mode)
    notes: tuple[str, ...] = ()
    if params.host:
        view = snapshot.view(params.host)
        whole = host_listing(snapshot, view, params.model)
        ranked = sorted(
            verdicts(snapshot, view), key=lambda pair: (pair[1].rank, pair[1].location.folder)
        )
        entries = [_in_host_view(snapshot, view, whole, skill, judged) for skill, judged in ranked]
        notes = tuple(listing_words.notes(snapshot.layout, whole)) if whole else ()
    else:
        listed = sorted((skill for skill in snapshot.skills.values() if skill.listed), key=strength)
        entries = [_in_workspace_view(snapshot, skill, mode) for skill in listed]
    published: tuple[PublishedSkill, ...] = ()
    if params.published and snapshot.published:
        from skillsight.operations.published import published_skills

        published = published_skills(snapshot, params.host)
        known = {entry.key for entry in entries}
        received = (skill for skill in published if skill.received and skill.key not in known)
        entries += () if params.host else map(_as_row, received)
    entries.sort(key=lambda entry: entry.name.casefold())
    host = host_to_wire(HOSTS[params.host]) if params.host else None
    return wire.SkillsResult(
        tuple(entries),
        host,
        None if host else mode.id,
        settings_problems(snapshot),
        notes,
        published,
    )


@implements(wire.RELOAD)
def reload(session: Session, params: wire.ReloadParams) -> wire.ReloadResult:
    snapshot = session.workspace.reload()
    return wire.ReloadResult(sum(skill.listed for skill in snapshot.skills.values()))


def _in_workspace_view(snapshot: Snapshot, skill: Skill, mode: Mode) -> wire.Skill:
    own, read, root = standing(snapshot, skill, mode), traits(skill), skill.location.root
    return wire.Skill(
        name=skill.name,
        key=skill.key,
        description=read.description,
        uri=to_uri(skill.location.path),
        level=root.level.value,
        source=root.source,
        source_label=_source_label(root),
        state=own.state.value,
        reason=explain.explain_standing(snapshot.layout, skill, own, mode).reason,
        model_visible=own.model_visible,
        availability=own.availability.value,
        argument_hint=read.argument_hint,
        user_invocable=read.user_invocable,
        shadowed_by=own.winner.key if own.winner else None,
        uris=location_uris(skill),
    )


def _in_host_view(
    snapshot: Snapshot, view: HostView, whole: HostListing | None, skill: Skill, judged: Verdict
) -> wire.Skill:
    sees = model_sees(whole, judged)
    root, is_beaten = judged.location.root, judged.rivals and judged.state is State.SHADOWED
    return wire.Skill(
        name=judged.reading.name,
        key=skill.key,
        description=judged.reading.description,
        uri=to_uri(judged.location.path),
        level=root.level.value,
        source=root.source,
        source_label=_source_label(root),
        state=judged.state.value,
        reason=listing_words.explain_offer(snapshot.layout, view, whole, judged).reason,
        model_visible=sees is not Sees.NOTHING,
        availability=None,
        argument_hint=traits(skill).argument_hint if "argument-hint" in judged.host.fields else "",
        user_invocable=judged.loaded and judged.reading.user_invocable,
        shadowed_by=judged.rivals[0].key if is_beaten else None,
        uris=location_uris(skill),
        model_sees=sees.value if sees else None,
    )


def _as_row(skill: PublishedSkill) -> wire.Skill:
    return wire.Skill(
        name=skill.name,
        key=skill.key,
        description=skill.description,
        uri=skill.uri,
        level="project",
        source="published",
        source_label="Published",
        state="published",
        reason=sentence(skill.summary),
        model_visible=False,
        availability=None,
        argument_hint="",
        user_invocable=False,
        shadowed_by=None,
        uris=(skill.uri,),
    )


def _source_label(root: Root) -> str:
    return _LABELS.get(root.source, root.source.capitalize())


def location_uris(skill: Skill) -> tuple[str, ...]:
    return tuple(dict.fromkeys(to_uri(location.path) for location in skill.locations))


def host_to_wire(host: Host) -> wire.Host:
    return wire.Host(host.id, host.label, host.version, host.evidence.value)


def settings_problems(snapshot: Snapshot) -> tuple[str, ...]:
    show = snapshot.layout.show
    return tuple(
        f"{show(finding.path)}: {finding.message}" for finding in check_workspace(snapshot)
    )


def skill_names(session: Session) -> list[str]:
    """The names in the workspace view, which are known before any skill is parsed."""
    skills = session.workspace.snapshot.skills.values()
    return sorted({skill.name for skill in skills if skill.listed})
