"""What a change does to each agent, for those who work in a repository or install from it."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.host import Host
from skillsight_model.machine import relative
from skillsight_model.wording import code, counted, first_few, sentence
from skillsight_model.workspace.comparison import (
    Difference,
    Outcome,
    Shift,
    outcomes,
    shift_between,
)
from skillsight_model.workspace.explain import explain_verdict
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.listings import Sees, host_listing
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State

HERE = "."
_NAMED_SKILLS = 8


class Audience(NamedTuple):
    """One agent, and where it gets its skills from."""

    host_id: str
    folder: str = HERE
    """Where it is started, from the workspace folder."""
    is_published: bool = False
    """Whether it installs them from the repository instead."""


class Growth(NamedTuple):
    """The characters that a listing needs."""

    before: int
    after: int
    budget: int | None


class Impact(NamedTuple):
    audience: Audience
    host: Host
    differences: list[Difference]
    growth: Growth | None


class _Side(NamedTuple):
    host: Host
    outcomes: dict[str, Outcome]
    view: HostView | None
    """None for what is published."""


def impacts(before: Snapshot, after: Snapshot, only: str | None = None) -> Iterator[Impact]:
    """For each audience that notices anything. Without `only`, for the agents that count."""
    old, new = dict(_sides(before, only)), dict(_sides(after, only))
    for audience in sorted(new | old, key=lambda key: (key.is_published, key.folder)):
        sides = [side for side in (old.get(audience), new.get(audience)) if side]
        host, views = sides[0].host, [side.view for side in sides if side.view]
        was, now = (side[audience].outcomes if audience in side else {} for side in (old, new))
        found = [
            Difference(host, name, shift, was.get(name), now.get(name))
            for name in sorted(was.keys() | now.keys())
            if (shift := shift_between(was.get(name), now.get(name)))
        ]
        is_used = bool(only) or not views or any(view.in_use for view in views)
        if not is_used:
            found = [difference for difference in found if _counts(views, difference)]
        has_listing = len(views) == 2 and audience.folder == HERE and (is_used or found)
        growth = _growth(before, after, *views) if has_listing else None
        if found or growth:
            yield Impact(audience, host, found, growth)


def _sides(snapshot: Snapshot, only: str | None) -> Iterator[tuple[Audience, _Side]]:
    layout = snapshot.layout
    for start, views in layout.views.items():
        folder = relative(PurePath(start), layout.folders[0])
        for view in (view for view in views if only in (None, view.host.id)):
            own = {
                name: outcome
                for name, outcome in outcomes(snapshot, view).items()
                if folder == HERE or outcome.verdict.location.root.start == start
            }
            yield Audience(view.host.id, folder), _Side(view.host, own, view)


def _counts(views: list[HostView], difference: Difference) -> bool:
    skills = [outcome.skill for outcome in (difference.before, difference.after) if outcome]
    return any(view.counts_for(skill) for view in views for skill in skills)


def _growth(before: Snapshot, after: Snapshot, old: HostView, new: HostView) -> Growth | None:
    was, now = host_listing(before, old), host_listing(after, new)
    if not (was and now) or was.wanted == now.wanted:
        return None
    return Growth(was.wanted, now.wanted, now.budget.characters if now.budget else None)


def title_of(impact: Impact) -> str:
    audience, agent = impact.audience, impact.host.cited
    if audience.is_published:
        return f"{agent}, installing from this repository"
    return agent if audience.folder == HERE else f"{agent}, started in {code(audience.folder, 200)}"


def reason_for(after: Snapshot, difference: Difference) -> str:
    """Why the agent does not simply load and show the skill now."""
    if not (now := difference.after):
        return ""
    is_plain = now.verdict.state is State.ACTIVE and now.verdict.model_visible
    return "" if is_plain else explain_verdict(after.layout, now.verdict).reason


def in_words(after: Snapshot, impact: Impact) -> Iterator[str]:
    """Sentences whose subject is the title. Harm comes first, and names of one fate share one."""
    names: dict[tuple[str, str], list[str]] = {}
    for difference in sorted(impact.differences, key=lambda found: list(Shift).index(found.shift)):
        fate = _predicate(difference), reason_for(after, difference)
        names.setdefault(fate, []).append(code(difference.name))
    for (predicate, reason), alike in names.items():
        few = first_few(alike, _NAMED_SKILLS)
        skills = few if len(alike) <= _NAMED_SKILLS else f"{counted(len(alike), 'skill')} ({few})"
        yield f"{sentence(predicate.format(skills))} {reason}".rstrip()
    if growth := impact.growth:
        step = growth.after - growth.before
        verb = "grows" if step > 0 else "shrinks"
        budget = f" of a budget of {growth.budget:,}" if growth.budget else ""
        by = counted(abs(step), "character")
        yield f"Its listing {verb} by {by}, to {growth.after:,}{budget}."


_LESS_SEEN: dict[Sees | None, str] = {
    Sees.CUT: "cuts the description of {} short",
    Sees.NAME: "loses the description of {}, and shows its model only the name",
    Sees.NOTHING: "no longer shows its model {}",
}


def _predicate(difference: Difference) -> str:
    shift, old, new = difference.shift, difference.before, difference.after
    if shift is Shift.LOST:
        return "loses {}"
    if shift is Shift.STILL_UNLOADED:
        return "does not load {}" if new else "no longer meets {}, which it did not load"
    sees = new.sees if new else None
    if shift is Shift.GAINED:
        in_part = {Sees.CUT: ", with the description cut short", Sees.NAME: ", by name only"}
        return "gains {}" + (in_part.get(sees, "") if sees else "")
    if shift is Shift.SEEN_LESS and sees in _LESS_SEEN:
        return _LESS_SEEN[sees]
    descriptions = {side.verdict.reading.description for side in (old, new) if side}
    if shift is Shift.REWORDED and len(descriptions) > 1:
        return "has another description for {}"
    return str(shift.value)
