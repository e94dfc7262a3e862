"""Verdicts and standings in words: the reason, and the cure."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from skillsight_model.faults import files
from skillsight_model.hosts import specification
from skillsight_model.hosts.host import Exposure, Host, Switch
from skillsight_model.machine import is_within
from skillsight_model.modes import Availability, Mode
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.roots import Level, Root, Spare
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, listed, sentence
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import (
    State,
    Verdict,
    if_installed,
    in_plugins,
    unread_fault,
    verdict,
)
from skillsight_model.workspace.view import Standing, strength, why_stronger

RENAME_ONE = "Rename one of them."
_NAMED_RIVALS = 3


class Explanation(NamedTuple):
    reason: str
    cure: str = ""

    def followed_by(self, more: "Explanation") -> "Explanation":
        return Explanation(
            f"{self.reason} {more.reason}".strip(), f"{self.cure} {more.cure}".strip()
        )


def copies(snapshot: Snapshot, name: str) -> list[Skill]:
    """Every skill with this key, or that anyone knows by this name, even if nobody loads it."""

    def names(skill: Skill) -> Iterable[str]:
        yield from (
            skill.name,
            *(word for at in skill.locations for word in (at.key, at.folder_name)),
        )
        if skill in rooted:
            verdicts = (verdict(snapshot, view, skill) for view in snapshot.all_views(skill))
            yield from (judged.reading.name for judged in verdicts if judged)

    rooted = set(snapshot.called(name))
    rooted.update(*(in_plugins(snapshot, view, name) for view in snapshot.all_views()))
    found = _without_spares([skill for skill in snapshot.skills.values() if name in names(skill)])
    if keyed := next((skill for skill in found if skill.key == name != skill.name), None):
        return copies(snapshot, keyed.name)
    if not found and (keyed := snapshot.by_key(name)):
        return copies(snapshot, keyed.key)
    return sorted(found, key=lambda skill: (not skill.listed, strength(skill), skill.path))


def _without_spares(skills: list[Skill]) -> list[Skill]:
    """Leave out the spare copies that would tell the user nothing."""
    spares = {skill: {location.root.spare for location in skill.locations} for skill in skills}
    kept = [skill for skill in skills if None in spares[skill]]
    kept = kept or [skill for skill in skills if Spare.ON_OFFER in spares[skill]]
    return kept + [
        skill
        for skill in skills
        if spares[skill] == {Spare.LEFT_OVER}
        and not any(skill.document.same_text(other.document) for other in kept)
    ]


def paths_of(layout: Layout, skills: Iterable[Skill]) -> str:
    shown = [code(layout.show(skill.path), 200) for skill in islice(skills, _NAMED_RIVALS + 1)]
    return listed([*shown[:_NAMED_RIVALS], "others"] if len(shown) > _NAMED_RIVALS else shown)


def explain_standing(
    layout: Layout, skill: Skill, found: Standing, mode: Mode | None = None
) -> Explanation:
    if found.winner:
        why = why_stronger(found.winner, skill)
        reason = f"Shadowed by {paths_of(layout, [found.winner])}, as {why}."
        if skill.same_folder(found.winner):
            return Explanation(f"{reason} The two are equal.")
        return Explanation(reason, RENAME_ONE)
    if found.state is not State.DROPPED:
        return _explain_availability(layout, skill, found, mode or layout.settings.mode)
    fault = unread_fault(skill.file) or _first_fault(skill)
    if fault is None:
        return Explanation("It has no usable description.", "Write one.")
    return Explanation(sentence(fault.what), sentence(fault.cure))


def _explain_availability(layout: Layout, skill: Skill, found: Standing, mode: Mode) -> Explanation:
    where = f"in the mode {code(mode.id)}"
    if found.override:
        where += f", by {code(layout.show(found.override.file), 200)}"
    if found.availability is Availability.DISABLED:
        return Explanation(
            f"Disabled {where}.",
            f"Run {code(f'skillsight mode {mode.id} --enable {skill.name}', 200)}.",
        )
    if found.availability is Availability.HIDDEN:
        return Explanation(
            f"Hidden {where}, like all built-ins for {skill.group}. It loads when named."
        )
    if found.availability is Availability.EXPLICIT:
        return Explanation(f"Explicit-only {where}. It loads when named.")
    if not found.model_visible:
        return Explanation(f"Enabled {where}, but the skill keeps itself from the model.")
    return Explanation(f"Enabled {where}. No stronger copy has this name.")


def _first_fault(skill: Skill) -> Fault | None:
    if skill.location.misnamed:
        return files.file_name(skill.location)
    if skill.document.garbled:
        return files.not_utf8(skill.document)
    breaches = list(specification.breaches(skill.file, skill.location))
    return next((breach for breach in breaches if "name" not in breach.code), None)


def explain_unlisted(skill: Skill) -> Explanation:
    """Why the workspace view leaves a skill out."""
    if skill.loose:
        return Explanation("It lies in no root.")
    if skill.location.nested:
        return Explanation("It lies inside another skill.")
    return Explanation("Its root is not one of the workspace's.")


def explain_verdict(layout: Layout, found: Verdict, loss: Explanation | None = None) -> Explanation:
    """`loss` is what the listing takes from the skill. `listing_words.explain_offer` knows that."""
    reading, host = found.reading, found.host
    if found.gate or found.state in (State.DROPPED, State.UNKNOWN):
        effect = Effect.UNKNOWN if found.state is State.UNKNOWN else Effect.DROPS
        faults = [fault for fault in reading.faults if fault.effect is effect]
        stops = [found.gate[:2]] if found.gate else []
        stops += [(sentence(fault.what), sentence(fault.cure)) for fault in faults]
        return Explanation(*(" ".join(sentences) for sentences in zip(*stops, strict=True)))
    setting = _setting(layout, found.switch) if found.switch else ""
    if found.state is State.DISABLED:
        if found.exposure is Exposure.OFF:
            return Explanation(f"It is turned off in {setting}.", "Remove that setting.")
        return Explanation(sentence(reading.off))
    if found.state is not State.ACTIVE:
        clash = explain_clash(layout, found, cites=False)
        return clash.followed_by(loss) if loss else clash

    reasons = [
        f"{sentence(fault.what)} {host.label} {fault.effect.phrase()}." for fault in reading.faults
    ]
    cures = [sentence(fault.cure) for fault in reading.faults]
    if found.withheld:
        reasons.append(found.withheld.reason)
        cures.append(found.withheld.cure)
    elif found.exposure is Exposure.HIDDEN:
        reasons.append(f"{setting} keeps it from the model.")
    elif found.stand_in:
        reasons.append(
            f"Although {reading.hidden}, the model is offered this name, with the description of "
            f"{paths_of(layout, [found.stand_in])}."
        )
        cures.append("Rename one of the two.")
    elif reading.hidden:
        reasons.append(f"The model does not see it, as {reading.hidden}.")
    elif found.exposure is Exposure.NAME_ONLY:
        reasons.append(f"{setting} shows the model its name only.")
        cures.append("Remove that setting.")
    elif loss:
        reasons.append(loss.reason)
        cures.append(loss.cure)
    if not reading.user_invocable:
        reasons.append("It is not in the menu.")
    reasons = reasons or ["Loaded and offered to the model."]
    if idle := found.idle_switch:
        reasons.append(
            f"The setting for it in {_setting(layout, idle)} has no effect: {idle.idle}."
        )
    return Explanation(" ".join(reasons), " ".join(filter(None, cures)))


def _setting(layout: Layout, switch: Switch) -> str:
    file = code(layout.show(switch.file), 200)
    return f"{code(switch.setting, 200)} in {file}" if switch.setting else file


def explain_clash(layout: Layout, found: Verdict, cites: bool = True) -> Explanation:
    """`cites` says what the claim rests on, which a verdict shows apart from its reason."""
    host = found.host
    agent = host.cited if cites else host.label
    other = paths_of(layout, found.rivals) if found.rivals else "its built-in skill of this name"
    if found.state is State.CONTESTED:
        reason = f"{agent} also finds {other}. It {host.clash.rule}."
    else:
        reason = f"{agent} loads {other} instead."
        reason += f" It {found.clash_rule or host.clash.rule}." if found.rivals else ""
    if not found.rivals:
        return Explanation(reason, "Rename this skill.")
    return Explanation(reason, RENAME_ONE)


def explain_unseen(layout: Layout, view: HostView, skill: Skill) -> Explanation:
    """Why an agent never comes across a skill."""
    host, root = view.host, skill.location.root
    if skill.group:
        return Explanation(
            "It is built into Skillsight.", "Give the agent `skillsight mcp` as an MCP server."
        )
    if variable := dict(view.setup.unread).get(root.path):
        where = code(layout.show(root.path), 200)
        return Explanation(
            f"`{variable}` is set, so it does not read {where}.", "Unset that variable."
        )
    if root.plugin_folder and root.owner != host.id and not layout.in_project(skill.path):
        # A link into another agent's cache would break with the plugin's next update.
        return Explanation("It belongs to another agent's plugin.")
    if not skill.loose and (start := _start_that_reaches(layout, host, root)):
        return _explain_other_start(layout, view, skill, start)
    reason = (
        "It lies in no root."
        if skill.loose
        else f"It does not read {code(layout.show(root.path), 200)}."
    )
    cure = f"Link the skill's folder into {code(layout.show(home_for(layout, view, skill)), 200)}."
    return Explanation(reason, cure + _remaining_fault(host, skill))


def _start_that_reaches(layout: Layout, host: Host, root: Root) -> str | None:
    for start in (root.start, *layout.views):
        if any(view.host is host and root.path in view.scans for view in layout.views[start]):
            return start
    return None


def _explain_other_start(layout: Layout, view: HostView, skill: Skill, start: str) -> Explanation:
    host, there = view.host, code(layout.show(start), 200)
    if start == str(layout.main_checkout):
        reason = "It lies in the main checkout, and not in this worktree."
        return Explanation(reason, "Commit it there, and merge that here.")
    if is_within(layout.projects[0], start) and start != layout.projects[0]:
        top = "this repository's top" if layout.in_repository else "the start folder"
        reason = f"It lies above {top}, and {host.label} looks no higher."
        return Explanation(reason, f"Start it in {there}.")
    reason = f"It does not look in {there} at start. {host.below_start}"
    return Explanation(reason.strip(), f"Start it in {there}.")


def home_for(layout: Layout, view: HostView, skill: Skill) -> str:
    """The agent's own root that suits a skill: in the project for a project's, else at home."""
    level = Level.PROJECT if layout.in_project(skill.path) else Level.HOME
    own = [root for root in layout.roots if root.owner == view.host.id and root.path in view.scans]
    # Where the home is the workspace, no root is the project's.
    fitting = (
        root.path
        for wanted in (level, Level.HOME)
        for root in own
        if root.listed and root.level is wanted
    )
    return next(fitting, view.setup.scans[0].root)


def _remaining_fault(host: Host, skill: Skill) -> str:
    """What would still keep the agent from loading a skill that it could reach."""
    drops = [
        fault for fault in if_installed(host, skill).reading.faults if fault.effect is Effect.DROPS
    ]
    return f" It would still drop the skill, as {drops[0].what}." if drops else ""
