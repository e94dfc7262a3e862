"""The questions that change nothing: what markets and sources have, and what is out of date."""

from functools import partial

from skillsight import progress
from skillsight.market.download import first_answer
from skillsight.market.fetching import (
    Fetcher,
    fetcher,
    first_of_each_name,
    if_possible,
)
from skillsight.market.ownership import ELSEWHERE, lies_elsewhere, owned_folders
from skillsight.market.preview_text import nothing_locked
from skillsight.market.refusals import Refusals, as_refusals, refusing
from skillsight.market.scope import Scope
from skillsight.market.wire_changes import entry_label
from skillsight.uris import to_path, to_uri
from skillsight_model.market.addresses import without_credentials
from skillsight_model.market.kinds import KINDS
from skillsight_model.market.kinds.kind import Question
from skillsight_model.market.lock import Entry, Lock
from skillsight_model.market.package import Package
from skillsight_model.market.refusal import RefusedError
from skillsight_model.market.settings import DEFAULT_MARKETS
from skillsight_model.market.sources import LOCAL, Source, parse_source
from skillsight_model.wording import code
from skillsight_model.workspace.layout import Layout
from skillsight_protocol import market as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

_MOST_HITS = 500


def source_of(layout: Layout, text: str | None, uri: str | None) -> Source | None:
    if uri is not None:
        return Source(LOCAL, to_path(uri))
    try:
        return None if text is None else parse_source(text, layout.machine, layout.folders[0])
    except RefusedError as error:
        raise SkillsightError(ErrorCode.INVALID_PARAMS, str(error)) from error


def search_markets(layout: Layout, params: wire.SearchParams) -> wire.SearchResult:
    if not 0 < params.limit <= _MOST_HITS:
        raise SkillsightError(ErrorCode.INVALID_PARAMS, f"The limit is from 1 to {_MOST_HITS}.")
    markets = DEFAULT_MARKETS if layout.settings.markets is None else layout.settings.markets
    if not markets:
        message, hint = "Your settings have no usable market.", "`skillsight check` says why."
        raise SkillsightError(ErrorCode.NOT_READY, message, hint)
    hits: dict[str, wire.Hit] = {}
    refusals: Refusals = {}
    answered = False
    for market in markets:
        kind = KINDS[market.kind]
        site = market.url or layout.machine.env.get(kind.url_variable) or kind.default_url
        question = Question(site, params.query.strip(), params.limit)
        name = without_credentials(site)
        with refusing(name, refusals):
            progress.step(f"Searching {name}")
            answers = first_answer(kind.urls(question), partial(kind.hits, question))
            answered = True
            for answer in answers[: params.limit]:
                hit = wire.Hit(answer.id, answer.name, answer.description, name, answer.installs)
                hits.setdefault(answer.id, hit)
    if not answered:
        failures = list(refusals.values())
        message = " ".join(failure.message for failure in failures)
        raise SkillsightError(ErrorCode.FETCH_FAILED, message, failures[0].hint)
    return wire.SearchResult(tuple(hits.values()), as_refusals(refusals))


def browse_source(layout: Layout, params: wire.BrowseParams) -> wire.BrowseResult:
    if (source := source_of(layout, params.source, params.uri)) is None:
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "No source is named.", "Name one.")
    with fetcher() as fetch:
        shelf = fetch.shelf(source)
    shown = (
        offer
        for offer in shelf.skills
        if (offer.is_called(source.skill) if source.skill else not offer.hidden)
    )
    offers = [
        wire.Offer(offer.name, offer.description, "skill")
        for offer in first_of_each_name(list(shown))
    ]
    if not source.skill:
        offers += (
            wire.Offer(plugin.name, plugin.description, "plugin") for plugin in shelf.plugins
        )
    return wire.BrowseResult(
        tuple(offers), tuple(wire.Refusal(*refusal) for refusal in shelf.refused.items())
    )


def compare_with_sources(layout: Layout, params: wire.OutdatedParams) -> wire.OutdatedResult:
    scope = Scope(layout, params.scope == "user")
    lock = scope.read_lock()
    elsewhere = [
        entry.name
        for entry in lock.entries()
        if entry.may_lie_elsewhere and lies_elsewhere(entry, scope.surroundings(entry.name))
    ]
    with fetcher() as fetch:
        asked = None if params.offline else fetch
        entries = [entry for entry in lock.entries() if entry.name not in elsewhere]
        skills = tuple(_compared(scope, lock, entry, asked) for entry in entries)
    notes = " ".join(f"{code(name)} is not compared: {ELSEWHERE}" for name in elsewhere)
    return wire.OutdatedResult(skills, notes or ("" if skills else nothing_locked(scope.is_global)))


def _compared(scope: Scope, lock: Lock, entry: Entry, fetch: Fetcher | None) -> wire.Installed:
    def locked() -> Package | None:
        return if_possible(fetch.locked, lock, entry) if fetch else None

    around, latest = scope.surroundings(entry.name), None
    refusals: Refusals = {}
    if fetch:
        with refusing(entry.name, refusals):
            latest = fetch.latest(lock, entry)
    owned = owned_folders(scope, entry, around, latest, locked, claims_only_copy=True)
    state: wire.Freshness = "unknown"
    if not owned.folders:
        state = "missing"
    elif latest:
        state = "current" if entry.is_current(latest) else "outdated"
        if not all(latest.is_installed_as(owned.folders[folder]) for folder in owned.superseded):
            state = "outdated"
    return wire.Installed(
        entry.name,
        to_uri(str(around.folder)),
        entry_label(scope, entry),
        state,
        bool(owned.edited) and bool(fetch or not entry.may_lie_elsewhere),
        None if owned.superseded else entry.text("commit"),
        latest.commit if latest else None,
        next((error.with_hint for error in refusals.values()), None),
    )
