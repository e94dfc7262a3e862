"""From the names in params to what they mean, or to an error that helps."""

from skillsight.operations.session import require_known
from skillsight_model.hosts import HOSTS
from skillsight_model.modes import Mode
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, listed, nearest
from skillsight_model.workspace.explain import (
    Explanation,
    explain_standing,
    explain_unlisted,
    explain_verdict,
)
from skillsight_model.workspace.plugin_skills import plugin_skills
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State
from skillsight_model.workspace.view import Standing, resolve, standing
from skillsight_protocol.errors import ErrorCode, SkillsightError


def require_host_for_model(host: str | None, model: str | None) -> None:
    """Refuse an unknown agent, and a model without an agent."""
    require_known(host, HOSTS, "an agent")
    if model and not host:
        message = "A model counts only for one agent's listing."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, "Name the agent too.")


def mode_of(snapshot: Snapshot, name: str | None) -> Mode:
    settings = snapshot.layout.settings
    require_known(name, settings.modes, "a mode")
    return settings.modes[name or settings.mode_id]


def skill_of(snapshot: Snapshot, name: str, mode: Mode | None = None) -> Skill:
    skill = resolve(snapshot, name, mode) or resolve(snapshot, name.lstrip("/$"), mode)
    if skill is None:
        raise unknown_skill(snapshot, name)
    return skill


def loadable(snapshot: Snapshot, name: str, mode: Mode) -> tuple[Skill, Standing]:
    """The skill that a name or key stands for, if it can be used in the mode."""
    bare = name.lstrip("/$")
    skill = resolve(snapshot, name, mode) or resolve(snapshot, bare, mode)
    if skill is None or not skill.listed:
        skill = _from_plugin(snapshot, bare, skill)
    own = standing(snapshot, skill, mode)
    if own.state in (State.DROPPED, State.DISABLED):
        raise _not_loadable(name, explain_standing(snapshot.layout, skill, own, mode))
    # A plugin's skill has its plugin's name before its own, so nothing shadows it.
    return skill, own if skill.listed else own._replace(state=State.ACTIVE, winner=None)


def _from_plugin(snapshot: Snapshot, name: str, keyed: Skill | None) -> Skill:
    """A skill that an agent loads from a plugin. The plugin's name may be left out."""
    candidates = plugin_skills(snapshot, name, keyed)
    if not candidates:
        raise (
            _not_loadable(name, explain_unlisted(keyed)) if keyed else unknown_skill(snapshot, name)
        )
    loaded = [(skill, judged) for skill, judged in candidates if judged.loaded]
    if not loaded:
        raise _not_loadable(name, explain_verdict(snapshot.layout, candidates[0][1]))
    names = sorted({judged.reading.name for _, judged in loaded})
    if len(names) > 1 and not keyed:
        cure = f"Name one: {listed(map(code, names), 'or')}."
        raise _not_loadable(name, Explanation("Several plugins have a skill of this name.", cure))
    return loaded[0][0]


def _not_loadable(name: str, explanation: Explanation) -> SkillsightError:
    message = f"{code(name)} cannot be loaded. {explanation.reason}"
    hint = explanation.cure or f"See {code(f'skillsight why {name}', 200)}."
    return SkillsightError(ErrorCode.UNAVAILABLE, message, hint)


def unknown_skill(snapshot: Snapshot, name: str) -> SkillsightError:
    names = {skill.name for skill in snapshot.skills.values()} - {name}
    near = nearest(name, names, edits=max(2, len(name) // 3))
    hint = f"Did you mean {code(near)}?" if near else "`skillsight list` shows the skills."
    return SkillsightError(ErrorCode.NOT_FOUND, f"No skill is called {code(name)}.", hint)
