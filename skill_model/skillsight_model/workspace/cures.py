"""Trying a cure before it is offered. One that helps this agent can cost another a skill."""

from collections.abc import Iterable, Iterator, Sequence

from skillsight_model.skills.roots import SKILL_FILE, Location
from skillsight_model.skills.skill import Skill, assemble
from skillsight_model.wording import code
from skillsight_model.workspace.explain import RENAME_ONE, Explanation, home_for, paths_of
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import (
    State,
    Verdict,
    if_installed,
    link_would_help,
    verdict,
)

_RENAME_FIRST = "Rename this copy first"


def with_safe_cure(
    snapshot: Snapshot, view: HostView, skill: Skill, plain: Explanation
) -> Explanation:
    """An agent's verdict in words, with its plain cure changed wherever that would do harm."""
    judged = verdict(snapshot, view, skill)
    if judged and judged.rivals:
        cure = clash_cure(snapshot, skill, judged.rivals)
        return plain._replace(cure=plain.cure.replace(RENAME_ONE, cure))
    if (judged and judged.loaded) or skill.group or not plain.cure:
        return plain
    layout = snapshot.layout
    if other := next(_loaded_namesakes(snapshot, view, skill), None):
        if other.same_folder(skill):
            # A gate such as trust stops other skills too, and an agent that ranks loses nothing.
            cure = plain.cure if judged and judged.gate and view.host.clash.ranked else ""
            reason = f"{plain.reason} It loads {paths_of(layout, [other])}, an equal copy."
            return Explanation(reason, cure)
        reason = f"{plain.reason} It loads {paths_of(layout, [other])} under this name."
        return Explanation(reason, f"{_RENAME_FIRST}, or the two will clash. {plain.cure}")
    if judged is None and needs_copy(layout, view, skill):
        plain = plain._replace(cure=_with_copy_for_link(plain.cure))
    if link_would_help(snapshot, view, skill) and not link_is_harmless(snapshot, view, skill):
        return _after_renaming(plain)
    if judged is None and _has_untrusted_rival(snapshot, view, skill):
        return _after_renaming(plain)
    return with_safe_repair(snapshot, skill, plain) if judged else plain


def with_safe_repair(snapshot: Snapshot, skill: Skill, plain: Explanation) -> Explanation:
    """Mending a file brings it to every agent that drops it now, which may have a namesake."""
    dropping = (view for view in snapshot.views(skill) if _drops(snapshot, view, skill))
    clashes = any(any(_loaded_namesakes(snapshot, view, skill)) for view in dropping)
    return _after_renaming(plain) if clashes else plain


def _with_copy_for_link(cure: str) -> str:
    return cure.replace("Link the skill's", "Copy the skill's").replace("or link ", "or copy ")


def _after_renaming(plain: Explanation) -> Explanation:
    return plain._replace(cure=f"{_RENAME_FIRST}, as its name is taken. {plain.cure}")


def clash_cure(snapshot: Snapshot, skill: Skill, rivals: Sequence[Skill]) -> str:
    """Equal folders can become one. Otherwise only a new name keeps what each of them says."""
    if len(rivals) == 1 and skill.same_folder(rival := rivals[0]):
        for copy, kept in sorted(((skill, rival), (rival, skill)), key=_folding_order):
            if _can_fold(copy, kept) and not _harms(snapshot, _folded(snapshot, copy, kept), copy):
                link, target = (_folder(snapshot, skill) for skill in (copy, kept))
                return f"The folders are equal. Replace {link} with a link to {target}."
    return RENAME_ONE


def needs_copy(layout: Layout, view: HostView, skill: Skill) -> bool:
    """Whether the agent would drop a link to the skill from its own root."""
    _, scan = view.scans[home_for(layout, view, skill)]
    return not scan.follows(skill.file.real)


def why_copied(agent: str) -> str:
    return f"{agent} would drop a link there, so it gets a copy, which does not follow your edits."


def link_is_harmless(snapshot: Snapshot, view: HostView, skill: Skill) -> bool:
    """Whether a link or copy in the agent's own root meets no namesake, in any agent."""
    layout, name = snapshot.layout, skill.location.folder_name
    root = next((root for root in layout.roots if root.path == home_for(layout, view, skill)), None)
    if root is None:
        return True
    path = str(layout.machine.path(root.path) / name / SKILL_FILE)
    others = (other for other in snapshot.called(name) if other.file.real != skill.file.real)
    if any(at.path == path for other in others for at in other.locations):
        return False
    if needs_copy(layout, view, skill):
        linked = assemble(skill.file._replace(real=path), [Location(root, path, path, name, name)])
    else:
        link = Location(root, path, skill.file.real, name, name, linked_folder=True, via_link=True)
        linked = assemble(skill.file, (*skill.locations, link))
    after = snapshot.changed({linked.file.real: linked}, snapshot.cut_short)
    judged = verdict(after, view, linked)
    clashes = judged and judged.state in (State.SHADOWED, State.CONTESTED)
    return not (clashes or _harms(snapshot, after, skill))


def _loaded_namesakes(snapshot: Snapshot, view: HostView, skill: Skill) -> Iterator[Skill]:
    return (other for other, theirs in _namesakes(snapshot, view, skill) if theirs.loaded)


def _has_untrusted_rival(snapshot: Snapshot, view: HostView, skill: Skill) -> bool:
    """Whether the agent will load another text under this name once the folder is trusted."""
    return any(
        theirs.awaits_trust and not other.same_folder(skill)
        for other, theirs in _namesakes(snapshot, view, skill)
    )


def _namesakes(snapshot: Snapshot, view: HostView, skill: Skill) -> Iterator[tuple[Skill, Verdict]]:
    """The other skills that an agent finds under the name that it would give to this one."""
    judged = verdict(snapshot, view, skill) or if_installed(view.host, skill)
    for other in snapshot.called(judged.reading.name):
        theirs = verdict(snapshot, view, other) if other.file.real != skill.file.real else None
        if theirs and theirs.reading.name == judged.reading.name:
            yield other, theirs


def _drops(snapshot: Snapshot, view: HostView, skill: Skill) -> bool:
    judged = verdict(snapshot, view, skill)
    return bool(judged and judged.state is State.DROPPED)


def _folding_order(pair: tuple[Skill, Skill]) -> tuple[bool, int]:
    """Best first: keep the copy that belongs to no one agent, or else the stronger one."""
    _, kept = pair
    return not kept.ownerless, kept.location.root.rank


def _can_fold(copy: Skill, kept: Skill) -> bool:
    """A link between a project and the home would not hold for teammates, or in other projects."""
    plain = all(skill.listed and not skill.location.via_link for skill in (copy, kept))
    return plain and copy.location.root.level is kept.location.root.level and not copy.group


def _folded(snapshot: Snapshot, copy: Skill, kept: Skill) -> Snapshot:
    links = (
        location._replace(real=kept.file.real, linked_folder=True, via_link=True)
        for location in copy.locations
    )
    merged = assemble(kept.file, (*kept.locations, *links))
    return snapshot.changed({copy.file.real: None, kept.file.real: merged}, snapshot.cut_short)


def _harms(before: Snapshot, after: Snapshot, changed: Skill) -> bool:
    """Whether some agent that counts is left with less of a namesake, or of an equal copy of it."""
    reals = {changed.file.real, *before.namesakes([changed])}
    old = [before.skills[real] for real in reals if real in before.skills]
    new = [after.skills[real] for real in reals if real in after.skills]
    return any(
        _benefit(after, view, (copy for copy in new if copy.same_folder(skill)))
        < _benefit(before, view, [skill])
        for skill in old
        for view in before.views(skill)
    )


def _benefit(snapshot: Snapshot, view: HostView, copies: Iterable[Skill]) -> tuple[bool, ...]:
    """The most that an agent has of one of these copies. More compares as greater."""
    verdicts = filter(None, (verdict(snapshot, view, copy) for copy in copies))
    benefits = (
        (judged.loaded, judged.state is State.ACTIVE, judged.model_visible) for judged in verdicts
    )
    return max(benefits, default=(False, False, False))


def _folder(snapshot: Snapshot, skill: Skill) -> str:
    layout = snapshot.layout
    return code(layout.show(str(layout.machine.path(skill.path).parent)), 200)
