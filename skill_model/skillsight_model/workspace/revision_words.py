"""What a change does to an agent, in sentences."""

from collections.abc import Iterator

from skillsight_model.wording import code, counted, first_few, sentence
from skillsight_model.workspace.comparison import Difference, Shift
from skillsight_model.workspace.explain import explain_verdict
from skillsight_model.workspace.listings import Sees
from skillsight_model.workspace.revision_diff import HERE, Impact
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State

_NAMED_SKILLS = 8


def title_of(impact: Impact) -> str:
    audience, agent = impact.audience, impact.host.cited
    if audience.is_published:
        return f"{agent}, with all that this repository publishes"
    return agent if audience.folder == HERE else f"{agent}, started in {code(audience.folder, 200)}"


def reason_for(after: Snapshot, difference: Difference) -> str:
    """Why the agent does not simply load and show the skill now, if that is news."""
    if not (now := difference.after) or difference.shift is Shift.REWORDED:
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
