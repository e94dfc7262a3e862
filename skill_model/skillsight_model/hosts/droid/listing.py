"""Droid's listing: every name, and as many whole descriptions as fit."""

from collections.abc import Sequence
from typing import NamedTuple

from skillsight_model.hosts.listing import (
    Budget,
    Commands,
    Draft,
    Entry,
    Kept,
    Listing,
    alphabetical,
    built_in,
)
from skillsight_model.hosts.usage import Usage

_USUAL_TOKENS = 250_000
_CHARACTERS_PER_100_TOKENS = 6
_BUILTINS = {
    "agent-browser": 277, "tuistory": 182, "detect-overlapping-workstreams": 310,
    "install-code-review": 229, "install-triage": 364, "review": 249, "simplify": 123,
    "session-navigation": 280, "pdf-document": 186, "powerpoint": 194, "excel": 190,
    "word-document": 165, "install-qa": 261, "security-review": 343, "deep-security-review": 824,
    "incident": 242, "wiki": 108, "wiki-video-gen": 182, "install-wiki": 206, "browse-wiki": 51,
}  # fmt: skip
_COMMANDS = """
    account archive automations billing btw bug cd clear commands compress connectors context copy
    cost create-skill cwd diagnostics droids exit fast favorite fork help hooks ide language limits
    login logout loop mcp missions model new pin plugins quit rename review sessions settings share
    skills stats status statusline terminal-setup themes tree
"""
COMMANDS = Commands(kept=frozenset(_COMMANDS.split()))


def listing(token_limit: object) -> Listing:
    """`token_limit` is the setting `compactionTokenLimit`, which the budget follows."""
    tokens = token_limit if isinstance(token_limit, int) and token_limit > 0 else _USUAL_TOKENS
    return Listing(
        entry_characters=1024,
        ellipsis="…",
        utf16=True,
        budget=_BudgetRule(tokens),
        share=_each_that_fits,
        sharing="a description that no longer fits is left out, and the project's are served first",
        builtins=tuple(built_in(name, size) for name, size in _BUILTINS.items()),
        arrange=_own_last,
        line=_line,
    )


class _BudgetRule(NamedTuple):
    tokens: int

    def __call__(self, model: str | None) -> Budget:
        assumption = f"a model that takes {self.tokens:,} tokens, as a smaller one gets less"
        return Budget(self.tokens * _CHARACTERS_PER_100_TOKENS // 100, None, assumption)


def _own_last(entries: Sequence[Entry]) -> Draft:
    """A user's skill replaces one of Droid's own."""
    users = sorted((entry for entry in entries if entry.location), key=_as_found)
    names = {entry.name for entry in users}
    own = [entry for entry in entries if not entry.location and entry.name not in names]
    return Draft([*users, *own], heading_size=-1)  # The last line has no line break.


def _as_found(entry: Entry) -> tuple[int, list[tuple[str, str]]]:
    return entry.rank, list(map(alphabetical, entry.location.parts if entry.location else ()))


def _line(entry: Entry, description: str) -> str:
    return f"{entry.name}: {description}" if description else entry.name


def _each_that_fits(listing: Listing, entries: Sequence[Entry], room: int, usage: Usage) -> Kept:
    """Its own skills always keep theirs."""
    room -= sum(
        listing.size_of(entry, "" if entry.location else entry.description) for entry in entries
    )
    kept: Kept = []
    for entry in entries:
        more = listing.size_of(entry, entry.description) - listing.size_of(entry, "")
        fits = entry.location is None or more <= room
        kept.append(entry.description if fits else "")
        room -= more if fits and entry.location else 0
    return kept
