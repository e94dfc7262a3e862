"""Everything that is known of a workspace's saved files at one moment."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from skillsight_model.hosts.usage import Usage
from skillsight_model.skills.skill import Skill, stem
from skillsight_model.workspace.layout import HostView, Layout

if TYPE_CHECKING:
    from skillsight_model.hosts.publishing import Publication

T = TypeVar("T")


class Snapshot:
    """Never changes. A change makes the next one, which shares all that it did not touch."""

    def __init__(
        self,
        layout: Layout,
        skills: Mapping[str, Skill] | None = None,
        by_stem: Mapping[str, tuple[str, ...]] | None = None,
        cut_short: frozenset[str] = frozenset(),
        usage: Mapping[str, Usage] | None = None,
        published: "Publication | None" = None,
    ) -> None:
        self.layout = layout
        self.skills = skills or {}
        """By real path."""
        self.cut_short = cut_short
        """Roots with more entries than a scan may visit."""
        self.usage = usage or {}
        """By agent, its own count of how often each skill was used."""
        self.published = published
        """What the repository offers for installing. It is known only after a survey."""
        self._by_stem = by_stem or {}
        self._memo: dict[Any, Any] = {}

    def changed(self, skills: Mapping[str, Skill | None], cut_short: frozenset[str]) -> "Snapshot":
        """The next snapshot, with the skill at each real path replaced or, for None, removed."""
        now = dict(self.skills)
        touched: dict[str, set[str]] = {}

        def sharing(name: str) -> set[str]:
            if name not in touched:
                touched[name] = set(self._by_stem.get(name, ()))
            return touched[name]

        for real, skill in skills.items():
            if old := now.pop(real, None):
                for name in old.stems():
                    sharing(name).discard(real)
            if skill:
                now[real] = skill
                for name in () if skill.loose else skill.stems():
                    sharing(name).add(real)
        by_stem = {
            **self._by_stem,
            **{name: tuple(sorted(reals)) for name, reals in touched.items()},
        }
        for name in (name for name, reals in touched.items() if not reals):
            del by_stem[name]
        return Snapshot(self.layout, now, by_stem, cut_short, self.usage, self.published)

    def with_layout(self, layout: Layout) -> "Snapshot":
        """The same files under other settings, which must leave the roots as they are."""
        skills = {real: Skill(at.file, at.locations, at.name) for real, at in self.skills.items()}
        return Snapshot(layout, skills, self._by_stem, self.cut_short, self.usage)

    def with_usage(self, usage: Mapping[str, Usage]) -> "Snapshot":
        """The next snapshot, or this one if the counts are the same."""
        if usage == self.usage:
            return self
        return Snapshot(
            self.layout, self.skills, self._by_stem, self.cut_short, usage, self.published
        )

    def with_published(self, published: "Publication | None") -> "Snapshot":
        """The next snapshot, or this one if the same is published."""
        if published == self.published:
            return self
        return Snapshot(
            self.layout, self.skills, self._by_stem, self.cut_short, self.usage, published
        )

    @property
    def stems(self) -> Container[str]:
        """The last part of every name that a skill in a root may go by."""
        return self._by_stem

    def by_key(self, key: str) -> Skill | None:
        """By the key of any of its locations."""

        def index() -> dict[str, Skill]:
            places = [(at, skill) for skill in self.skills.values() for at in skill.locations]
            shortened = {at.folder_key: skill for at, skill in places if at.key != at.folder_key}
            return shortened | {at.key: skill for at, skill in places}

        return self.once("by key", index).get(key)

    def called(self, name: str) -> list[Skill]:
        """The skills in roots that someone may know by a name. A superset: callers compare."""
        return [self.skills[real] for real in self._by_stem.get(stem(name), ())]

    def has_other(self, name: str, skill: Skill) -> bool:
        """Whether `called` has any skill but this one."""
        reals = self._by_stem.get(stem(name), ())
        return reals not in ((), (skill.file.real,))

    def namesakes(self, skills: Iterable[Skill]) -> set[str]:
        """The real paths of all skills whose standing may depend on one of these."""
        stems = {name for skill in skills for name in skill.stems()}
        return {real for name in stems for real in self._by_stem.get(name, ())}

    def views(self, skill: Skill | None = None) -> tuple[HostView, ...]:
        """The agents that count for a skill, each started where it would reach that skill.

        Without a skill, they are those that count for a new one in the first workspace folder.
        """
        return tuple(view for view in self.all_views(skill) if view.counts_for(skill))

    def all_views(self, skill: Skill | None = None) -> tuple[HostView, ...]:
        """As `views`, with the agents that have been laid out and do not count."""
        start = skill.location.root.start if skill else str(self.layout.folders[0])
        return self.layout.views[start]

    def view(self, host_id: str, skill: Skill | None = None) -> HostView:
        """One agent that counts, or that the layout was asked for."""
        return next(view for view in self.all_views(skill) if view.host.id == host_id)

    def release(self) -> None:
        """Let go of the remembered answers. They come back on use."""
        self._memo = {}

    def remembers(self, key: object) -> bool:
        """Whether `once` has this answer already."""
        return key in self._memo

    def once(self, key: object, compute: Callable[[], T]) -> T:
        """Remember an answer that takes all skills to work out."""
        if key not in (memo := self._memo):  # Another thread may release it meanwhile.
            memo[key] = compute()
        answer: T = memo[key]
        return answer
