"""Giving every agent in use the same skills, from one copy."""

from collections.abc import Iterable
from itertools import chain

from attrs import asdict, evolve

from skillsight.changes.plans import plan_change
from skillsight.changes.previews import labelled
from skillsight.operations.changing import propose
from skillsight.operations.effects import effect_lines, effects_to_wire
from skillsight.operations.lookup import unknown_skill
from skillsight.operations.session import Session, implements
from skillsight.unifying.planning import Unifying
from skillsight.unifying.report import caveats, drifted_skill, left_alone, open_lines
from skillsight.unifying.scope import Family, Scope
from skillsight.workspace.workspace import user_settings_file
from skillsight_model.settings import PROJECT_FILE
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, listed
from skillsight_model.workspace.comparison import differences
from skillsight_model.workspace.layout import Layout
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.unseen import is_home_workspace
from skillsight_protocol import unifying as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

_NO_AGENT = "No agent has a folder in the project or at home. Name yours in the `hosts` setting."


@implements(wire.UNIFY)
def unify(session: Session, params: wire.UnifyParams) -> wire.UnifyReport:
    # Folders are about to be replaced because they are equal, so no watcher's delay may count.
    snapshot = session.workspace.refresh(None)
    _require_settings(snapshot.layout)
    scope = Scope(snapshot.layout, params.scope == "user" or is_home_workspace(snapshot.layout))
    unifying = Unifying(snapshot, scope, _chosen(snapshot, scope, params.keep), params.copy)
    unifying.unify(_families(snapshot, scope, params.names))
    title = "Unify the skills at home" if scope.at_home else "Unify the project's skills"
    plan = plan_change(snapshot.layout, title, unifying.steps())
    after = unifying.rehearsal.applied_to(snapshot)
    effects = differences(snapshot, after) if unifying.placements else []
    drifted = [drifted_skill(snapshot, scope, drift) for drift in unifying.drifted]
    left = left_alone(unifying.left)
    hosts = [view.host for view in snapshot.views() if view.in_use]
    notes = (
        labelled("agents", listed(host.label for host in hosts) if hosts else _NO_AGENT),
        effect_lines(effects),
        *caveats(snapshot, scope, unifying, effects),
        *open_lines(drifted, left),
    )
    report = propose(session, plan, params, "Unify", "".join(notes))
    if drifted and not plan.steps:
        report = evolve(report, text=f"Only copies that differ are left.\n{''.join(notes)}")
    return wire.UnifyReport(
        **asdict(report, recurse=False),
        unified=not drifted and (report.done or not plan.steps),
        hosts=tuple(host.id for host in hosts),
        effects=effects_to_wire(effects),
        drifted=tuple(drifted),
        left=tuple(left),
    )


def _require_settings(layout: Layout) -> None:
    """Without them, a skill that is kept for one agent would go to all."""
    ours = (PROJECT_FILE, str(user_settings_file()))
    unread = (finding for finding in layout.unreadable if finding.path.endswith(ours))
    if lost := next(chain(layout.settings.rejections, unread), None):
        message = f"{code(layout.show(lost.path), 200)} may keep skills for some agents."
        raise SkillsightError(ErrorCode.INVALID_FILE, message, lost.message)


def _families(snapshot: Snapshot, scope: Scope, words: Iterable[str]) -> list[Family]:
    names = {skill.name for word in words for skill in _known_as(snapshot, scope, word)}
    families = scope.families(snapshot.skills.values())
    return [family for family in families if family.name in names or not names]


def _chosen(snapshot: Snapshot, scope: Scope, keys: Iterable[str]) -> list[Skill]:
    chosen: dict[tuple[str, int], Skill] = {}
    for key in keys:
        found = _known_as(snapshot, scope, key)
        for skill in found:
            family = skill.name, scope.locations(skill)[0].root.distance
            if chosen.setdefault(family, skill) is not skill:
                both = listed((code(copy.key, 200) for copy in (chosen[family], skill)), "or")
                message = f"Only one copy of {code(skill.name)} can be kept."
                raise SkillsightError(ErrorCode.INVALID_PARAMS, message, f"Give one key: {both}.")
    return list(chosen.values())


def _known_as(snapshot: Snapshot, scope: Scope, word: str) -> list[Skill]:
    """The scope's skills with this key, name or folder."""
    keyed = snapshot.by_key(word)
    skills = [keyed] if keyed else snapshot.called(word)
    if not skills:
        raise unknown_skill(snapshot, word)
    if in_scope := [skill for skill in skills if scope.locations(skill)]:
        return in_scope
    where = "at home" if scope.at_home else "in the project"
    message = f"{code(word)} is no folder in an agent's root {where}."
    hint = f"`--global` is for skills at home. See {code(f'skillsight why {word}', 200)}."
    raise SkillsightError(ErrorCode.NOT_FOUND, message, hint)
