"""One skill's plan as the protocol describes it, before it is carried out and after."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve

from skillsight.market.folders import UNREAD, read_installed
from skillsight.market.planning import SkillPlan
from skillsight.market.scope import Scope
from skillsight.uris import to_uri
from skillsight_model.callers import caller_warnings
from skillsight_model.market import sources
from skillsight_model.market.files import Files, diff, scripts
from skillsight_model.market.lock import Entry
from skillsight_model.market.preview import skill_from
from skillsight_model.market.sources import Source
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, counted
from skillsight_model.workspace.explain import explain_unseen, explain_verdict
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, verdict
from skillsight_model.workspace.view import shadowed_by, standing
from skillsight_protocol import market as wire

_ADDRESS_KEYS = ("sourceBaseUrl", "sourceUrl", "source")


def real_file(plan: SkillPlan) -> str:
    return str(plan.folder / SKILL_FILE)


def as_if_written(snapshot: Snapshot, scope: Scope, plans: Sequence[SkillPlan]) -> Snapshot:
    """The workspace as it would be. Copies count as links, which agents cannot tell apart."""
    skills: dict[str, Skill | None] = {}
    for plan in plans:
        if plan.writes and plan.package:
            around = scope.surroundings(plan.name)
            places = {plan.folder, *around.links, *plan.copies, *(spot.path for spot in plan.spots)}
            roots = [root for root in scope.layout.roots if scope.place(root, plan.name) in places]
            skills |= dict.fromkeys(str(copy / SKILL_FILE) for copy in plan.copies)
            skills[real_file(plan)] = skill_from(
                plan.package.files, scope.layout.machine, str(plan.folder), roots
            )
    return snapshot.changed(skills, snapshot.cut_short)


def callers_of_removed(
    snapshot: Snapshot, plans: Sequence[SkillPlan], plan: SkillPlan
) -> tuple[str, ...]:
    """Warn of the skills that call one which `plan` removes, unless a namesake takes its place."""
    folders = {spot.path for other in plans if other.action == "remove" for spot in other.spots}

    def is_going(skill: Skill) -> bool:
        places = (skill.file.real, *(at.path for at in skill.locations))
        return any(Path(place).parent in folders for place in places)

    if not all(is_going(copy) for copy in snapshot.called(plan.name) if copy.listed):
        return ()
    going = (skill for other in plans for skill in snapshot.called(other.name) if is_going(skill))
    return tuple(caller_warnings(snapshot, going, {plan.name}))


def describe(scope: Scope, plan: SkillPlan) -> wire.Change:
    package = plan.package
    change = wire.Change(
        plan.name,
        plan.action,
        to_uri(str(plan.folder)),
        source_label(scope, package.source) if package else entry_label(scope, plan.entry),
        package.commit if package else None,
        plan.modified,
        plan.diff,
        links=tuple(
            wire.Link(to_uri(str(spot.path)), copied=not spot.is_link)
            for spot in plan.spots
            if spot.path != plan.folder
        ),
        notes=plan.notes,
    )
    if package is None or all(spot.is_link for spot in plan.spots):
        return change
    programs = tuple(scripts(package.files))
    return evolve(change, files=tuple(package.files), size=package.size, scripts=programs)


def diff_of(scope: Scope, plan: SkillPlan) -> str:
    """Compare what is installed with what will be. A skill that stays shows its local changes."""
    if not plan.writes:
        return plan.diff
    after, diffs, shown = plan.package.files if plan.package else {}, [], list[Files]()
    for spot in (spot for spot in plan.spots if not spot.is_link):
        before = read_installed(spot.path) if spot.fingerprint else {}
        folder = scope.layout.show(str(spot.path))
        if before is UNREAD:
            diffs.append(f"{folder} holds more than a skill may, so it is not compared.\n")
        elif before not in shown and (before or not shown):  # Equal copies are shown once.
            shown.append(before)
            diffs.append(diff(before, after, (f"a/{folder}", f"b/{folder}")))
    return "".join(diffs)


def with_standing(
    change: wire.Change, snapshot: Snapshot, skill: Skill, own: Sequence[Path]
) -> wire.Change:
    """Add who loads the skill, and which namesakes it meets. `own` are its own copies."""
    copies = [
        skill,
        *(other for other in snapshot.called(skill.name) if Path(other.file.real).parent in own),
    ]
    rank = standing(snapshot, skill)
    losers = shadowed_by(snapshot, skill) if rank.state is State.ACTIVE else []
    winner = None if rank.winner in copies else rank.winner
    hosts, notes = [], list(_inline_commands(snapshot, skill))
    for view in snapshot.views():
        seen = [judged for copy in copies if (judged := verdict(snapshot, view, copy))]
        if any(judged.loaded for judged in seen):
            hosts.append(view.host.id)
        elif view.in_use:
            explanation = (
                explain_verdict(snapshot.layout, seen[0])
                if seen
                else explain_unseen(snapshot.layout, view, skill)
            )
            notes.append(f"{view.host.label} does not load it. {explanation.reason}")
    return evolve(
        change,
        shadows=tuple(_namesake(loser) for loser in losers if loser not in copies),
        shadowed_by=_namesake(winner) if winner else None,
        hosts=tuple(hosts),
        notes=(*change.notes, *notes),
    )


def source_label(scope: Scope, source: Source) -> str:
    return scope.layout.show(source.url) if source.kind == sources.LOCAL else source.spelled


def entry_label(scope: Scope, entry: Entry | None) -> str:
    """Name an entry's source, even one that Skillsight cannot fetch from."""
    if entry is None:
        return ""
    if entry.text("sourceType") == sources.LOCAL:
        path = scope.layout.machine.resolve(entry.text("source") or "", scope.base)
        return scope.layout.show(str(path))
    keys = ("source",) if entry.text("sourceType") == sources.GITHUB else _ADDRESS_KEYS
    address = next(filter(None, map(entry.text, keys)), "")
    return Source(sources.GIT, address, entry.text("ref")).spelled


def _inline_commands(snapshot: Snapshot, skill: Skill) -> Iterator[str]:
    """Warn of commands in a skill's text, which an agent runs as soon as the skill is called."""
    text = skill.document.text
    matches = (match for view in snapshot.views() for match in view.host.inline_commands(text))
    commands = {text[match.start(1) : match.end(1)] for match in matches}
    if commands:
        shown = ", ".join(map(code, sorted(commands)[:5])) + ", …" * (len(commands) > 5)
        yield f"Its text has {counted(len(commands), 'command')} that an agent may run: {shown}."


def _namesake(skill: Skill) -> wire.Namesake:
    return wire.Namesake(skill.key, to_uri(skill.path))
