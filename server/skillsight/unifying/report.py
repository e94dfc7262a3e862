"""What `unify` says beside its steps: copies that differ, what is left, and what to beware of."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from skillsight.changes.disk_entries import walk
from skillsight.changes.previews import labelled, patch
from skillsight.unifying.copy_records import RECORD_FILE, contents
from skillsight.unifying.planning import Drift, Left, Unifying
from skillsight.unifying.scope import Scope, folder_of
from skillsight.uris import to_uri
from skillsight_model.hosts import HOSTS
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, counted, first_few, listed, said_of
from skillsight_model.workspace.comparison import Difference, Outcome, Shift
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import verdict
from skillsight_protocol import unifying as wire

_NAMED = 5
_NAMED_FILES = 2
_UNSEEN = "line ends, modes or where links lead"


def drifted_skill(snapshot: Snapshot, scope: Scope, drift: Drift) -> wire.DriftedSkill:
    # The rehearsal's skills have verdicts of their own.
    groups = [
        [snapshot.skills.get(skill.file.real, skill) for skill in group] for group in drift.versions
    ]
    first, *others = groups
    versions = (_version(snapshot, scope, group, first[0]) for group in others)
    return wire.DriftedSkill(drift.name, (_version(snapshot, scope, first, None), *versions))


def _version(
    snapshot: Snapshot, scope: Scope, equals: list[Skill], base: Skill | None
) -> wire.SkillVersion:
    """`base` is the first version, unless this one is."""
    folder = folder_of(equals[0])
    files = dict(contents(folder))
    first = dict(contents(folder_of(base))) if base else files
    changed = sorted(name for name in {*first, *files} if first.get(name) != files.get(name))
    views = (view for view in snapshot.views() if view.in_use)
    judged = (verdict(snapshot, view, skill) for view in views for skill in equals)
    hosts = tuple({own.host.id: None for own in judged if own and own.loaded})
    agents = listed([HOSTS[host].label for host in hosts] or ["no agent"])
    saved = datetime.fromtimestamp(max(path.lstat().st_mtime for path in walk(folder))).astimezone()
    detail = f"loaded by {agents}; saved {saved:%Y-%m-%d %H:%M}"
    locations = [min(scope.locations(skill), key=lambda at: at.via_link) for skill in equals]
    return wire.SkillVersion(
        locations[0].key,
        to_uri(locations[0].path),
        first_few([snapshot.layout.show(str(Path(at.path).parent)) for at in locations], _NAMED),
        f"{detail}; differs in {first_few(changed or [_UNSEEN], _NAMED_FILES)}" if base else detail,
        hosts,
        "".join(patch(name, first.get(name), files.get(name)) for name in changed),
    )


def left_alone(left: list[Left]) -> list[wire.LeftAlone]:
    """One entry for each skill and reason."""
    hosts: dict[tuple[str, str], list[str]] = {}
    for name, view, reason in left:
        hosts.setdefault((name, reason), []).extend([view.host.id] if view else [])
    return [wire.LeftAlone(name, tuple(ids), reason) for (name, reason), ids in hosts.items()]


def open_lines(drifted: list[wire.DriftedSkill], left: list[wire.LeftAlone]) -> Iterator[str]:
    """What the change does not settle."""
    names: dict[tuple[tuple[str, ...], str], list[str]] = {}
    for entry in left:
        names.setdefault((entry.hosts, entry.reason), []).append(code(entry.name))
    for (hosts, reason), skills in names.items():
        lacking = f"{first_few(skills, _NAMED)} out of {_labels(hosts)}. " if hosts else ""
        yield labelled("leaves" if hosts else "note", lacking + said_of(hosts, reason))
    for skill in drifted:
        yield labelled("differs", f"{code(skill.name)} has {len(skill.versions)} versions:")
        for version in skill.versions:
            yield labelled("", f"{version.key}: {version.detail}")
    if drifted:
        yield labelled(
            "hint",
            "Copies that differ are left alone until you choose one: run `unify` in a terminal "
            "without `--yes`, or pass `--keep KEY`. If they are meant to differ, see `only_for` in "
            "the settings.",
        )


def caveats(
    snapshot: Snapshot, scope: Scope, unifying: Unifying, effects: list[Difference]
) -> Iterator[str]:
    for problem in snapshot.layout.settings.findings:
        yield labelled("warning", f"{snapshot.layout.show(problem.path)}: {problem.message}")
    if any(effect.shift is Shift.SEEN_LESS for effect in effects):
        hint = "More skills share a listing's budget. `skillsight status` says how to make room."
        yield labelled("hint", hint)
    for view in snapshot.views():
        if view.in_use and (gate := scope.gate(view)):
            yield labelled("note", f"{gate.reason} {gate.cure}")
    if copies := sum(placement.is_copy for placement in unifying.placements):
        yield labelled(
            "note",
            f"{counted(copies, 'copy', 'copies')} in place of links, as recorded in "
            f"`{RECORD_FILE}`. After an edit, `unify` brings them in step again.",
        )
    private = {
        code(source.name): None
        for source, place, _, replaced in unifying.placements
        if not replaced and scope.is_ignored(folder_of(source))
        if not scope.is_ignored(Path(place.real))
    }
    if private:
        names = first_few(list(private), _NAMED)
        yield labelled("warning", f"git ignores {names}, but not what is added. Do not commit it.")
    yield from _drawbacks(snapshot, effects)


def _drawbacks(snapshot: Snapshot, effects: list[Difference]) -> Iterator[str]:
    """Where an agent gains a skill, but not quite as its author meant it."""
    names: dict[tuple[str, str], list[str]] = {}
    for host, name, shift, _, after in effects:
        for drawback in _drawbacks_of(snapshot, after) if after and shift is Shift.GAINED else ():
            names.setdefault((host.cited, drawback), []).append(code(name))
    for (agent, drawback), skills in names.items():
        yield labelled("warning", f"{agent} {drawback.replace('{}', first_few(skills, _NAMED), 1)}")


def _drawbacks_of(snapshot: Snapshot, gained: Outcome) -> Iterator[str]:
    """Each follows the agent's name, and has `{}` for the skills."""
    host, reading = gained.verdict.host, gained.verdict.reading
    if any(fault.effect.severe for fault in reading.faults):
        yield "misreads {}. `skillsight check` then says how to mend that."
    if reading.name in snapshot.view(host.id).setup.commands.replaced:
        yield "gives up its built-in command for {}."
    old = snapshot.skills.get(gained.skill.file.real, gained.skill)
    elsewhere = filter(None, (verdict(snapshot, view, old) for view in snapshot.views(old)))
    if gained.verdict.model_visible and any(own.loaded and own.reading.hidden for own in elsewhere):
        hint = host.how_to_hide
        yield f"offers its model {{}}, which another agent keeps from its own. {hint}".strip()


def _labels(host_ids: tuple[str, ...]) -> str:
    return listed(HOSTS[host].label for host in host_ids)
