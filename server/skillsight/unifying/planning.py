"""Which folders become links, and where an agent gets a link or a copy. Nothing here writes."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from skillsight.changes.steps import Copy, Step, relative_link
from skillsight.unifying.copy_records import CopyRecords
from skillsight.unifying.originals import Originals, are_equal, holds_repository, links_into
from skillsight.unifying.scope import Family, Scope, folder_of
from skillsight.workspace.disk import real_entry
from skillsight_model.skills.roots import Location, Root
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code
from skillsight_model.workspace.explain import explain_verdict, paths_of
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.rehearsal import (
    Place,
    Placement,
    Rehearsal,
    Trial,
    doubles,
    objection,
)
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.unseen import is_meant_for, turned_off
from skillsight_model.workspace.verdicts import State, Verdict, verdict


class Drift(NamedTuple):
    name: str
    versions: list[list[Skill]]
    """Each is a group of equal folders."""


class Left(NamedTuple):
    name: str
    view: HostView | None
    """The agent that goes without the skill. None for a copy that stays as it is."""
    reason: str


class Unifying:
    """Each placement is rehearsed first, and is made only if it costs no agent anything."""

    def __init__(
        self, snapshot: Snapshot, scope: Scope, chosen: Collection[Skill], copies_only: bool
    ) -> None:
        """`chosen` are the copies that the user keeps, where those of a name differ."""
        self._scope, self._layout, self._copies_only = scope, snapshot.layout, copies_only
        self._chosen = {skill.file.real for skill in chosen}
        self._records = CopyRecords(snapshot.layout)
        self._originals = Originals(scope, self._records)
        self.rehearsal = Rehearsal(scope.without_gates(), snapshot.skills.values())
        self._views = self.rehearsal.layout.views[str(snapshot.layout.folders[0])]
        self._filled: set[str] = set()
        self.placements: list[Placement] = []
        self.drifted: list[Drift] = []
        self.left: list[Left] = []

    def unify(self, families: Sequence[Family]) -> None:
        """All folding comes first, since it ends clashes that would stand in a link's way."""
        kept = [(family, path) for family in families if (path := self._fold(family))]
        for family, path in kept:
            self._spread(family, path)

    def steps(self) -> Iterator[Step]:
        for source, place, is_copy, _ in self.placements:
            path, folder = Path(place.real), folder_of(source)
            if not self._scope.holds(folder):  # The project's own link stays the one way out.
                target = Path(self._scope.locations(source)[0].path).parent
            else:
                target = folder
            yield Copy(path, folder) if is_copy else relative_link(path, target)
        yield from self._records.steps()

    def _fold(self, family: Family) -> str | None:
        """Returns a path of the copy that is kept, or None if the family is left alone."""
        if not (members := self._members(family)):
            return None
        kept = next((skill for skill in members if skill.file.real in self._chosen), None)
        if kept is None:
            if len(found := self._originals.versions(members)) > 1:
                self.drifted.append(Drift(family.name, found))
                return None
            kept = found[0][0]
        path = self._own_locations(family, kept)[0].path
        for copy in (skill for skill in members if skill is not kept):
            for place, at in self._places_to_replace(family, copy, kept).items():
                if reason := self._replace(self.rehearsal.at[at], place, self.rehearsal.at[path]):
                    shown = code(self._layout.show(str(place.real)), 200)
                    self.left.append(Left(family.name, None, f"{shown} stays as it is. {reason}"))
        return path

    def _places_to_replace(self, family: Family, copy: Skill, kept: Skill) -> dict[Place, str]:
        """Each with the copy's path there. A link to a folder elsewhere goes only by choice."""
        locations = self._own_locations(family, copy)
        replaced = [at for at in self._scope.real_locations(copy) if at in locations]
        if not replaced and not are_equal(copy, kept):
            replaced = locations
        return {self._scope.place(at.root, at.folder): at.path for at in replaced}

    def _replace(self, copy: Skill, place: Place, kept: Skill) -> str:
        """Returns why not, if it is not done."""
        root, entry = self._real_root(place), Path(place.real)
        if not self._scope.holds(entry) or real_entry(str(entry)) != str(entry):
            return "It lies behind a link."
        is_in_step = self._originals.are_in_step(copy, kept)
        if is_in_step and place.folder in self._records.of(root):
            return ""
        if holds_repository(entry):
            return "It holds a git repository of its own."
        if links_into(folder_of(kept), entry):
            return "The copy that is kept has a link into it."
        # Teammates have no way to a folder outside the project, or to one that git ignores.
        source = folder_of(kept)
        is_private = not self._scope.holds(source) or (
            self._scope.is_ignored(source) and not self._scope.is_ignored(entry)
        )
        trial, reason = self._try(Placement(kept, place, is_private, copy))
        if reason:
            return reason
        if trial.placement.is_copy and is_in_step:
            self._records.add(root, place.folder, folder_of(copy))
        else:
            self._accept(trial)
        return ""

    def _spread(self, family: Family, path: str) -> None:
        for view in self._wanting(self.rehearsal.at[path]):
            members = self._members(family)
            around = self.rehearsal.around(members)
            found = list(filter(None, (verdict(around, view, skill) for skill in members)))
            if any(own.loaded or own.state is State.UNKNOWN for own in found):
                continue
            kept = self.rehearsal.at[path]
            stopped = next((own for own in found if own.state is not State.DROPPED), None)
            if stopped := stopped or turned_off(around, kept):
                reason = self._why_unloaded(stopped)
            else:
                reason = _loaded_namesake(around, view, kept) or self._give(family, kept, view)
            if reason:
                self.left.append(Left(family.name, view, reason))

    def _give(self, family: Family, kept: Skill, view: HostView) -> str:
        """Returns why not, if the agent cannot have the skill."""
        names = [at.folder_name for at in self._own_locations(family, kept)]
        name = kept.name if kept.name in names else names[0]
        trials, reasons, obstacles = [], [], []
        for root in self._roots_for(view, family.distance):
            place = self._scope.place(root, name)
            if obstacle := self._obstacle(place):
                obstacles.append(obstacle)
                continue
            trial, reason = self._try(Placement(kept, place, is_copy=False), view)
            if reason:
                reasons.append(reason)
            elif self._doubles(trial.after) <= self._doubles(trial.before):
                trials = [trial]
                break
            else:
                trials.append(trial)
        if trials:
            self._accept(trials[0])
            family.paths.append(trials[0].placed.location.path)
            return ""
        around = self.rehearsal.around([kept])
        if not reasons and (own := verdict(around, view, kept)):
            return self._why_unloaded(own)
        return (*reasons, *obstacles, "It reads no skills from this folder.")[0]

    def _try(self, placement: Placement, gaining: HostView | None = None) -> tuple[Trial, str]:
        """A link if that works, or else a copy; and what speaks against it."""
        place, root = placement.place, self._real_root(placement.place)
        is_copy = placement.is_copy or self._copies_only or bool(self._records.of(root))
        is_copy = is_copy or not self._scope.takes_links(root)
        trial = self.rehearsal.attempt(placement._replace(is_copy=is_copy))
        reason = self._objection(trial, gaining)
        scans = (view.scans.get(root.path) for view in self._views for root in place.roots)
        is_dropped = any(
            not scan.follows(trial.placed.file.real) for _, scan in filter(None, scans)
        )
        if reason and is_dropped and not is_copy:
            return self._try(placement._replace(is_copy=True), gaining)
        return trial, reason

    def _objection(self, trial: Trial, gaining: HostView | None) -> str:
        if trial.dangling:
            return f"{code(self._layout.show(trial.dangling[0].path), 200)} would lead nowhere."
        if gaining:
            own = verdict(trial.after, gaining, trial.placed)
            if own and not own.loaded and own.state is not State.SHADOWED:
                return self._why_unloaded(own)
        owners = {root.owner for root in trial.placement.place.roots}
        views = (view for view in self._views if view.in_use or view.host.id in owners)
        return next(filter(None, (objection(trial, view) for view in views)), "")

    def _accept(self, trial: Trial) -> None:
        source, place, is_copy, replaced = placement = trial.placement
        self.rehearsal.accept(trial)
        self.placements.append(placement)
        self._filled.add(str(place.real).lower())
        if is_copy:
            # An edit that flows back from a copy leaves the original the original.
            recorded_at = self._originals.recorded_at
            flows_back = replaced and not recorded_at(replaced) and recorded_at(source)
            root, folder = flows_back or (self._real_root(place), place.folder)
            self._records.add(root, folder, folder_of(source))

    def _members(self, family: Family) -> list[Skill]:
        """The one best kept comes first. Copies for other agents count only if there is no more."""
        skills = list(dict.fromkeys(filter(None, map(self.rehearsal.at.get, family.paths))))
        views = self._wanting(skills[0]) if skills else []
        if len(skills) == 1 or not views:
            return skills if views else []
        read = {root for view in views for root in view.scans}
        reached = [skill for skill in skills if any(at.root.path in read for at in skill.locations)]
        return sorted(reached or skills, key=self._originals.keeping_order)

    def _own_locations(self, family: Family, skill: Skill) -> list[Location]:
        return [at for at in self._scope.locations(skill) if at.root.distance == family.distance]

    def _wanting(self, skill: Skill) -> list[HostView]:
        return [view for view in self._views if is_meant_for(self._layout, skill, view)]

    def _roots_for(self, view: HostView, distance: int) -> list[Root]:
        """The shared root first. Another agent's would make that agent seem to be in use."""
        roots = [
            root
            for root in self._scope.roots
            if root.row and root.distance == distance and root.path in view.scans
        ]
        return [root for owner in (None, view.host.id) for root in roots if root.owner == owner]

    def _obstacle(self, place: Place) -> str:
        path, root = Path(place.real), Path(place.roots[0].path)
        if not self._scope.holds(path):
            return f"{code(self._layout.show(str(root)), 200)} leads out of the project."
        no_folders = (up for up in (root, root.parent) if os.path.lexists(up) and not up.is_dir())
        is_taken = os.path.lexists(path) or str(path).lower() in self._filled
        blocking = path if is_taken else next(no_folders, None)
        return f"{code(self._layout.show(str(blocking)), 200)} is in the way." if blocking else ""

    def _real_root(self, place: Place) -> Path:
        return self._scope.real_roots[place.roots[0].path]

    def _doubles(self, snapshot: Snapshot) -> int:
        return sum(doubles(snapshot, view) for view in self._views if view.in_use)

    def _why_unloaded(self, own: Verdict) -> str:
        reason, cure = explain_verdict(self._layout, own)
        return f"{reason} {cure}" if own.state is State.DROPPED else reason


def _loaded_namesake(around: Snapshot, view: HostView, kept: Skill) -> str:
    """An equal folder at home or in a plugin is the same skill, which the agent needs only once."""
    for other in around.called(kept.name):
        own = verdict(around, view, other) if other.same_folder(kept) else None
        if own and own.loaded:
            return f"It loads {paths_of(around.layout, [other])}, an equal copy."
    return ""
