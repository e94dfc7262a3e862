"""The user's own skills, and those among them that an agent never comes across."""

from skillsight_model.skills.roots import SKILL_FILE, Level, Location, Root, RootKind
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, counted, first_few, listed
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, Verdict, verdict

_NAMED_SKILLS = 10


def own_roots(layout: Layout, at_home: bool) -> list[Root]:
    """The agents' roots in which the user keeps skills: the project's, or else those at home."""

    def is_at_home(root: Root) -> bool:
        if root.level is Level.CONFIG:
            return is_home_workspace(layout) or not layout.in_project(root.path)
        return root.level is Level.HOME

    return [
        root
        for root in layout.roots
        if root.listed and root.kind is RootKind.SKILLS and (root.row or root.owner)
        if root.start == str(layout.folders[0]) and root.level is not Level.BUILTIN
        if is_at_home(root) == at_home
    ]


def is_home_workspace(layout: Layout) -> bool:
    return layout.folders[0] == layout.machine.home


def is_own_folder(skill: Skill, location: Location) -> bool:
    """Whether the skill is a folder of its own at this place, to which a link could lead."""
    if location.nested or location.misnamed or not location.parts:
        return False
    is_set_aside = any(part.startswith(".") for part in location.parts)
    return not (is_set_aside or skill.file.fault) and skill.file.real.endswith(SKILL_FILE)


def is_meant_for(layout: Layout, skill: Skill, view: HostView) -> bool:
    """Whether the agent is in use, and the skill is not kept from it under either of its names."""
    if not layout.settings.only_for:
        return view.in_use
    names = {skill.name, skill.file.real_folder_name}
    return view.in_use and all(layout.settings.is_meant_for(name, view.host.id) for name in names)


def turned_off(snapshot: Snapshot, skill: Skill) -> Verdict | None:
    """A verdict by which the user wants the skill nowhere, and not just out of one agent.

    That is so if no agent loads it, or not the one in whose own root alone it lies.
    """
    reaching = [view for view in snapshot.all_views(skill) if view.reaches(skill)]
    owners = () if skill.ownerless else skill.owners
    owning = [view for view in reaching if view.host.id in owners]
    switched_off = None
    for view in owning or (view for view in reaching if view.counts_for(skill)):
        if (own := verdict(snapshot, view, skill)) and own.loaded:
            return None
        if own and own.state is State.DISABLED and not own.gate:
            switched_off = switched_off or own
    return switched_off


def unseen_skills(snapshot: Snapshot, view: HostView, at_home: bool = False) -> list[Skill]:
    """The skills that an agent lacks, with no namesake, only because it does not read their root.

    Those that are turned off, or kept for other agents, are left out. It costs next to nothing
    where the agent reads every root that holds a skill.
    """
    layout = snapshot.layout
    roots = own_roots(layout, at_home) if view.in_use else []
    places = {root.distance for root in roots if root.row and root.path in view.scans}
    unread = {root.path for root in roots if root.distance in places} - view.scans.keys()
    unseen = {
        skill.name: skill
        for root in snapshot.layout.roots
        if root.path in unread
        for skill, reached_in in _wanted_skills(snapshot, root.path)
        if view.scans.keys().isdisjoint(reached_in) and is_meant_for(layout, skill, view)
    }
    return [unseen[name] for name in sorted(unseen)]


def in_words(layout: Layout, view: HostView, unseen: list[Skill]) -> str:
    names = first_few([code(skill.name) for skill in unseen], _NAMED_SKILLS)
    roots = sorted({skill.location.root.path for skill in unseen})
    where = listed((code(layout.show(root), 200) for root in roots), "or")
    return (
        f"{view.host.cited} does not see {counted(len(unseen), 'skill')} of this project, as it "
        f"does not read {where}: {names}. Run `skillsight unify`, or name a skill's agents in the "
        "`only_for` setting."
    )


def _wanted_skills(snapshot: Snapshot, root: str) -> list[tuple[Skill, set[str]]]:
    """Those whose strongest location is in a root, each with the roots that hold its name."""

    def roots_with_name(skill: Skill) -> set[str]:
        places = (at for copy in (skill, *snapshot.called(skill.name)) for at in copy.locations)
        return {at.root.path for at in places if not at.root.plugin_folder}

    def find() -> list[tuple[Skill, set[str]]]:
        return [
            (skill, roots_with_name(skill))
            for skill in snapshot.skills.values()
            if skill.roots[0] == root and is_own_folder(skill, skill.location)
            if not turned_off(snapshot, skill)
        ]

    return snapshot.once((_wanted_skills, root), find)
