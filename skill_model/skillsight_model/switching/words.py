"""Why a skill stays as it is in an agent, and what would work."""

from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.hosts.host import Exposure
from skillsight_model.hosts.levers import Extra, Lever, Reach
from skillsight_model.switching.planning import Miss, Switching
from skillsight_model.wording import code, listed
from skillsight_model.workspace.explain import Explanation, explain_verdict
from skillsight_model.workspace.verdicts import Verdict

_FLAGS = {Reach.LOCAL: "`--local`", Reach.PROJECT: "`--shared`", Reach.USER: "`--global`"}
_OFFERS = {
    (Extra.WHOLE_PLUGIN, False): "`--plugin` turns off the whole plugin.",
    (Extra.WHOLE_PLUGIN, True): "`--plugin` turns on the whole plugin.",
    (Extra.EDIT_SKILL, False): "`--edit-skill` hides it from the model, in the skill's own files.",
    (Extra.EDIT_SKILL, True): "`--edit-skill` takes that out of the skill's own files.",
}


class Advice(NamedTuple):
    reason: str
    cure: str
    extras: tuple[Extra, ...] = ()
    """What the cure offers to do."""


def advise(switching: Switching, miss: Miss) -> Advice:
    if miss.tried and miss.outcome:
        return Advice(*_why_in_vain(switching, miss.tried, miss.outcome, miss.refusal))
    exposure, judged = switching.wish.exposure, miss.target.judged_in(switching.after)
    is_on = exposure is Exposure.ON
    extras = tuple(dict.fromkeys(_extras(switching, miss, judged)))
    offers = " ".join(_OFFERS[extra, is_on] for extra in extras)
    if is_on:
        reason, cure = explain_verdict(switching.after.layout, judged)
        return Advice(reason, offers or cure, extras)
    plain = [lever for lever in miss.levers if not lever.extra]
    fitting = (at.file.reach for at in plain if {exposure, Exposure.HIDDEN} & set(at.positions))
    if reaches := list(dict.fromkeys(fitting)):
        flags = [_FLAGS[reach] for reach in reaches if reach in _FLAGS]
        cure = f"Pass {listed(flags, 'or')}." if flags else "Leave out that option."
        return Advice("It has no settings of that reach for this skill.", cure)
    if exposure is Exposure.HIDDEN:
        cure = offers or ("`skillsight disable` turns it off." if plain else "")
        return Advice("Its settings cannot hide this skill and leave it callable.", cure, extras)
    if judged.location.root.plugin_folder:
        cure = offers or f"Turn off the whole plugin in {judged.host.label}."
        return Advice("It has no switch for one skill of a plugin.", cure, extras)
    root = code(switching.before.layout.show(judged.location.root.path), 200)
    cure = f"{offers} To be rid of it, move it out of {root}.".strip()
    return Advice("It has no switch for this skill.", cure, extras)


def _extras(switching: Switching, miss: Miss, judged: Verdict) -> Iterator[Extra]:
    exposure = switching.wish.exposure
    may_go_off = switching.wish.can_spare_plugin(miss.target)
    helps = {
        Extra.WHOLE_PLUGIN: bool(judged.gate) if exposure is Exposure.ON else may_go_off,
        Extra.EDIT_SKILL: bool(judged.reading.hidden) == (exposure is Exposure.ON),
    }
    for lever in miss.levers:
        if lever.extra and lever.extra not in switching.wish.extras and helps[lever.extra]:
            yield lever.extra


def _why_in_vain(switching: Switching, lever: Lever, outcome: Verdict, refusal: str) -> Explanation:
    layout, path = switching.before.layout, str(lever.file.path)
    file = code(layout.show(path), 200)
    if refusal:
        return Explanation(f"{file} cannot be edited, as {refusal}.", "Correct it, and try again.")
    if (idle := outcome.idle_switch) and idle.file == path:
        return Explanation(f"A switch in {file} would have no effect: {idle.idle}.")
    if (stronger := outcome.switch) and stronger.file != path:
        other = code(layout.show(stronger.file), 200)
        return Explanation(f"{other} overrules a switch in {file}.", "Change it there.")
    if switching.wish.exposure is Exposure.ON:
        return explain_verdict(layout, outcome)
    cure = "Leave out the option that names the settings." if switching.wish.reach else ""
    return Explanation(f"A switch in {file} would have no effect here.", cure)
