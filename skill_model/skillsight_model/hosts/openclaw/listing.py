"""OpenClaw's listing. Past its budget all descriptions shrink, and then the last skills go."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from skillsight_model.hosts.listing import (
    Budget,
    Draft,
    Entry,
    Kept,
    Listing,
    built_in,
    by_name,
    escaped,
)
from skillsight_model.hosts.parsers.settings_files import Table, table
from skillsight_model.hosts.usage import Usage
from skillsight_model.machine import Machine, is_within
from skillsight_model.text import on_one_line

_LIMITS = {
    "maxSkillsLoadedPerSource": 200,
    "maxSkillsInPrompt": 150,
    "maxSkillsPromptChars": 18_000,
}
_FRAME_CHARACTERS = 370
_NOTICE_CHARACTERS = 112
"""What it adds to say that it has shortened the listing."""
_SHORTENED = range(4, 221)
_OWN_FOLDER = "/usr/local/lib/node_modules/openclaw/skills"
_BUILTINS = {
    "add-model-provider": 105, "browser-automation": 159, "canvas": 102, "clawhub": 140,
    "cloud-image-bake": 95, "configure-channel": 95, "control-ui": 170, "diagnose-gateway": 89,
    "diagram-maker": 90, "healthcheck": 106, "meme-maker": 81, "node-connect": 161,
    "node-inspect-debugger": 85, "notion": 110, "python-debugpy": 87, "skill-creator": 108,
    "spike": 91, "taskflow": 118, "taskflow-inbox-triage": 118, "tmux": 111, "visualize": 114,
    "weather": 125,
}  # fmt: skip
"""Those that need at most Node, curl, Python and tmux. Each further tool may bring one more."""


def limit(config: Table, key: str) -> int:
    value = table(config, "skills", "limits").get(key)
    return value if isinstance(value, int) and value >= 0 else _LIMITS[key]


def listing(config: Table, machine: Machine, settings_file: str) -> Listing:
    return Listing(
        most_skills=limit(config, "maxSkillsInPrompt"),
        budget=_BudgetRule(limit(config, "maxSkillsPromptChars"), settings_file),
        share=_shortened,
        sharing="all descriptions are cut to one length, and then the last skills are left out",
        builtins=tuple(built_in(name, size) for name, size in _BUILTINS.items()),
        arrange=_Arrangement(str(machine.home)),
        line=_line,
    )


class _BudgetRule(NamedTuple):
    characters: int
    settings_file: str

    def __call__(self, model: str | None) -> Budget:
        assumption = f"that {len(_BUILTINS)} of its own skills find the tools that they need"
        return Budget(self.characters, None, assumption, self._raise)

    def _raise(self, characters: int) -> str:
        return f"set `skills.limits.maxSkillsPromptChars` to {characters} in {self.settings_file}"


def _line(entry: Entry, description: str) -> str:
    path = entry.also or f"{_OWN_FOLDER}/{entry.name}/SKILL.md"
    parts = {"name": entry.name, "description": description, "location": path}
    elements = (f"    <{tag}>{escaped(text)}</{tag}>\n" for tag, text in parts.items() if text)
    return f"  <skill>\n{''.join(elements)}  </skill>"


class _Arrangement(NamedTuple):
    """By name, and with `~` for the home in each path."""

    home: str

    def __call__(self, entries: Sequence[Entry]) -> Draft:
        shortened = list(map(self._with_path, by_name(entries).entries))
        return Draft(shortened, heading_size=_FRAME_CHARACTERS)

    def _with_path(self, entry: Entry) -> Entry:
        path = entry.location.real if entry.location else ""
        is_at_home = is_within(path, self.home)
        return entry._replace(also=f"~{path.removeprefix(self.home)}" if is_at_home else path)


def _shortened(listing: Listing, entries: Sequence[Entry], room: int, usage: Usage) -> Kept:
    if sum(listing.size_of(entry, entry.description) for entry in entries) <= room:
        return [entry.description for entry in entries]
    room -= _NOTICE_CHARACTERS
    named = entries[
        : bisect_right(list(accumulate(listing.size_of(entry, "") for entry in entries)), room)
    ]

    def size_at(length: int) -> int:
        return sum(listing.size_of(entry, _cut(entry.description, length)) for entry in named)

    fitting = _SHORTENED[: bisect_right(_SHORTENED, room, key=size_at)]
    return [_cut(entry.description, fitting[-1]) if fitting else "" for entry in named]


def _cut(description: str, length: int) -> str:
    line = on_one_line(description)
    return description if len(line) <= length else f"{line[: length - 3].rstrip()}..."
