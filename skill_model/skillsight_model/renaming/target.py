"""The skill that is being renamed, and the words for how surely a mention means it."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from skillsight_model.machine import is_within
from skillsight_model.skills.roots import Level, RootKind
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.view import resolve, strength


class Certainty(IntEnum):
    UNLIKELY = 0
    """It is an ordinary word, or shows signs of being another thing."""
    DOUBTFUL = 1
    CERTAIN = 2


class Judgement(NamedTuple):
    certainty: Certainty
    reason: str = ""
    """Why the mention is not certain, as a clause."""


CERTAIN = Judgement(Certainty.CERTAIN)


def doubtful(reason: str) -> Judgement:
    return Judgement(Certainty.DOUBTFUL, reason)


def unlikely(reason: str) -> Judgement:
    return Judgement(Certainty.UNLIKELY, reason)


class Target:
    """The skill whose mentions are sought, among its namesakes."""

    def __init__(
        self,
        snapshot: Snapshot,
        skill: Skill,
        real_path: Callable[[str], str | None],
        plugin: str | None,
    ) -> None:
        """`real_path` says where a path leads, or None if nothing is there."""
        self.snapshot, self.skill, self.real_path = snapshot, skill, real_path
        self.layout = snapshot.layout
        self.plugin = plugin
        """The plugin that the skill belongs to, whose name may stand before its own."""
        self.folder = self.parent(skill.file.real)
        self.folder_name = skill.file.real_folder_name
        self.words = {skill.name, self.folder_name}
        """Agents know a skill by its `name` or by its folder, and the two may differ."""
        self.has_route = False
        """Whether the project's code has a route of the same name, once that has been searched."""

    @cached_property
    def projects(self) -> list[str]:
        """A command may be run from the home, which is no project and far too much to search."""
        home = str(self.layout.machine.home)
        return [top for top in dict.fromkeys(self.layout.projects) if not is_within(home, top)]

    def in_project(self, path: str) -> bool:
        return any(is_within(path, top) for top in self.projects)

    @property
    def is_project_skill(self) -> bool:
        """Whether the skill is a project's, and not one of the user's for all projects."""
        return self.in_project(self.folder)

    @cached_property
    def namesakes(self) -> list[Skill]:
        """The user's other skills of this name, also those of packages and those in no root."""
        return [
            other
            for other in self.snapshot.skills.values()
            if other.name == self.skill.name
            and other.file.real != self.skill.file.real
            and (other.listed or other.location.root.level is Level.PROJECT)
        ]

    def parent(self, path: str) -> str:
        return str(self.layout.machine.path(path).parent)

    def judge_name_in(self, path: str) -> Judgement:
        """Decide whether the skill's bare name, written in a file, means this copy."""
        if not self.namesakes:
            return CERTAIN
        winner = resolve(self.snapshot, self.skill.name)

        def nearness(copy: Skill) -> tuple[int, bool, bool, tuple[int, str]]:
            around = (folder for folder in self._folders_around(copy) if is_within(path, folder))
            wins = winner is not None and copy.file.real == winner.file.real
            return -max(map(len, around), default=0), not wins, copy.loose, strength(copy)

        nearest, second, *_ = sorted([self.skill, *self.namesakes], key=nearness)
        if nearest is self.skill and nearness(nearest)[:3] != nearness(second)[:3]:
            return CERTAIN
        other = second if nearest is self.skill else nearest
        return doubtful(f"here the name may mean {code(self.layout.show(other.path), 200)}")

    def _folders_around(self, copy: Skill) -> Iterator[str]:
        """A copy's own folder, its agent's folder, and the package, project or home of that."""
        for location in copy.locations:
            yield (folder := self.parent(location.path))
            if location.root.kind is RootKind.LOOSE:
                yield self.parent(self.parent(folder))
            else:
                yield (agents_folder := self.parent(location.root.path))
                yield self.parent(agents_folder)
