"""What would help: for one row, for a double, and most of all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from skillsight_model.hosts.host import Exposure
from skillsight_model.skills.skill import Skill
from skillsight_model.status.cells import CONTESTED, MISSING, STARVED, Health, is_harmful
from skillsight_model.status.doubles import Double, loading_several
from skillsight_model.status.remedy import Action, Remedy
from skillsight_model.status.room import room_remedies
from skillsight_model.status.rows import Row, use_of
from skillsight_model.status.uses import NEVER, Records
from skillsight_model.wording import code, counted, listed
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.unseen import own_roots, unseen_skills

_MOST_PATHS = 3


class Adviser:
    def __init__(self, snapshot: Snapshot, views: Sequence[HostView], records: Records) -> None:
        self._snapshot, self._views, self._records = snapshot, views, records

    def for_row(self, row: Row) -> list[Remedy]:
        if not row.health.needs_attention:
            return list(_switching_on(row))
        remedies = []
        if mendable := _mendable(row):
            reason = "The fault has one reasonable correction."
            remedies.append(Remedy("Fix it", reason, Action.FIX, paths=(mendable[0].path,)))
        if lacking := self._lacking(row):
            reason = f"It would be linked into a root of {listed(lacking)}."
            remedies.append(_unify("Link it", reason, row, bool(self._scope(row.skill))))
        if row.has_drifted or any(cell.outcome is CONTESTED for cell in row.cells.values()):
            remedies += self._merging(row)
        return [*remedies, *_switching_on(row), _why(row)]

    def for_double(self, double: Double) -> list[Remedy]:
        row, copy = double.copies[0]
        if double.kind != "plugin":
            return self._merging(row) or [_why(row)]
        reason = "The plugin's copy stays, and follows the plugin's updates."
        return [
            Remedy("Turn off the folder", reason, Action.DISABLE, (copy.skill.key,), host_id)
            for host_id in ([] if copy.plugin else loading_several(double.copies))
        ]

    def most_helpful(self, rows: Sequence[Row], doubles: Sequence[Double]) -> list[Remedy]:
        """In the order in which to take them. Making room comes after all that adds skills."""
        troubled = [row for row in rows if row.health.needs_attention]
        remedies = [
            *_opening_gates(troubled),
            *self._fixing(troubled),
            *self._unifying(rows, at_home=False),
            *self._unifying(rows, at_home=True),
            *self._dropping_folders(doubles),
            *(
                remedy
                for view in self._views
                for remedy in room_remedies(self._snapshot, view, self._records)
            ),
        ]
        if row := next(filter(self._is_left, troubled), None):
            remedies.insert(0 if row.health is Health.ERROR else len(remedies), _why(row))
        return remedies

    @cached_property
    def _scopes(self) -> dict[str, bool]:
        """For each root that `unify` looks after, whether it lies at home."""
        layout = self._snapshot.layout
        return {root.path: home for home in (False, True) for root in own_roots(layout, home)}

    def _scope(self, skill: Skill) -> bool | None:
        return self._scopes.get(skill.location.root.path)

    @cached_property
    def _linkable(self) -> set[tuple[str, str]]:
        return {
            (view.host.id, skill.name)
            for view in self._views
            for at_home in (False, True)
            for skill in unseen_skills(self._snapshot, view, at_home)
        }

    def _lacking(self, row: Row) -> list[str]:
        """The agents to which `unify` would give a skill without further ado."""
        if row.health is Health.ERROR or row.has_drifted or self._scope(row.skill) is None:
            return []
        return [
            view.host.label
            for view in self._views
            if (cell := row.cells[view.host.id]).outcome is MISSING
            and not cell.obstacles
            and (view.host.id, row.name) in self._linkable
        ]

    def _merges(self, row: Row) -> Iterator[tuple[bool, bool]]:
        """Where `unify` would find several copies: whether that is at home, and if they differ."""
        for at_home in (False, True) if row.compared else ():
            skills = [copy.skill for copy in row.compared if self._scope(copy.skill) is at_home]
            if len(skills) > 1:
                yield at_home, not all(map(skills[0].same_folder, skills))

    def _merging(self, row: Row) -> list[Remedy]:
        linking = "The other folders become links to it."
        choosing = f"You see how they differ, and keep one. {linking}"
        return [
            _unify("Choose a copy", choosing, row, at_home)
            if differ
            else _unify("Keep one copy", linking, row, at_home)
            for at_home, differ in self._merges(row)
        ]

    def _fixing(self, rows: Sequence[Row]) -> Iterator[Remedy]:
        if skills := [skill for row in rows for skill in _mendable(row)]:
            paths = [skill.path for skill in skills]
            if len(paths) > _MOST_PATHS:
                paths = list({skill.location.root.path: None for skill in skills})
            reason = f"This mends {counted(len(skills), 'skill')} that an agent drops or misreads."
            yield Remedy("Apply the safe fixes", reason, Action.FIX, paths=tuple(paths))

    def _unifying(self, rows: Sequence[Row], at_home: bool) -> Iterator[Remedy]:
        here = (row for row in rows if self._scope(row.skill) is at_home)
        lacking = Counter(agent for row in here for agent in self._lacking(row))
        merges = Counter(merge for row in rows for merge in self._merges(row))
        gains = [f"{agent} {counted(number, 'more skill')}" for agent, number in lacking.items()]
        effects = [f"gives {listed(gains)}"] if gains else []
        if equal := merges[at_home, False]:
            effects.append(f"folds the equal folders of {counted(equal, 'skill')}")
        if drifted := merges[at_home, True]:
            effects.append(f"lets you choose a copy of {counted(drifted, 'skill')}")
        if effects:
            title = "Unify the skills at home" if at_home else "Unify the project's skills"
            reason = f"This {'. It '.join(effects)}."
            yield Remedy(title, reason, Action.UNIFY, at_home=at_home)

    def _dropping_folders(self, doubles: Sequence[Double]) -> Iterator[Remedy]:
        """Only where nothing is lost: the folder says the same, and is not the copy in use."""
        keys: dict[str, list[str]] = {}
        for double in (double for double in doubles if double.kind == "plugin"):
            (row, folder), (_, plugin) = double.copies[0], double.copies[-1]
            is_used = (use_of(row, self._records) or NEVER).times
            if folder.skill.same_folder(plugin.skill) and not (folder.plugin or is_used):
                for host_id in loading_several(double.copies):
                    keys.setdefault(host_id, []).append(folder.skill.key)
        for view in (view for view in self._views if view.host.id in keys):
            own = tuple(keys[view.host.id])
            reason = (
                f"{view.host.label} has {counted(len(own), 'skill')} both from a plugin and from "
                "an equal folder. This leaves it the plugin's."
            )
            yield Remedy("Turn off the folders", reason, Action.DISABLE, own, view.host.id)

    def _is_left(self, row: Row) -> bool:
        """Whether a row has a trouble that none of the other remedies is for."""
        if _mendable(row) or any(self._merges(row)):
            return False
        cured = [*STARVED.values(), *([MISSING] if self._lacking(row) else [])]
        return row.has_drifted or any(
            cell.outcome.health.needs_attention and cell.outcome not in cured
            for cell in row.cells.values()
            if not (cell.verdict and cell.verdict.gate)
        )


def _opening_gates(rows: Sequence[Row]) -> Iterator[Remedy]:
    """For what stops the most skills at once, such as a folder that an agent does not trust."""
    gates = Counter(
        (cell.verdict.host.label, cell.verdict.gate)
        for row in rows
        for cell in row.cells.values()
        if cell.verdict and cell.verdict.gate and cell.outcome.health.needs_attention
    )
    for (agent, gate), stopped in gates.most_common(1):
        title = f"Let {agent} load {counted(stopped, 'more skill')}"
        yield Remedy(title, f"{gate.reason} {gate.cure}".strip())


def _mendable(row: Row) -> list[Skill]:
    """The user's own copies in which an agent meets a fault that has a safe fix."""
    met = [
        (copy.skill, own.reading.faults) for copy in row.copies for own in copy.verdicts.values()
    ]
    met += [(cell.skill, cell.obstacles) for cell in row.cells.values()]
    mendable = (
        skill
        for skill, faults in met
        for fault in faults
        if skill.listed and fault.fix and fault.fix.safe and is_harmful(fault)
    )
    return list(dict.fromkeys(mendable))


def _switching_on(row: Row) -> Iterator[Remedy]:
    judged = [(cell.outcome, cell.verdict) for cell in row.cells.values() if cell.verdict]
    is_off = any(outcome.health is Health.OFF for outcome, _ in judged)
    if is_off or any(verdict.exposure is not Exposure.ON for _, verdict in judged):
        title = "Turn it on" if is_off else "Show it to the model"
        yield Remedy(title, "This takes back the agents' settings.", Action.ENABLE, (row.name,))


def _unify(title: str, reason: str, row: Row, at_home: bool) -> Remedy:
    return Remedy(title, reason, Action.UNIFY, (row.name,), at_home=at_home)


def _why(row: Row) -> Remedy:
    reason = f"This explains each agent's verdict on {code(row.name)}, and gives its cure."
    is_own_name = row.name == row.skill.name
    return Remedy("Explain", reason, Action.WHY, (row.name if is_own_name else row.skill.key,))
