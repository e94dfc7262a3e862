"""A listing in words: why a part of a skill is missing from it, the cure, and what is assumed."""

from collections import Counter
from collections.abc import Iterator

from skillsight_model.hosts.listing import Entry
from skillsight_model.wording import code, counted, listed, sentence
from skillsight_model.workspace.explain import Explanation, explain_verdict
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.listings import HostListing, Sees, Shown
from skillsight_model.workspace.verdicts import Verdict

_NAMED_FILLERS = 3


def explain_offer(
    layout: Layout, view: HostView, whole: HostListing | None, judged: Verdict
) -> Explanation:
    """A verdict in words, with what the listing leaves of the skill and what its name hides."""
    loss = _explain_loss(layout, whole, shown) if whole and (shown := whole.of(judged)) else None
    return explain_verdict(layout, judged, loss).followed_by(_explain_command(view, judged))


def _explain_command(view: HostView, judged: Verdict) -> Explanation:
    commands, name = view.setup.commands, judged.reading.name
    if not judged.loaded:
        return Explanation("")
    if name in commands.replaced:
        return Explanation(f"It hides the built-in command `/{name}`.", "Rename the skill.")
    if name in commands.aliases:
        return Explanation(f"It takes over `/{name}`, a second name of a built-in command.")
    if name in commands.kept:
        reason = f"`/{name}` runs the built-in command, not this skill."
        return Explanation(reason, "To call it by name, rename it.")
    return Explanation("")


def _explain_loss(layout: Layout, whole: HostListing, shown: Shown) -> Explanation | None:
    """None if the listing leaves the skill all that its settings allow."""
    listing, agent = whole.listing, whole.view.host.label
    if shown.is_starved:
        reason = f"{_loss(shown)}: {shortage(whole)}.{assuming(layout, whole)}"
        return Explanation(reason, relief(layout, whole))
    if not listing.descriptions:
        cure = sentence(listing.how_to_describe) if listing.how_to_describe else ""
        return Explanation(f"{_loss(shown)}, as {agent} lists no descriptions.", cure)
    if shown.sees is Sees.CUT:
        limit = f"{listing.entry_characters:,}"
        return Explanation(f"{_loss(shown)}, as {agent} cuts each at {limit}.", "Shorten it.")
    return None


def _loss(shown: Shown) -> str:
    if shown.description is None:
        return "The model is not told of it"
    if not shown.description:
        return "The model sees only its name"
    part = f"{len(shown.description):,} of the {len(shown.entry.description):,} characters"
    return f"The model sees only {part} of its description"


def shortage(whole: HostListing) -> str:
    """Why skills starve, as a clause."""
    if whole.budget and whole.is_over_budget:
        return (
            f"the listing needs {whole.wanted:,} characters and has room for "
            f"{whole.budget.characters:,}, so {whole.listing.sharing}"
        )
    return f"the listing ends after {whole.listing.most_skills:,} skills"


def assuming(layout: Layout, whole: HostListing) -> str:
    """What a shortage rests on, as sentences to append, each with a space before it."""
    assumption = whole.budget.assumption if whole.budget else ""
    return (f" That assumes {assumption}." if assumption else "") + _unread_usage(layout, whole)


def _unread_usage(layout: Layout, whole: HostListing) -> str:
    if not (path := whole.usage.unreadable):
        return ""
    return f" {code(layout.show(path), 200)} could not be read, so no skill counts as used."


def relief(layout: Layout, whole: HostListing) -> str:
    """How to make every skill fit."""
    if relief not in whole.memo:
        whole.memo[relief] = _relief(layout, whole)
    return whole.memo[relief]


def _relief(layout: Layout, whole: HostListing) -> str:
    if not (whole.budget and whole.is_over_budget):
        return "Turn some skills off."
    takers = [
        f"{origin_of(layout, entry)} ({size:,})" for entry, size in whole.fillers[:_NAMED_FILLERS]
    ]
    how = "Turn off or shorten" if whole.listing.descriptions else "Turn off"
    cure = f"{how} skills to free {whole.wanted - whole.budget.characters:,} characters"
    if whole.budget.enlarge and (enlarge := whole.budget.enlarge(whole.wanted)):
        cure += f", or {enlarge}"
    return f"{cure}. Most room goes to {listed(takers)}."


def origin_of(layout: Layout, entry: Entry) -> str:
    if entry.plugin:
        return f"the plugin {code(entry.plugin)}"
    if entry.location:
        return code(layout.show(entry.location.root.path), 200)
    return "the built-in skills"


def losses(whole: HostListing) -> str:
    """How many of the user's skills starve and why, as a sentence. Empty if none does."""
    starved = [line for line in whole.lines if line.is_starved and line.entry.location]
    counts = Counter(line.sees for line in starved)
    longest = max((len(line.description or "") for line in starved), default=0)
    parts = [
        f"{what} {counted(counts[sees], 'skill')}"
        for sees, what in (
            (Sees.CUT, f"at most {counted(longest, 'character')} of the description of"),
            (Sees.NAME, "only the name of"),
            (Sees.NOTHING, "nothing of"),
        )
        if counts[sees]
    ]
    agent = whole.view.host.cited
    return f"{agent} shows its model {listed(parts)}: {shortage(whole)}." if parts else ""


def names_only(whole: HostListing) -> str:
    how = whole.listing.how_to_describe
    cure = f" To have descriptions listed, {how}." if how else ""
    return (
        f"{whole.view.host.cited} lists no descriptions, so its model has to pick a skill by "
        f"its name.{cure}"
    )


def notes(layout: Layout, whole: HostListing) -> Iterator[str]:
    """What a reader of the whole listing has to know about it."""
    if withheld := whole.view.setup.withheld:
        yield f"{withheld.reason} {withheld.cure}"
        return
    if not whole.listing.descriptions:
        yield names_only(whole)
    if whole.budget and whole.budget.assumption:
        other = " `--model` or the `models` setting gives another." if whole.budget.model else ""
        yield f"The budget assumes {whole.budget.assumption}.{other}"
    if lost := losses(whole):
        yield f"{lost}{_unread_usage(layout, whole)} {relief(layout, whole)}"
