"""Codex's listing: names and paths by default, else descriptions that shrink evenly."""

import re
from collections import Counter
from collections.abc import Sequence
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
from skillsight_model.hosts.parsers.layers import Layers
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
_STRETCHING = re.compile(r"gpt-(?:6|5\.6|daybreak-blue)")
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
_CACHED_PLUGIN = re.compile(r"(?P<market>.*/plugins/cache/[^/]+)/[^/]+/[^/]+")


def listing(place: Place, layers: Layers, has_builtins: bool) -> Listing:
    def file_for(*keys: str) -> str:
        """Where a setting has to be changed."""
        is_set = layers.value(*keys) is not None
        return place.quote(layers.origin(*keys) if is_set else user_file(place.machine))

    model = layers.value("model")
    rule = _BudgetRule(
        model if isinstance(model, str) else "",
        _positive(layers.value("model_context_window")),
        _positive(layers.value(*_TOKENS)),
        file_for(*_TOKENS),
    )
    return Listing(
        descriptions=layers.value(*_OMIT) is False,
        how_to_describe="set `omit_skill_descriptions = false` under `[features]` in "
        + file_for(*_OMIT),
        entry_characters=1024,
        ellipsis="...",
        budget=rule,
        share=_evenly,
        sharing="descriptions shrink evenly, and then the last skills are left out",
        builtins=_BUILTINS if has_builtins else (),
        arrange=_Arrangement((home(place.machine) / "skills/.system").as_posix()),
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
            window = min(self.window, _LONGEST_WINDOW if _STRETCHING.match(model) else window)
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

    def __call__(self, entries: Sequence[Entry]) -> Draft:
        # Codex writes its own skills to disk when it first starts.
        on_disk = {entry.name for entry in entries if entry.location and not _scope(entry)}
        entries = [entry for entry in entries if entry.location or entry.name not in on_disk]
        roots = self._roots(entries)
        aliases = {root: f"r{number}" for number, root in enumerate(dict.fromkeys(roots.values()))}
        heading = "".join(f"- `{alias}` = `{root}`\n" for root, alias in aliases.items())
        shortened = []
        for entry in entries:
            at = entry.location
            path = at.path if at else f"{self.system_root}/{entry.name}/{SKILL_FILE}"
            root = roots[at.root.path if at else self.system_root]
            shortened.append(entry._replace(also=aliases[root] + _posix(path)[len(root) :]))
        shortened.sort(key=lambda entry: (_scope(entry), entry.name, entry.also))
        paid = _whole_tokens(max(0, _bytes(heading) - _FREE_HEADING_BYTES))
        return Draft(shortened, heading, paid)

    def _roots(self, entries: Sequence[Entry]) -> dict[str, str]:
        """For each root, in the order of the aliases, the folder that its alias stands for."""
        counts = Counter(at.root.path if (at := entry.location) else "" for entry in entries)
        firsts = {entry.location.root.path if entry.location else "": entry for entry in entries}
        roots = {}
        for path, _ in sorted(firsts.items(), key=lambda pair: _alias_order(pair[1])):
            folder = _posix(path) or self.system_root
            cached = _CACHED_PLUGIN.match(folder) if counts[path] == 1 else None
            roots[path or self.system_root] = cached["market"] if cached else folder
        return roots


def _posix(path: str) -> str:
    return path.replace("\\", "/")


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
    """Codex takes four bytes for a token, and rounds each line up."""
    return _whole_tokens(_bytes(line) + 1)


def _evenly(listing: Listing, entries: Sequence[Entry], room: int, usage: Usage) -> Kept:
    """Each description grows by one character in turn, for as long as there is room."""
    sizes = [_bytes(_line(entry, "")) + 1 for entry in entries]
    if (spare := room - sum(map(_whole_tokens, sizes))) < 0:
        return names_that_fit(listing, entries, room, usage)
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
