"""A step as the user is told of it, before it is taken and after."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve

from skillsight.market.folders import UNREAD, read_installed
from skillsight.market.planning import Step
from skillsight.market.scope import Scope
from skillsight.uris import to_uri
from skillsight_model.market import sources
from skillsight_model.market.files import diff, scripts
from skillsight_model.market.lock import Entry
from skillsight_model.market.preview import skill_from
from skillsight_model.market.sources import Source
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, counted
from skillsight_model.workspace.explain import explain_unseen, explain_verdict
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.standing import shadowed_by, standing
from skillsight_model.workspace.verdicts import State, verdict
from skillsight_protocol import market as wire

_ADDRESS_KEYS = ("sourceBaseUrl", "sourceUrl", "source")


def real_file(step: Step) -> str:
    return str(step.folder / SKILL_FILE)


def as_if_taken(snapshot: Snapshot, scope: Scope, steps: Sequence[Step]) -> Snapshot:
    """The workspace as it would be. Copies count as links, which agents cannot tell apart."""
    skills: dict[str, Skill | None] = {}
    for step in steps:
        if step.writes and step.package:
            around = scope.surroundings(step.name)
            places = {step.folder, *around.links, *step.copies, *(x.path for x in step.spots)}
            roots = [x for x in scope.layout.roots if scope.place(x, step.name) in places]
            skills |= dict.fromkeys(str(each / SKILL_FILE) for each in step.copies)
            skills[real_file(step)] = skill_from(
                step.package.files, scope.layout.machine, str(step.folder), roots
            )
    return snapshot.changed(skills, snapshot.cut_short)


def describe(scope: Scope, step: Step) -> wire.Change:
    package = step.package
    change = wire.Change(
        step.name,
        step.action,
        to_uri(str(step.folder)),
        source_label(scope, package.source) if package else entry_label(scope, step.entry),
        package.commit if package else None,
        step.modified,
        step.diff,
        links=tuple(
            wire.Link(to_uri(str(each.path)), copied=not each.is_link)
            for each in step.spots
            if each.path != step.folder
        ),
        notes=step.notes,
    )
    if package is None or all(each.is_link for each in step.spots):
        return change
    programs = tuple(scripts(package.files))
    return evolve(change, files=tuple(package.files), size=package.size, scripts=programs)


def diff_of(scope: Scope, step: Step) -> str:
    """From what is installed to what will be. For a skill that stays, its local changes."""
    if not step.writes:
        return step.diff
    replaced = [spot.path for spot in step.spots if spot.found and not spot.is_link]
    if not (step.package and replaced) or (installed := read_installed(replaced[0])) is UNREAD:
        return step.diff
    folder = scope.layout.show(str(replaced[0]))
    return diff(installed, step.package.files, (f"a/{folder}", f"b/{folder}"))


def with_standing(
    change: wire.Change, snapshot: Snapshot, skill: Skill, own: Sequence[Path]
) -> wire.Change:
    """With who loads the skill, and which namesakes it meets. `own` are its copies."""
    copies = [skill, *(x for x in snapshot.called(skill.name) if Path(x.file.real).parent in own)]
    found = standing(snapshot, skill)
    losers = shadowed_by(snapshot, skill) if found.state is State.ACTIVE else []
    winner = None if found.winner in copies else found.winner
    hosts, notes = [], list(_inline_commands(snapshot, skill))
    for view in snapshot.views():
        seen = [each for copy in copies if (each := verdict(snapshot, view, copy))]
        if any(each.loaded for each in seen):
            hosts.append(view.host.id)
        elif view.in_use:
            told = (
                explain_verdict(snapshot.layout, seen[0])
                if seen
                else explain_unseen(snapshot.layout, view, skill)
            )
            notes.append(f"{view.host.label} does not load it. {told.reason}")
    return evolve(
        change,
        shadows=tuple(_namesake(each) for each in losers if each not in copies),
        shadowed_by=_namesake(winner) if winner else None,
        hosts=tuple(hosts),
        notes=(*change.notes, *notes),
    )


def source_label(scope: Scope, source: Source) -> str:
    return scope.layout.show(source.url) if source.kind == sources.LOCAL else source.spelled


def entry_label(scope: Scope, entry: Entry | None) -> str:
    """Also for an entry whose source Skillsight cannot use."""
    if entry is None:
        return ""
    if entry.text("sourceType") == sources.LOCAL:
        path = scope.layout.machine.resolve(entry.text("source") or "", scope.base)
        return scope.layout.show(str(path))
    keys = ("source",) if entry.text("sourceType") == sources.GITHUB else _ADDRESS_KEYS
    address = next(filter(None, map(entry.text, keys)), "")
    return Source(sources.GIT, address, entry.text("ref")).spelled


def _inline_commands(snapshot: Snapshot, skill: Skill) -> Iterator[str]:
    """These are scripts too, and run as soon as the skill is called."""
    text = skill.document.text
    matches = (match for view in snapshot.views() for match in view.host.inline_commands(text))
    found = {text[match.start(1) : match.end(1)] for match in matches}
    if found:
        shown = ", ".join(map(code, sorted(found)[:5])) + ", …" * (len(found) > 5)
        yield f"Its text has {counted(len(found), 'command')} that an agent may run: {shown}."


def _namesake(skill: Skill) -> wire.Namesake:
    return wire.Namesake(skill.key, to_uri(skill.path))
