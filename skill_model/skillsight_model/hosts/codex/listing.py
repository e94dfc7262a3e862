"""Codex's listing: names and paths by default, else descriptions that shrink evenly."""

import re
from collections.abc import Mapping, Sequence
from operator import attrgetter
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.codex.config import home, user_file
from skillsight_model.hosts.listing import (
    Budget,
    Draft,
    Entry,
    Kept,
    Listing,
    built_in,
    names_that_fit,
)
from skillsight_model.hosts.parsers.merged_settings import Layers
from skillsight_model.hosts.usage import Usage
from skillsight_model.machine import Place
from skillsight_model.skills.roots import SKILL_FILE, Level
from skillsight_model.wording import code

_OMIT = "features", "omit_skill_descriptions"
_TOKENS = "skills", "max_context_tokens"
_TOKEN_BYTES = 4
_PERCENT = 2
_MOST_TOKENS = 10_000
_DEFAULT_MODEL = "gpt-6.3-astra"
_WINDOW = 272_000
_OTHER_WINDOWS = {
    "gpt-6.2-sol": 500_000,
    "gpt-6.1-sol": 500_000,
    "gpt-6.1-terra": 500_000,
    "gpt-daybreak-red-latest": 372_000,
}
_LONGEST_WINDOW = 872_000
_STRETCHING = ("gpt-6", "gpt-5.6", "gpt-daybreak-blue")
"""The models whose window `model_context_window` can raise."""
_FREE_HEADING_BYTES = 142
"""The table of roots is paid for only where it outgrows the words that it saves elsewhere."""
_BUILTINS = (
    built_in("imagegen", 570),
    built_in("openai-docs", 624),
    built_in("skill-creator", 106),
    built_in("skill-installer", 225),
)
_SCOPES = {Level.BUILTIN: 0, Level.CONFIG: 1, Level.PROJECT: 2, Level.HOME: 3}
_CACHED_PLUGIN = r"(?P<market>.*/plugins/cache/[^/]+)/[^/]+/[^/]+"
_NAME_AND_PATH = attrgetter("name", "also")


def listing(place: Place, layers: Layers, roots: Sequence[PurePath], has_builtins: bool) -> Listing:
    def file_for(*keys: str) -> str:
        """Where a setting has to be changed."""
        is_set = layers.value(*keys) is not None
        return place.quote(layers.origin(*keys) if is_set else user_file(place.machine))

    # Once Codex has been started, its own skills are files like any others.
    system_root = home(place.machine) / "skills/.system"
    model = layers.value("model")
    rule = _BudgetRule(
        model if isinstance(model, str) else "",
        _positive(layers.value("model_context_window")),
        _positive(layers.value(*_TOKENS)),
        file_for(*_TOKENS),
    )
    known_as = place.machine.in_original
    real_roots = {
        str(known_as(root)): known_as(place.files.real(root)).as_posix() for root in roots
    }
    return Listing(
        descriptions=layers.value(*_OMIT) is False,
        how_to_describe="set `omit_skill_descriptions = false` under `[features]` in "
        + file_for(*_OMIT),
        entry_characters=1024,
        ellipsis="...",
        budget=rule,
        share=_evenly,
        sharing="descriptions shrink evenly, and then the last skills are left out",
        builtins=_BUILTINS if has_builtins and not place.files.exists(system_root) else (),
        arrange=_Arrangement(str(system_root), real_roots),
        line=_line,
        size=_size,
    )


def _positive(value: object) -> int:
    return value if isinstance(value, int) and value > 0 else 0


class _BudgetRule(NamedTuple):
    model: str
    window: int
    tokens: int
    tokens_file: str

    def __call__(self, named: str | None) -> Budget:
        model = named or self.model or _DEFAULT_MODEL
        if self.tokens:
            tokens = min(self.tokens, _MOST_TOKENS)
            ground = f"the {tokens:,} tokens of `skills.max_context_tokens`"
            return Budget(tokens * _TOKEN_BYTES, None, f"{ground}, of four bytes each", self._raise)
        window = _OTHER_WINDOWS.get(model, _WINDOW)
        if self.window:
            window = min(self.window, _LONGEST_WINDOW if model.startswith(_STRETCHING) else window)
        tokens = max(1, window * _PERCENT // 100)
        origin = "as you asked" if named else "from its settings" if self.model else "its default"
        ground = f"the model {code(model)}, {origin}, and so {tokens:,} tokens of four bytes each"
        return Budget(tokens * _TOKEN_BYTES, model, ground, self._raise)

    def _raise(self, characters: int) -> str:
        tokens = -(-characters // _TOKEN_BYTES)
        advice = f"set `max_context_tokens = {tokens}` under `[skills]` in {self.tokens_file}"
        return advice if tokens <= _MOST_TOKENS else ""


class _Arrangement(NamedTuple):
    """Its own skills, the machine's, the project's, the user's. A path starts at an alias."""

    system_root: str
    real_roots: Mapping[str, str]
    """Where the roots lead that may be links. The table of aliases has that."""

    def __call__(self, entries: Sequence[Entry]) -> Draft:
        by_root: dict[str, list[Entry]] = {}
        for entry in entries:
            root = entry.location.root.path if entry.location else self.system_root
            by_root.setdefault(root, []).append(entry)
        aliases: dict[str, str] = {}
        by_scope: list[list[Entry]] = [[] for _ in _SCOPES]
        for root, group in sorted(by_root.items(), key=lambda pair: _alias_order(pair[1][0])):
            folder = _aliased_folder(root, len(group))
            alias = aliases.setdefault(self.real_roots.get(root, folder), f"r{len(aliases)}")
            by_scope[_scope(group[0])] += (_at_alias(entry, alias, folder) for entry in group)
        heading = "".join(f"- `{alias}` = `{folder}`\n" for folder, alias in aliases.items())
        ordered = [entry for scope in by_scope for entry in sorted(scope, key=_NAME_AND_PATH)]
        return Draft(ordered, heading, _whole_tokens(max(0, _bytes(heading) - _FREE_HEADING_BYTES)))


def _aliased_folder(root: str, skills: int) -> str:
    """Plugins that have one skill each share the alias of their marketplace."""
    folder = root.replace("\\", "/")
    cached = re.match(_CACHED_PLUGIN, folder) if skills == 1 else None
    return cached["market"] if cached else folder


def _at_alias(entry: Entry, alias: str, folder: str) -> Entry:
    if entry.location is None:
        return entry._replace(also=f"{alias}/{entry.name}/{SKILL_FILE}")
    return entry._replace(also=alias + entry.location.path[len(folder) :].replace("\\", "/"))


def _scope(entry: Entry) -> int:
    if entry.plugin:
        return _SCOPES[Level.HOME]
    return _SCOPES[entry.location.root.level if entry.location else Level.BUILTIN]


def _alias_order(entry: Entry) -> tuple[int, int]:
    """The roots that go with a settings folder come first, and the project's `.agents` last."""
    if entry.location is None:
        return 3, 0
    root = entry.location.root
    is_own = root.source == "codex"
    if root.level is Level.PROJECT:
        return (0, entry.rank) if is_own else (6, -entry.rank)
    if root.level is Level.HOME:
        return 1 if is_own else 2, entry.rank
    return 3 if root.level is Level.BUILTIN else 5 if entry.plugin else 4, entry.rank


def _line(entry: Entry, description: str) -> str:
    return f"- {entry.name}: {description}{' ' if description else ''}(file: {entry.also})"


def _bytes(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def _whole_tokens(size: int) -> int:
    return size + -size % _TOKEN_BYTES


def _size(line: str) -> int:
    """Codex takes four bytes for a token, and rounds each line up with its break."""
    return (_bytes(line) // _TOKEN_BYTES + 1) * _TOKEN_BYTES


def _evenly(listing: Listing, entries: Sequence[Entry], room: int, usage: Usage) -> Kept:
    """Each description grows by one character in turn, for as long as there is room."""
    names = names_that_fit(listing, entries, room, usage)
    if None in names:
        return names
    sizes = [_bytes(_line(entry, "")) + 1 for entry in entries]
    spare = room - sum(map(_whole_tokens, sizes))
    lengths = [0] * len(entries)
    growing = [index for index, entry in enumerate(entries) if entry.description]
    while growing:
        turns, growing = growing, []
        for index in turns:
            text, length = entries[index].description, lengths[index]
            size = sizes[index] + _bytes(text[length]) + (length == 0)  # The first brings a space.
            if (more := _whole_tokens(size) - _whole_tokens(sizes[index])) <= spare:
                sizes[index], lengths[index], spare = size, length + 1, spare - more
                if length + 1 < len(text):
                    growing.append(index)
    return [entry.description[:length] for entry, length in zip(entries, lengths, strict=True)]
