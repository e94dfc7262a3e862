"""The room that an agent gives to names and descriptions."""

from collections.abc import Iterator, Sequence

from skillsight_model.checks.subject import Reader, Subject
from skillsight_model.findings import Finding
from skillsight_model.hosts.listing import Listing
from skillsight_model.rules import Severity, rule
from skillsight_model.skills.roots import Level
from skillsight_model.wording import code, counted, listed
from skillsight_model.workspace import listing_words
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.listings import HostListing, Sees, Shown, entry_of, host_listing
from skillsight_model.workspace.snapshot import Snapshot

Remarks = dict[str, tuple[Severity, str]]
"""By the real path of the skill on which each is shown."""

_NAMED_SKILLS = 3
_ORDINARY_CHARACTERS = 1024


@rule("listing-budget")
def listing_budget(subject: Subject) -> Iterator[Finding]:
    """The model will not be shown a whole description.

    An agent tells its model of all skills in one listing, and most give that a budget. Skills at
    home, plugins and commands take room in it too. A shortage is reported once for the project and
    once for the home, on the longest description among those that lose by it. It is a hint where
    only skills elsewhere lose. `skillsight listing --host AGENT` prints what is left.

    The budget can follow the model, so the message names the one that it assumes. The `models`
    setting gives another.

    Most agents also cut each entry, Claude Code at 1,536 characters with `when_to_use` included.
    One that cuts ordinary descriptions gets one hint for all, and so does, with `--host`, one that
    lists no descriptions, as Codex does by default.
    """
    snapshot, skill = subject.snapshot, subject.skill
    for reader in subject.readers:
        listing = reader.setup.listing
        if not (listing and reader.matters and reader.verdict.model_visible):
            continue
        remarks = [_long_entry(listing, reader)]
        if skill.listed:
            view = snapshot.view(reader.host.id, skill)
            remarks.append(shared_remarks(snapshot, view).get(skill.file.real))
            if subject.only and not listing.descriptions:
                remarks.append(_names_only(snapshot, view).get(skill.file.real))
        for severity, message in filter(None, remarks):
            yield Finding(
                subject.document.span_of("description"), severity, message, (reader.host.id,)
            )


def _cuts_ordinary(listing: Listing) -> bool:
    """Whether it cuts descriptions of a length that the specification allows."""
    return (listing.entry_characters or _ORDINARY_CHARACTERS) < _ORDINARY_CHARACTERS


def _long_entry(listing: Listing, reader: Reader) -> tuple[Severity, str] | None:
    reading, limit = reader.verdict.reading, listing.entry_characters
    length = len(reading.listed_as or reading.description or "")
    if not limit or length <= limit or _cuts_ordinary(listing):
        return None
    if not listing.description_of(entry_of(reader.verdict)):
        return None
    part = f"{limit:,} of these {length:,} characters"
    return Severity.WARNING, f"{reader.host.cited} shows the model only {part}. Shorten them."


def shared_remarks(snapshot: Snapshot, view: HostView) -> Remarks:
    """What is said once of an agent's whole listing."""

    def work_out() -> Remarks:
        listing = view.setup.listing
        if not (listing and (listing.budget or listing.most_skills or _cuts_ordinary(listing))):
            return {}
        layout, whole = snapshot.layout, host_listing(snapshot, view)
        return (_shortage(layout, whole) or _short_cuts(layout, whole)) if whole else {}

    return snapshot.once((shared_remarks, view.host.id, view.start), work_out)


def _shortage(layout: Layout, whole: HostListing) -> Remarks:
    if not (losses := listing_words.losses(whole)):
        return {}
    remarks = {}
    for where, lines in _by_place(layout, whole.lines).items():
        losers = [line for line in lines if line.is_starved]
        names = [code(line.entry.name) for line in losers[:_NAMED_SKILLS]]
        names += [f"{len(losers) - len(names):,} more"] if len(losers) > len(names) else []
        message = (
            f"{losses}{listing_words.assuming(whole)} "
            f"{where} it hits {listed(names or ['none'])}. "
            f"{listing_words.relief(layout, whole)}"
        )
        remarks[_longest(losers or lines)] = Severity.WARNING if losers else Severity.HINT, message
    return remarks


def _short_cuts(layout: Layout, whole: HostListing) -> Remarks:
    if not _cuts_ordinary(whole.listing):
        return {}
    cut = [line for line in whole.lines if line.sees is Sees.CUT]
    return {
        _longest(lines): (
            Severity.HINT,
            f"{whole.view.host.cited} shows its model only {whole.listing.entry_characters:,} "
            f"characters of each description. {where} that cuts {counted(len(lines), 'skill')}. "
            "Say first when to use a skill.",
        )
        for where, lines in _by_place(layout, cut).items()
    }


def _names_only(snapshot: Snapshot, view: HostView) -> Remarks:
    def work_out() -> Remarks:
        if not (whole := host_listing(snapshot, view)):
            return {}
        remark = Severity.HINT, listing_words.names_only(whole)
        return {
            _longest(lines): remark for lines in _by_place(snapshot.layout, whole.lines).values()
        }

    return snapshot.once((_names_only, view.host.id, view.start), work_out)


def _by_place(layout: Layout, lines: Sequence[Shown]) -> dict[str, list[Shown]]:
    """The lines on whose files a finding can be shown, by where they lie."""
    places = {
        root.path: "In this project"
        if root.level is not Level.HOME and layout.in_project(root.path)
        else "At home"
        for root in layout.roots
        if root.listed and root.level is not Level.BUILTIN
    }
    by_place: dict[str, list[Shown]] = {}
    for line in lines:
        location = line.entry.location
        if location and not location.nested and (place := places.get(location.root.path)):
            by_place.setdefault(place, []).append(line)
    return by_place


def _longest(lines: Sequence[Shown]) -> str:
    sized = (
        (len(line.entry.description), at.real) for line in lines if (at := line.entry.location)
    )
    return max(sized)[1]
