"""How to make room in a listing that is over its budget."""

from collections import Counter
from collections.abc import Iterator, Sequence

from skillsight_model.hosts.host import Exposure
from skillsight_model.hosts.listing import Budget
from skillsight_model.status.remedy import Action, Remedy
from skillsight_model.status.uses import Records, unused
from skillsight_model.wording import counted, sentence
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.listing_words import shortage
from skillsight_model.workspace.listings import HostListing, host_listing
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import Verdict, verdicts


def room_remedies(snapshot: Snapshot, view: HostView, records: Records) -> Iterator[Remedy]:
    """First hide what was never used, which costs nothing. Then enlarge the budget for the rest."""
    whole = host_listing(snapshot, view)
    if not (whole and any(line.is_starved and line.entry.location for line in whole.lines)):
        return
    if not (whole.budget and whole.is_over_budget):
        yield _by_hand(view, f"Turn some skills off with {_disabling(view)}: {shortage(whole)}.")
        return
    can_hide = Exposure.HIDDEN in view.host.switches_to
    idle = [judged for _, judged in unused(snapshot, view, records)] if can_hide else []
    own = [judged for judged in idle if not _plugin(judged) and judged.reading.user_invocable]
    wanted = whole.wanted - _size(whole, own)
    of_plugins = _of_idle_plugins(snapshot, view, idle) if wanted > whole.budget.characters else []
    wanted -= _size(whole, of_plugins)
    if own or of_plugins:
        yield _hiding(view, own, of_plugins, wanted, whole.budget)
    if wanted > whole.budget.characters:
        yield _enlarging(view, wanted, whole.budget)


def _plugin(judged: Verdict) -> str:
    return judged.plugin or judged.bundle


def _size(whole: HostListing, skills: Sequence[Verdict]) -> int:
    lines = filter(None, map(whole.of, skills))
    return sum(whole.listing.size_of(line.entry, line.allowed) for line in lines)


def _of_idle_plugins(snapshot: Snapshot, view: HostView, idle: Sequence[Verdict]) -> list[Verdict]:
    """The skills of the plugins that bring no other. A plugin can only be turned off whole."""
    others = Counter(_plugin(judged) for _, judged in verdicts(snapshot, view) if judged.loaded)
    others.subtract(_plugin(judged) for judged in idle if judged.reading.user_invocable)
    return [judged for judged in idle if _plugin(judged) and not others[_plugin(judged)]]


def _hiding(
    view: HostView, own: list[Verdict], of_plugins: list[Verdict], wanted: int, budget: Budget
) -> Remedy:
    sentences = []
    if own:
        skills = counted(len(own), "skill")
        sentences.append(
            f"This hides {skills} with no recorded use from the model. You can still call them."
        )
    if plugins := set(map(_plugin, of_plugins)):
        idle = f"{counted(len(plugins), 'plugin')} of which no skill was used"
        sentences.append(f"It turns off {idle}, with any hooks and servers.")
    sentences.append(
        f"{view.host.label} then needs {wanted:,} of its {budget.characters:,} characters."
    )
    reason = " ".join(sentences)
    title = f"Hide unused skills in {view.host.label}"
    return Remedy(title, reason, Action.HIDE_UNUSED, host=view.host.id, whole_plugins=bool(plugins))


def _enlarging(view: HostView, wanted: int, budget: Budget) -> Remedy:
    if budget.enlarge and (enlarge := budget.enlarge(wanted)):
        return _by_hand(view, sentence(enlarge))
    excess = f"{wanted - budget.characters:,} characters"
    return _by_hand(view, f"Free {excess} with {_disabling(view)}, or shorten descriptions.")


def _disabling(view: HostView) -> str:
    return f"`skillsight disable NAME... --host {view.host.id}`"


def _by_hand(view: HostView, how: str) -> Remedy:
    return Remedy(f"Make room in {view.host.label}", how)
