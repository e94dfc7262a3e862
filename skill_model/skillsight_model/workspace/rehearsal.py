"""Placing skills' folders without a disk, to see what the agents would make of that."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.host import Exposure
from skillsight_model.skills.roots import SKILL_FILE, Location, Root
from skillsight_model.skills.skill import Skill, SkillFile, assemble
from skillsight_model.wording import code
from skillsight_model.workspace.explain import paths_of
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, Verdict, verdicts

Inside = tuple[str, ...]
"""The path from a skill's folder to a skill in it. It is empty for the skill itself."""


class Place(NamedTuple):
    """Where a skill's folder can stand."""

    roots: tuple[Root, ...]
    """Several, if links make them one folder."""
    folder: str
    """The path from the root, with forward slashes."""
    real: PurePath
    """With no link above its last part."""


class Placement(NamedTuple):
    """A link to a skill's folder or a copy of it, in place of whatever stands there."""

    source: Skill
    place: Place
    is_copy: bool
    replaced: Skill | None = None


class Trial(NamedTuple):
    """The skills that one placement concerns, with their namesakes."""

    placement: Placement
    before: Snapshot
    after: Snapshot
    changes: Mapping[str, Skill | None]
    placed: Skill
    """What the place then holds."""
    dangling: Sequence[Location]
    """The links that would lead nowhere."""


class Rehearsal:
    """A workspace as the placements so far would leave it. A trial looks at namesakes only."""

    def __init__(self, layout: Layout, skills: Iterable[Skill]) -> None:
        self.layout = layout
        self.skills: dict[str, Skill] = {}
        """By real path."""
        self.at: dict[str, Skill] = {}
        """By the path of each location."""
        self._by_stem: dict[str, set[str]] = {}
        self._nested: dict[PurePath, set[str]] = {}
        """For each folder, the paths of the skills that lie in it and inside another skill."""
        # A skill remembers its verdicts, and this layout may give it others.
        self._take_in({skill.file.real: _afresh(skill) for skill in skills})

    def around(self, skills: Iterable[Skill]) -> Snapshot:
        """Just these skills and their namesakes."""
        stems = {stem for skill in skills for stem in skill.stems()}
        reals = {real for stem in stems for real in self._by_stem.get(stem, ())}
        namesakes = {real: self.skills[real] for real in sorted(reals) if real in self.skills}
        return Snapshot(self.layout).changed(namesakes, frozenset())

    def attempt(self, placement: Placement) -> Trial:
        place = placement.place
        files: dict[str, SkillFile] = {}
        locations: dict[str, list[Location]] = {}
        arrivals: dict[Inside, str] = {}
        for inside, skill, model in self._contents(placement.source):
            file = files[skill.file.real] = _comparable(skill.file)
            locations[file.real] = [at for at in skill.locations if not self._lies_at(at, place)]
            if placement.is_copy:
                file = _copied(file, place.real, inside)
                files[file.real], locations[file.real] = file, []
            arrivals[inside] = file.real
            locations[file.real] += self._arriving(placement, inside, file, model)
        changes: dict[str, Skill | None] = {}
        dangling: list[Location] = []
        for inside, old, _ in self._contents(placement.replaced) if placement.replaced else ():
            others = [at for at in old.locations if not self._lies_at(at, place)]
            if self.layout.machine.path(old.file.real).is_relative_to(place.real):
                changes[old.file.real] = None
                if real := arrivals.get(inside):  # Links to the old folder now reach the new one.
                    locations[real] += [at._replace(real=real, via_link=True) for at in others]
                else:
                    dangling += [at for at in others if not at.nested]
            elif old.file.real not in files:
                changes[old.file.real] = assemble(old.file, others) if others else None
        made = {real: assemble(file, locations[real]) for real, file in files.items()}
        changes |= made
        touched = [*filter(None, map(self.skills.get, changes)), *filter(None, changes.values())]
        before = self.around(touched)
        after = before.changed(changes, frozenset())
        return Trial(placement, before, after, changes, made[arrivals[()]], dangling)

    def accept(self, trial: Trial) -> None:
        self._take_in(trial.changes)

    def applied_to(self, snapshot: Snapshot) -> Snapshot:
        """The snapshot that the accepted placements would make of the one that this began with."""
        gone = dict.fromkeys(snapshot.skills.keys() - self.skills.keys())
        changed = {
            real: _afresh(skill)
            for real, skill in self.skills.items()
            if not (old := snapshot.skills.get(real))
            or (old.file, old.locations) != (skill.file, skill.locations)
        }
        return snapshot.changed({**gone, **changed}, snapshot.cut_short)

    def _take_in(self, changes: Mapping[str, Skill | None]) -> None:
        for old in filter(None, [self.skills.pop(real, None) for real in changes]):
            for location in old.locations:
                self.at.pop(location.path, None)
        for skill in filter(None, changes.values()):
            self.skills[skill.file.real] = skill
            for stem in skill.stems():
                self._by_stem.setdefault(stem, set()).add(skill.file.real)
            for location in skill.locations:
                self.at[location.path] = skill
                for folder in self._folder(location).parents if location.nested else ():
                    self._nested.setdefault(folder, set()).add(location.path)

    def _contents(self, skill: Skill) -> Iterator[tuple[Inside, Skill, Location | None]]:
        """The skill, and those inside its folder, which some agents load too."""
        yield (), skill, None
        folder = self._folder(min(skill.locations, key=lambda at: at.linked_file))
        for path in sorted(self._nested.get(folder, ())):
            if inner := self.at.get(path):
                location = next(at for at in inner.locations if at.path == path)
                yield self._folder(location).relative_to(folder).parts, inner, location

    def _arriving(
        self, placement: Placement, inside: Inside, file: SkillFile, model: Location | None
    ) -> Iterator[Location]:
        """`model` is where a skill that comes along inside the folder lies now."""
        parts = (*placement.place.folder.split("/"), *inside)
        for root in placement.place.roots:
            path = str(self.layout.machine.path(root.path).joinpath(*parts, SKILL_FILE))
            yield Location(
                root,
                path,
                file.real,
                "/".join(parts),
                parts[-1],
                linked_file=bool(model and model.linked_file),
                linked_folder=model.linked_folder if model else not placement.is_copy,
                via_link=path != file.real,
                nested=bool(inside),
            )

    def _lies_at(self, location: Location, place: Place) -> bool:
        return location.root in place.roots and f"{location.folder}/".startswith(f"{place.folder}/")

    def _folder(self, location: Location) -> PurePath:
        return self.layout.machine.path(location.path).parent


def _afresh(skill: Skill) -> Skill:
    return Skill(skill.file, skill.locations, skill.name)


def _comparable(file: SkillFile) -> SkillFile:
    """A folder without a twin has no hashes yet, and would not count as equal to its copy."""
    stand_ins = frozenset((name, file.real) for name in file.authored)
    return file if file.hashes else file._replace(hashes=stand_ins)


def _copied(file: SkillFile, top: PurePath, inside: Inside) -> SkillFile:
    folder = top.joinpath(*inside)
    real = str(folder / SKILL_FILE)
    return file._replace(real=real, real_folder_name=folder.name, folder=str(folder))


def objection(trial: Trial, view: HostView) -> str:
    """What a placement would cost an agent, as a sentence. Empty if it costs nothing."""
    layout, agent = trial.before.layout, view.host.cited
    before, after = (_by_name(snapshot, view) for snapshot in (trial.before, trial.after))
    for name in sorted(before.keys() | after.keys()):
        old, new = before.get(name, []), after.get(name, [])
        was_loaded, is_loaded = (any(own.loaded for _, own in side) for side in (old, new))
        if _clashes(view, new) > _clashes(view, old):
            claims = [skill for skill, own in new if own.loaded or own.state is State.SHADOWED]
            others = [skill for skill in claims if skill is not trial.placed]
            rival = paths_of(layout, others) if len(claims) > 1 else "a built-in skill"
            return f"In {agent} it would clash with {rival}."
        if was_loaded and not is_loaded:
            return f"{agent} would no longer load {code(name)}."
        if is_loaded and not was_loaded and any(own.exposure is Exposure.OFF for _, own in old):
            return f"{agent} would load {code(name)}, which is turned off there."
        if is_loaded and not was_loaded and not layout.settings.is_meant_for(name, view.host.id):
            return f"{agent} would load {code(name)}, which `only_for` keeps from it."
    return ""


def doubles(snapshot: Snapshot, view: HostView) -> int:
    """How many skills meet a namesake in an agent, be it an equal copy that does no harm."""
    states = [own.state for _, own in verdicts(snapshot, view)]
    return states.count(State.SHADOWED) + states.count(State.CONTESTED)


def _by_name(snapshot: Snapshot, view: HostView) -> dict[str, list[tuple[Skill, Verdict]]]:
    by_name: dict[str, list[tuple[Skill, Verdict]]] = {}
    for skill, own in verdicts(snapshot, view):
        name = own.reading.name
        key = name.lower() if view.host.clash.ignores_case else name
        by_name.setdefault(key, []).append((skill, own))
    return by_name


def _clashes(view: HostView, namesakes: Iterable[tuple[Skill, Verdict]]) -> int:
    """To most agents it is all the same which of two equal copies wins."""
    return sum(
        view.host.clash.hurts_equal_copies
        or not (own.rivals and all(map(skill.same_folder, own.rivals)))
        for skill, own in namesakes
        if own.state in (State.SHADOWED, State.CONTESTED)
    )
