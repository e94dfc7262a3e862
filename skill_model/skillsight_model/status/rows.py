"""The rows of the table: all the copies of one name, and what each agent makes of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillsight_model.hosts.usage import Use
from skillsight_model.skills.roots import Level, RootKind
from skillsight_model.skills.skill import Skill
from skillsight_model.status.cells import (
    MOST_TELLING_FIRST,
    Cell,
    Health,
    cell_of,
    cell_of_unseen,
    is_kept_from,
    is_off,
)
from skillsight_model.status.uses import NEVER, Records, total, use_in
from skillsight_model.wording import attributed_to, listed, said_of
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, Verdict, verdict
from skillsight_model.workspace.view import strength

_BEST_FIRST = (
    State.ACTIVE,
    State.CONTESTED,
    State.UNKNOWN,
    State.DISABLED,
    State.SHADOWED,
    State.DROPPED,
)
WORST_FIRST = tuple(Health)


class Copy(NamedTuple):
    skill: Skill
    verdicts: dict[str, Verdict]
    """By agent, for those that come across it."""
    plugin: str = ""

    @property
    def is_loaded(self) -> bool:
        return any(judged.loaded for judged in self.verdicts.values())

    @property
    def is_off(self) -> bool:
        return bool(self.verdicts) and all(map(is_off, self.verdicts.values()))


class Row(NamedTuple):
    name: str
    copies: Sequence[Copy]
    """Those that an agent loads come first, and then the stronger."""
    cells: dict[str, Cell]
    """By agent."""
    compared: Sequence[Copy]
    """Of several copies, those that should be equal."""
    has_drifted: bool
    """Whether these differ."""
    health: Health

    @property
    def skill(self) -> Skill:
        return self.copies[0].skill

    @property
    def description(self) -> str | None:
        readings = (judged.reading for judged in self.copies[0].verdicts.values())
        read = next(filter(None, (reading.description for reading in readings)), None)
        return read or self.skill.file.field_text("description")


def agents_to_show(snapshot: Snapshot, only: str | None) -> list[HostView]:
    """Those in use, or else those that count for a skill which has no owner."""
    if only:
        return [snapshot.view(only)]
    return [view for view in snapshot.views() if view.in_use] or list(snapshot.views())


def copies_by_name(snapshot: Snapshot, views: Sequence[HostView]) -> Iterator[tuple[str, Copy]]:
    """The skills of the workspace, and all else that one of these agents comes across."""
    for skill in snapshot.skills.values():
        if skill.loose or skill.location.root.level is Level.BUILTIN:
            continue
        judged = (verdict(snapshot, _near(snapshot, view, skill), skill) for view in views)
        verdicts = {found.host.id: found for found in judged if found}
        if skill.listed:
            yield skill.name, Copy(skill, verdicts)
        elif verdicts:
            yield _unlisted(skill, verdicts)


def _near(snapshot: Snapshot, view: HostView, skill: Skill) -> HostView:
    """The same agent, started in the workspace folder that has the skill."""
    if not skill.listed or skill.location.root.start == view.start:
        return view
    there = (other for other in snapshot.all_views(skill) if other.host is view.host)
    return next(there, view)


def _unlisted(skill: Skill, verdicts: dict[str, Verdict]) -> tuple[str, Copy]:
    """A plugin's skill or a command goes by the name that its agent gives it."""
    first = next(iter(verdicts.values()))
    name = first.reading.name
    if plugin := first.plugin or first.bundle:
        return f"{plugin}:{name.removeprefix(f'{plugin}:')}", Copy(skill, verdicts, plugin)
    is_command = skill.location.root.kind is RootKind.COMMANDS
    return name if is_command else skill.name, Copy(skill, verdicts)


def row_of(snapshot: Snapshot, views: Sequence[HostView], name: str, copies: list[Copy]) -> Row:
    copies.sort(key=lambda copy: (not copy.is_loaded, strength(copy.skill)))
    cells = {view.host.id: _best_cell(snapshot, view, copies) for view in views}
    compared = _to_compare(snapshot.layout, list(cells), copies) if copies[1:] else []
    has_drifted = not all(compared[0].skill.same_folder(copy.skill) for copy in compared[1:])
    healths = [cell.outcome.health for cell in cells.values()] + [Health.WARNING] * has_drifted
    health = min(healths, key=WORST_FIRST.index, default=Health.OFF)
    return Row(name, copies, cells, compared, has_drifted, health)


def _to_compare(layout: Layout, host_ids: list[str], copies: Sequence[Copy]) -> list[Copy]:
    """As for `unify`: those that are read by an agent that the skill is meant for, or else all."""
    meant = {host for host in host_ids if not is_kept_from(layout, copies[0].skill, host)}
    on = [copy for copy in copies if meant and not (copy.is_off or copy.plugin)]
    return [copy for copy in on if meant & copy.verdicts.keys()] or on


def _best_cell(snapshot: Snapshot, view: HostView, copies: Sequence[Copy]) -> Cell:
    host_id = view.host.id
    if met := [(copy.skill, copy.verdicts[host_id]) for copy in copies if host_id in copy.verdicts]:
        skill, judged = min(met, key=lambda pair: _BEST_FIRST.index(pair[1].state))
        return cell_of(snapshot, _near(snapshot, view, skill), skill, judged)
    skill = copies[0].skill
    return cell_of_unseen(snapshot, _near(snapshot, view, skill), skill)


def headline(row: Row, views: Sequence[HostView]) -> tuple[str, str]:
    """The worst verdict in a few words, and its reason."""
    if row.has_drifted and row.health is not Health.ERROR:
        return (
            "copies differ",
            "The copies differ, so the agents may follow different instructions.",
        )
    if not row.cells:
        return "off", "No agent is in use."
    cell = min(row.cells.values(), key=lambda cell: MOST_TELLING_FIRST.index(cell.outcome))
    reasons = {
        view.host.label: own.explanation.reason
        for view in views
        if (own := row.cells[view.host.id]).outcome is cell.outcome
    }
    phrase = cell.outcome.phrase.format(label=cell.outcome.label, agents=listed(reasons))
    return phrase, _joint_reason(reasons)


def _joint_reason(reasons: dict[str, str]) -> str:
    """From each agent's own. Where they differ, the first is given with its agent's name."""
    agent, reason = next(iter(reasons.items()))
    is_shared = all(own == reason for own in reasons.values())
    return said_of(reasons, reason) if is_shared else attributed_to([agent], reason)


def use_of(row: Row, records: Records) -> Use | None:
    """None unless it was used, or every agent that loads it has a record without it."""
    verdicts = [cell.verdict for cell in row.cells.values() if cell.verdict]
    if not (records and verdicts):
        return None
    uses = [use_in(records, judged) for judged in verdicts]
    if (counted := total(filter(None, uses))).times:
        return counted
    telling = [use for use, judged in zip(uses, verdicts, strict=True) if judged.loaded] or uses
    return NEVER if all(telling) else None
