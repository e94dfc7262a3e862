"""What differs for each agent between two snapshots: before and after a change, or two commits."""

from collections.abc import Collection, Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from skillsight_model.hosts.host import Host
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, counted, first_few
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.listings import HostListing, Sees, host_listing, model_sees
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, Verdict, verdicts

_NAMED_SKILLS = 5
_MOST_SEEN_FIRST = (Sees.FULL, None, Sees.CUT, Sees.NAME, Sees.NOTHING)
_BEST_FIRST = (
    State.ACTIVE,
    State.CONTESTED,
    State.UNKNOWN,
    State.DISABLED,
    State.SHADOWED,
    State.DROPPED,
)


class Outcome(NamedTuple):
    """What an agent has under one name: the copy that gets furthest."""

    skill: Skill
    verdict: Verdict
    sees: Sees | None
    """None if the model is offered the skill, but it is not known in what form."""


class Shift(Enum):
    """What happens to a name in an agent. Each value follows the agent's name."""

    LOST = "no longer loads {}"
    CONTESTED = "has no defined winner for {}"
    SEEN_LESS = "shows its model less of {}"
    GAINED = "loads {}"
    SETTLED = "has a defined winner for {}"
    SEEN_MORE = "shows its model more of {}"
    REWORDED = "follows other instructions for {}"
    STILL_UNLOADED = "leaves {} unloaded"
    """It loads the skill neither before nor after, but the state differs."""

    @property
    def is_harm(self) -> bool:
        return self in (Shift.LOST, Shift.CONTESTED, Shift.SEEN_LESS)


class Difference(NamedTuple):
    host: Host
    name: str
    """As the agent knows it."""
    shift: Shift
    before: Outcome | None
    after: Outcome | None
    """None where nothing of this name lies under the agent's roots."""


def differences(
    before: Snapshot, after: Snapshot, host_ids: Collection[str] | None = None
) -> list[Difference]:
    """By agent, then by name. Without `host_ids`, the agents are those in use in either snapshot.

    Skills are matched by name, so the snapshots may be of two folders. An agent that one of them
    has not laid out has no skills there.
    """
    views = [{view.host.id: view for view in side.all_views()} for side in (before, after)]
    if host_ids is None:
        host_ids = {view.host.id for side in views for view in side.values() if view.in_use}
    found = []
    for host_id, view in (views[0] | views[1]).items():
        if host_id in host_ids:
            old, new = (
                outcomes(snapshot, side[host_id]) if host_id in side else {}
                for snapshot, side in zip((before, after), views, strict=True)
            )
            found += [
                Difference(view.host, name, shift, old.get(name), new.get(name))
                for name in sorted(old.keys() | new.keys())
                if (shift := shift_between(old.get(name), new.get(name)))
            ]
    return found


def outcomes(snapshot: Snapshot, view: HostView) -> dict[str, Outcome]:
    """By the name that the agent gives to each skill under its roots."""
    return strongest_outcomes(verdicts(snapshot, view), host_listing(snapshot, view))


def strongest_outcomes(
    copies: Iterable[tuple[Skill, Verdict]], listing: HostListing | None
) -> dict[str, Outcome]:
    weakest_first = sorted(copies, key=_strength, reverse=True)
    return {
        judged.reading.name: Outcome(skill, judged, model_sees(listing, judged))
        for skill, judged in weakest_first
    }


def _strength(pair: tuple[Skill, Verdict]) -> tuple[int, int, str]:
    _, judged = pair
    return _BEST_FIRST.index(judged.state), judged.rank, judged.location.folder


def shift_between(old: Outcome | None, new: Outcome | None) -> Shift | None:
    """The one thing that matters most, if anything differs."""
    if not (old and old.verdict.loaded):
        if new and new.verdict.loaded:
            return Shift.GAINED
        is_same = (old and old.verdict.state) is (new and new.verdict.state)
        return None if is_same else Shift.STILL_UNLOADED
    if not (new and new.verdict.loaded):
        return Shift.LOST
    if old.verdict.state is not new.verdict.state:
        return Shift.SETTLED if new.verdict.state is State.ACTIVE else Shift.CONTESTED
    if old.sees is not new.sees:
        is_less = _MOST_SEEN_FIRST.index(new.sees) > _MOST_SEEN_FIRST.index(old.sees)
        return Shift.SEEN_LESS if is_less else Shift.SEEN_MORE
    return None if old.skill.document.same_text(new.skill.document) else Shift.REWORDED


def effects_in_words(found: Iterable[Difference]) -> Iterator[tuple[Shift, str]]:
    """A sentence for each agent and kind of shift. What stays unloaded is not worth one."""
    names: dict[str, dict[Shift, list[str]]] = {}
    for difference in found:
        by_shift = names.setdefault(difference.host.cited, {})
        by_shift.setdefault(difference.shift, []).append(code(difference.name))
    for agent, by_shift in names.items():
        for shift in Shift:
            if shift in by_shift and shift is not Shift.STILL_UNLOADED:
                yield shift, f"{agent} {shift.value.format(_skills(by_shift[shift]))}."


def _skills(names: list[str]) -> str:
    few = first_few(names, _NAMED_SKILLS)
    return few if len(names) <= _NAMED_SKILLS else f"{counted(len(names), 'skill')}: {few}"
