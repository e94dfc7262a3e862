"""Which skills a request means, in which agents."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from skillsight_model.skills.skill import Skill, stem
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, Verdict, in_plugins, verdict, verdicts


class Target(NamedTuple):
    """One skill in one agent."""

    view: HostView
    skill: Skill
    judged: Verdict

    @property
    def name(self) -> str:
        return self.judged.reading.name

    @property
    def plugin(self) -> tuple[str, str]:
        """The ids of the agent and of the plugin that brings the skill, if one does."""
        return self.view.host.id, self.judged.location.root.plugin_id

    def judged_in(self, later: Snapshot) -> Verdict:
        view = next(at for at in later.layout.views[self.view.start] if at.host is self.view.host)
        found = verdict(later, view, later.skills[self.skill.file.real])
        return found or self.judged._replace(state=State.DISABLED)


def targets_of(snapshot: Snapshot, skills: Iterable[Skill], host_id: str | None) -> list[Target]:
    """In one agent, or in all that are in use. One that is only presumed has no settings here."""
    return [
        Target(view, skill, judged)
        for skill in skills
        for view in snapshot.all_views(skill)
        if (view.host.id == host_id if host_id else view.in_use)
        and (judged := verdict(snapshot, view, skill))
    ]


def whole_plugins(snapshot: Snapshot, targets: Collection[Target]) -> set[tuple[str, str]]:
    """The plugins of which an agent loads nothing but these targets."""
    among = {(target.view.host.id, target.skill) for target in targets}
    needed = {
        Target(view, skill, judged).plugin
        for host_id, view in {target.view.host.id: target.view for target in targets}.items()
        for skill, judged in verdicts(snapshot, view)
        if judged.loaded and (host_id, skill) not in among
    }
    return {target.plugin for target in targets if target.judged.location.root.plugin_id} - needed


def skills_meant(snapshot: Snapshot, word: str) -> list[Skill]:
    """A key is one copy, and a name all. A plugin's name may be left out if no other skill fits."""
    if keyed := snapshot.by_key(word):
        return [keyed]
    of_plugins = (at for view in snapshot.all_views() for at in in_plugins(snapshot, view, word))
    names = {at: set(_names(snapshot, at)) for at in (*snapshot.called(word), *of_plugins)}
    exact = [skill for skill in names if word in names[skill]]
    return exact or [skill for skill in names if word in map(stem, names[skill])]


def _names(snapshot: Snapshot, skill: Skill) -> Iterator[str]:
    own = {skill.name, *(at.folder_name for at in skill.locations)}
    if not skill.location.root.plugin_folder:
        yield from own
    for view in snapshot.all_views(skill):
        if judged := verdict(snapshot, view, skill):
            yield judged.reading.name
            plugin = judged.plugin or judged.bundle
            yield from (f"{plugin}:{name}" for name in own if plugin)
