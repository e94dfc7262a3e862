"""What one agent's model is really shown of each skill."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from functools import cached_property
from itertools import starmap, zip_longest
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.host import Exposure
from skillsight_model.hosts.listing import Budget, Draft, Entry, Listing
from skillsight_model.hosts.usage import Usage
from skillsight_model.machine import StandIn
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import Verdict, verdicts

_QUICKLY_LISTED = 500


class Sees(StrEnum):
    FULL = "full"
    CUT = "cut"
    NAME = "name"
    NOTHING = "nothing"


class Shown(NamedTuple):
    entry: Entry
    allowed: str
    """What it would show of its description if there were room."""
    description: str | None
    """What it does show. None if the skill is left out."""

    @property
    def sees(self) -> Sees:
        if self.description is None:
            return Sees.NOTHING
        if not self.description:
            return Sees.NAME
        return Sees.FULL if self.description == self.entry.description else Sees.CUT

    @property
    def is_starved(self) -> bool:
        """Whether it loses something to the other skills."""
        return self.description != self.allowed


class HostListing:
    """One agent's listing, for one model. Sizes are in characters as that agent counts them."""

    def __init__(
        self, view: HostView, listing: Listing, draft: Draft, budget: Budget | None, usage: Usage
    ) -> None:
        self.view, self.listing, self.budget, self.usage = view, listing, budget, usage
        self._draft = draft
        allowed = list(map(listing.description_of, draft.entries))
        admitted = allowed[: listing.most_skills]
        self._wanted_sizes = list(map(listing.size, map(listing.line, draft.entries, admitted)))
        self.wanted = draft.heading_size + sum(self._wanted_sizes)
        """The budget that would be enough."""
        self.is_over_budget = budget is not None and self.wanted > budget.characters
        self.lines = list(
            starmap(Shown, zip_longest(draft.entries, allowed, self._share(admitted)))
        )
        """In the agent's order, with its own skills."""
        self.memo: dict[object, str] = {}
        """What has been said of the whole listing, which is the same for each skill in it."""

    def _share(self, admitted: list[str]) -> Sequence[str | None]:
        """What is left of each entry, up to the last that the agent considers."""
        if not (self.budget and self.is_over_budget):
            return admitted
        entries = [
            entry if text is entry.description else Entry(entry.name, text, *entry[2:])
            for entry, text in zip(self._draft.entries, admitted, strict=False)
        ]
        room = self.budget.characters - self._draft.heading_size
        return self.listing.share(self.listing, entries, room, self.usage)

    @property
    def size(self) -> int:
        sizes = (self.listing.size_of(line.entry, line.description or "") for line in self._kept())
        return max(0, self._draft.heading_size + sum(sizes))

    @property
    def text(self) -> str:
        """The entries as the model gets them, but for the descriptions of the agent's own."""
        return self._draft.heading + "".join(f"{self._text_of(line)}\n" for line in self._kept())

    def of(self, judged: Verdict) -> Shown | None:
        """None for a skill that is kept from the model."""
        if not judged.model_visible:
            return None
        # Where an agent keeps one of several namesakes by chance, each stands for the one it kept.
        return self._by_real.get(judged.location.real) or self._by_name.get(judged.reading.name)

    @cached_property
    def _by_real(self) -> dict[str, Shown]:
        return {line.entry.location.real: line for line in self.lines if line.entry.location}

    @cached_property
    def _by_name(self) -> dict[str, Shown]:
        return {line.entry.name: line for line in self.lines}

    @cached_property
    def fillers(self) -> list[tuple[Entry, int]]:
        """For each plugin and each other root, one of its entries and the room that all want.

        The largest comes first. The agent's own skills count as one root.
        """
        examples, sizes = {}, Counter[str]()
        for entry, size in zip(self._draft.entries, self._wanted_sizes, strict=False):
            origin = entry.plugin or (entry.location.root.path if entry.location else "")
            examples[origin] = entry
            sizes[origin] += size
        return [(examples[origin], size) for origin, size in sizes.most_common()]

    def _kept(self) -> list[Shown]:
        return [line for line in self.lines if line.description is not None]

    def _text_of(self, line: Shown) -> str:
        description = line.description or ""
        if description and line.entry.location is None:
            description = f"[built in, {len(description):,} characters]"
        return self.listing.line(line.entry, description)


def host_listing(
    snapshot: Snapshot, view: HostView, model: str | None = None
) -> HostListing | None:
    """None where it is not known how the agent lists skills. `model` beats every setting."""
    if (listing := view.setup.listing) is None:
        return None
    named = model or snapshot.layout.settings.models.get(view.host.id)
    key = host_listing, view.key, named
    return snapshot.once(key, lambda: _work_out(snapshot, view, listing, named))


def work_out_listings(snapshot: Snapshot) -> None:
    """Make the listings of the workspace folders ahead of any question."""

    def work_out() -> None:
        for folder in snapshot.layout.folders:
            for view in snapshot.layout.views[str(folder)]:
                with suppress(Exception):  # Whoever asks for it meets that again, and reports it.
                    host_listing(snapshot, view)

    snapshot.once(work_out_listings, work_out)


def has_listings_at_hand(snapshot: Snapshot) -> bool:
    """Whether a listing can be had without a wait that a user would notice."""
    return len(snapshot.skills) <= _QUICKLY_LISTED or snapshot.remembers(work_out_listings)


def model_sees(whole: HostListing | None, judged: Verdict) -> Sees | None:
    """None if the model is offered the skill, but it is not known in what form."""
    if not judged.model_visible:
        return Sees.NOTHING
    return shown.sees if whole and (shown := whole.of(judged)) else None


def entry_of(judged: Verdict) -> Entry:
    reading = judged.reading
    return Entry(
        reading.name,
        reading.listed_as or reading.description or "",
        judged.location,
        judged.rank,
        judged.plugin,
        reading.second_name,
        judged.exposure is Exposure.NAME_ONLY,
        reading.brief,
    )


def _work_out(
    snapshot: Snapshot, view: HostView, listing: Listing, model: str | None
) -> HostListing:
    entries = [entry_of(judged) for _, judged in verdicts(snapshot, view) if judged.model_visible]
    if stand_in := snapshot.layout.machine.stand_in:
        entries = [_in_original(stand_in, entry) for entry in entries]
    draft = listing.arrange([] if view.setup.withheld else [*listing.builtins, *entries])
    usage = snapshot.usage.get(view.host.id, Usage())
    return HostListing(view, listing, draft, _budget(listing, model), usage)


def _in_original(stand_in: StandIn, entry: Entry) -> Entry:
    """Some listings hold paths, and those of a copy would take other room."""
    if not (location := entry.location):
        return entry
    root, path, real = (
        str(stand_in.in_original(PurePath(path)))
        for path in (location.root.path, location.path, location.real)
    )
    moved = location._replace(root=location.root._replace(path=root), path=path, real=real)
    return entry._replace(location=moved)


def _budget(listing: Listing, model: str | None) -> Budget | None:
    if isinstance(listing.budget, int):
        return Budget(listing.budget)
    return listing.budget(model) if listing.budget else None
