"""One cell of the table: what an agent has under a skill's name, and whether that is well."""

from enum import StrEnum
from typing import NamedTuple

from skillsight_model.hosts.host import Exposure
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.roots import RootKind
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, sentence
from skillsight_model.workspace import cures, explain, listing_words
from skillsight_model.workspace.explain import Explanation
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.listings import Sees, Shown, host_listing, model_sees
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.unseen import turned_off
from skillsight_model.workspace.verdicts import State, Verdict, if_installed, verdict


class Health(StrEnum):
    """The worst first."""

    ERROR = "error"
    WARNING = "warning"
    FINE = "fine"
    OFF = "off"

    @property
    def needs_attention(self) -> bool:
        return self in (Health.ERROR, Health.WARNING)


class Outcome(NamedTuple):
    health: Health
    label: str
    phrase: str = "{label} in {agents}"


DROPPED = Outcome(Health.ERROR, "dropped", "dropped by {agents}")
DAMAGED = Outcome(Health.ERROR, "damaged")
MISREAD = Outcome(Health.WARNING, "misread", "misread by {agents}")
UNKNOWN = Outcome(Health.WARNING, "unknown")
SHADOWED = Outcome(Health.WARNING, "shadowed")
CONTESTED = Outcome(Health.WARNING, "contested")
MISSING = Outcome(Health.WARNING, "missing")
UNTRUSTED = Outcome(Health.WARNING, "untrusted", "not trusted by {agents}")
STILL_ON = Outcome(Health.WARNING, "still on")
TOO_LONG = Outcome(Health.WARNING, "cut", "too long for {agents}")
STARVED = {
    Sees.CUT: Outcome(Health.WARNING, "cut"),
    Sees.NAME: Outcome(Health.WARNING, "name only"),
    Sees.NOTHING: Outcome(Health.WARNING, "left out", "left out by {agents}"),
}
LOADED = Outcome(Health.FINE, "loaded", "loaded by {agents}")
ALWAYS_CUT = Outcome(Health.FINE, "cut")
NAME_ONLY = Outcome(Health.FINE, "name only")
HIDDEN = Outcome(Health.FINE, "hidden", "hidden from the model in {agents}")
OFF = Outcome(Health.OFF, "off")
AS_GOOD_AS_OFF = Outcome(Health.OFF, "hidden", "hidden from the model in {agents}")
"""In an agent whose switches can do no more."""
NOT_FOR_IT = Outcome(Health.OFF, "-", "not for {agents}")

MOST_TELLING_FIRST = (
    *(DROPPED, DAMAGED, UNTRUSTED, SHADOWED, CONTESTED, UNKNOWN, MISREAD, STILL_ON, MISSING),
    *(*reversed(STARVED.values()), TOO_LONG, HIDDEN, NAME_ONLY, ALWAYS_CUT, LOADED),
    *(OFF, AS_GOOD_AS_OFF, NOT_FOR_IT),
)
_ORDINARY_CHARACTERS = 1024
"""The longest description that the specification allows."""


class Cell(NamedTuple):
    skill: Skill
    """The copy that fares best."""
    verdict: Verdict | None
    """None if the agent comes across no copy."""
    sees: Sees | None
    outcome: Outcome
    explanation: Explanation
    characters: int | None = None
    """The room that it wants in the agent's listing."""
    obstacles: tuple[Fault, ...] = ()
    """For a missing skill, the faults for which the agent would not load it from its own root."""


def cell_of(snapshot: Snapshot, view: HostView, skill: Skill, judged: Verdict) -> Cell:
    whole = host_listing(snapshot, view) if judged.model_visible else None
    sees = model_sees(whole, judged)
    explanation = listing_words.explain_offer(snapshot.layout, view, whole, judged)
    if judged.state is State.DROPPED:
        explanation = cures.with_safe_repair(snapshot, skill, explanation)
    shown = whole.of(judged) if whole else None
    outcome = _outcome(skill, judged) or _outcome_in_listing(judged, shown)
    if outcome is CONTESTED and judged.rivals and all(map(skill.same_folder, judged.rivals)):
        explanation = explanation._replace(cure="The folders are equal, so one is enough.")
    characters = whole.listing.size_of(shown.entry, shown.allowed) if whole and shown else None
    return Cell(skill, judged, sees, outcome, explanation, characters)


def _outcome(skill: Skill, judged: Verdict) -> Outcome | None:
    """None if nothing stands in its way before the listing."""
    match judged.state:
        case State.DROPPED:
            return DROPPED
        case State.UNKNOWN:
            return UNKNOWN
        case State.DISABLED:
            return OFF if is_off(judged) else UNTRUSTED
        case State.SHADOWED:
            return SHADOWED
        case State.CONTESTED if not _is_harmless_contest(skill, judged):
            return CONTESTED
    if effects := [fault.effect for fault in judged.reading.faults if is_harmful(fault)]:
        return DAMAGED if any(effect.severe for effect in effects) else MISREAD
    if not judged.model_visible:
        is_all_it_can = Exposure.OFF not in judged.host.switches_to
        return AS_GOOD_AS_OFF if judged.exposure is Exposure.HIDDEN and is_all_it_can else HIDDEN
    return STILL_ON if judged.idle_switch else None


def is_off(judged: Verdict) -> bool:
    """A skill that waits for trust was turned off by nobody."""
    return judged.state is State.DISABLED and not judged.awaits_trust


def is_harmful(fault: Fault) -> bool:
    """A skill that goes by its folder's name works all the same."""
    return fault.effect is not Effect.RENAMES


def _is_harmless_contest(skill: Skill, judged: Verdict) -> bool:
    """Whether the agent takes one of several equal copies."""
    are_equal = bool(judged.rivals) and all(map(skill.same_folder, judged.rivals))
    return are_equal and not judged.host.clash.hurts_equal_copies


def _outcome_in_listing(judged: Verdict, shown: Shown | None) -> Outcome:
    """What an agent does to ordinary descriptions, such as cutting them, is no fault of a skill."""
    if shown and shown.is_starved:
        return STARVED[shown.sees]
    if shown and shown.sees is Sees.CUT:
        return TOO_LONG if len(shown.entry.description) > _ORDINARY_CHARACTERS else ALWAYS_CUT
    return NAME_ONLY if judged.exposure is Exposure.NAME_ONLY else LOADED


def cell_of_unseen(snapshot: Snapshot, view: HostView, skill: Skill) -> Cell:
    if reason := _why_not_meant_for(snapshot, view, skill):
        return Cell(skill, None, Sees.NOTHING, NOT_FOR_IT, Explanation(reason))
    root = skill.location.root
    reason = snapshot.once(
        (cell_of_unseen, view.host.id, view.start, root.path),
        lambda: explain.explain_unseen(snapshot.layout, view, skill).reason,
    )
    faults = if_installed(view.host, skill).reading.faults
    obstacles = tuple(fault for fault in faults if fault.effect in (Effect.DROPS, Effect.UNKNOWN))
    if not obstacles:
        return Cell(skill, None, Sees.NOTHING, MISSING, Explanation(reason))
    reason += f" A link would not be enough, as {obstacles[0].what}."
    explanation = Explanation(reason, sentence(obstacles[0].cure))
    return Cell(skill, None, Sees.NOTHING, MISSING, explanation, obstacles=obstacles)


def _why_not_meant_for(snapshot: Snapshot, view: HostView, skill: Skill) -> str:
    root = skill.location.root
    if root.kind is RootKind.COMMANDS:
        return "It is another agent's command."
    if not skill.listed:
        if skill.location.nested:
            return "It lies inside another skill."
        return "It belongs to another agent" + ("'s plugin." if root.plugin_folder else ".")
    if not (root.row or root.owner):
        return "It lies in a root of Skillsight's own settings."
    if is_kept_from(snapshot.layout, skill, view.host.id):
        return "The setting `only_for` keeps it for other agents."
    if off := turned_off(snapshot, skill):
        return f"It is turned off in {off.host.label}."
    for other in snapshot.called(skill.name) if snapshot.has_other(skill.name, skill) else ():
        if (own := verdict(snapshot, view, other)) and own.loaded and other.same_folder(skill):
            return f"It has an equal copy, as {code(own.reading.name)}."
    return ""


def is_kept_from(layout: Layout, skill: Skill, host_id: str) -> bool:
    names = (skill.name, skill.location.folder_name) if layout.settings.only_for else ()
    return not all(layout.settings.is_meant_for(name, host_id) for name in names)
