"""The room that an agent gives to names and descriptions."""

from collections.abc import Iterator, Sequence
from itertools import chain

from skillsight_model.checks.loading import unseen_findings
from skillsight_model.checks.subject import Reader, Subject
from skillsight_model.findings import Finding
from skillsight_model.hosts.listing import Listing
from skillsight_model.rules import Severity, rule
from skillsight_model.skills.roots import Level
from skillsight_model.text import START
from skillsight_model.wording import code, counted, first_few
from skillsight_model.workspace import listing_words
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.listings import HostListing, Sees, Shown, entry_of, host_listing
from skillsight_model.workspace.snapshot import Snapshot

SharedFindings = dict[str, Finding]
"""By the real path of the skill on which each is shown. The rule gives them their span."""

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
        findings = [_long_entry(listing, reader)]
        if skill.listed and subject.with_listings:
            findings.append(shared_findings(snapshot, reader.view).get(skill.file.real))
            if subject.only and not listing.descriptions:
                findings.append(_names_only(snapshot, reader.view).get(skill.file.real))
        for finding in filter(None, findings):
            span = subject.document.span_of("description")
            yield finding._replace(span=span, hosts=(reader.host.id,))


def with_listing_findings(snapshot: Snapshot, host: str | None = None) -> set[str]:
    """The real paths of the skills that may carry a finding about all of an agent's skills.

    `host` names the one agent that the user asked about.
    """
    reals: set[str] = set()
    try:
        reals.update(unseen_findings(snapshot))
        for view in chain.from_iterable(snapshot.layout.views.values()):
            listing = view.setup.listing
            if listing and host in (None, view.host.id):
                reals.update(shared_findings(snapshot, view))
                if host and not listing.descriptions:
                    reals.update(_names_only(snapshot, view))
    except Exception:  # The rule meets it again behind its fence, and reports it.
        return set(snapshot.skills)
    return reals


def _cuts_ordinary(listing: Listing) -> bool:
    """Whether it cuts descriptions of a length that the specification allows."""
    return (listing.entry_characters or _ORDINARY_CHARACTERS) < _ORDINARY_CHARACTERS


def _long_entry(listing: Listing, reader: Reader) -> Finding | None:
    reading, limit = reader.verdict.reading, listing.entry_characters
    text = reading.listed_as or reading.description or ""
    # No character counts as more than two.
    if not limit or 2 * len(text) <= limit or _cuts_ordinary(listing):
        return None
    if (left := listing.description_of(entry_of(reader.verdict))) in ("", text):
        return None
    part = f"{len(left):,} of these {len(text):,} characters"
    message = f"{reader.host.cited} shows the model only {part}. Shorten them."
    return Finding(START, Severity.WARNING, message)


def shared_findings(snapshot: Snapshot, view: HostView) -> SharedFindings:
    """What is said once of an agent's whole listing."""

    def work_out() -> SharedFindings:
        listing = view.setup.listing
        is_limited = listing and (listing.budget or listing.most_skills or _cuts_ordinary(listing))
        if not (is_limited and (whole := host_listing(snapshot, view))):
            return {}
        return _shortage(snapshot.layout, whole) or _short_cuts(snapshot.layout, whole)

    return snapshot.once((shared_findings, view.key), work_out)


def _shortage(layout: Layout, whole: HostListing) -> SharedFindings:
    if not (losses := listing_words.losses(whole)):
        return {}
    findings = {}
    for where, lines in _by_place(layout, whole.lines).items():
        losers = [line for line in lines if line.is_starved]
        names = [code(line.entry.name) for line in losers]
        message = (
            f"{losses}{listing_words.assuming(layout, whole)} "
            f"{where} it hits {first_few(names or ['none'], _NAMED_SKILLS)}. "
            f"{listing_words.relief(layout, whole)}"
        )
        if real := _longest_skill(losers) or _longest_skill(lines):
            findings[real] = Finding(START, Severity.WARNING if losers else Severity.HINT, message)
    return findings


def _short_cuts(layout: Layout, whole: HostListing) -> SharedFindings:
    if not _cuts_ordinary(whole.listing):
        return {}
    findings = {}
    cut = [line for line in whole.lines if line.sees is Sees.CUT]
    for where, lines in _by_place(layout, cut).items():
        message = (
            f"{whole.view.host.cited} shows its model only {whole.listing.entry_characters:,} "
            f"characters of each description. {where} that cuts {counted(len(lines), 'skill')}. "
            "Begin a description with when to use the skill."
        )
        if real := _longest_skill(lines):
            findings[real] = Finding(START, Severity.HINT, message)
    return findings


def _names_only(snapshot: Snapshot, view: HostView) -> SharedFindings:
    def work_out() -> SharedFindings:
        if not (whole := host_listing(snapshot, view)):
            return {}
        reals = map(_longest_skill, _by_place(snapshot.layout, whole.lines).values())
        hint = Finding(START, Severity.HINT, listing_words.names_only(whole))
        return dict.fromkeys(filter(None, reals), hint)

    return snapshot.once((_names_only, view.key), work_out)


def _by_place(layout: Layout, lines: Sequence[Shown]) -> dict[str, list[Shown]]:
    """The user's own skills and commands, by the words for where they lie."""
    places = {}
    for root in layout.roots:
        if root.level is not Level.BUILTIN:
            is_ours = root.level is not Level.HOME and layout.in_project(root.path)
            places[root.path] = "In this project" if is_ours else "At home"
    by_place: dict[str, list[Shown]] = {}
    for line in lines:
        location = line.entry.location
        if location and not line.entry.plugin and (place := places.get(location.root.path)):
            by_place.setdefault(place, []).append(line)
    return by_place


def _longest_skill(lines: Sequence[Shown]) -> str | None:
    """The real path of the checked skill that has the longest description."""
    checked = (
        (len(line.entry.description), location.real)
        for line in lines
        if (location := line.entry.location) and location.root.listed and not location.nested
    )
    return max(checked, default=(0, None))[1]
