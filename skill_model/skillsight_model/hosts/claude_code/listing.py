"""Claude Code's listing: every name stays, and descriptions go to the most used skills first."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from skillsight_model.hosts.claude_code import budget, commands
from skillsight_model.hosts.claude_code.folders import home
from skillsight_model.hosts.listing import Draft, Entry, Kept, Listing, alphabetical
from skillsight_model.hosts.parsers.merged_settings import Layers
from skillsight_model.hosts.usage import Usage
from skillsight_model.machine import Place
from skillsight_model.skills.roots import RootKind

_NO_BUNDLED = "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"
_FRACTION = "skillListingBudgetFraction"
_HALF_LIFE_SECONDS = 7 * 86_400
_LEAST_WEIGHT = 0.1
_NOT_ASCII = r"[^\0-\x7f]"
_EMOJI_STYLE = "\ufe0f"
_SKIN_TONES = "🏻🏼🏽🏾🏿"


def listing(place: Place, layers: Layers) -> Listing:
    model, fraction = layers.value("model"), _number(layers, _FRACTION)
    rule = budget.BudgetRule(
        {name: value for name in budget.VARIABLES if (value := _variable(place, layers, name))},
        model if isinstance(model, str) else "",
        fraction or 0.01,
        place.quote(
            layers.origin(_FRACTION) if fraction else home(place.machine) / "settings.json"
        ),
    )
    return Listing(
        entry_characters=int(_number(layers, "skillListingMaxDescChars") or 1536),
        ellipsis="…",
        utf16=True,
        budget=rule,
        share=_most_used_first,
        sharing="descriptions go to the most used skills first",
        builtins=tuple(_builtins(place, layers)),
        arrange=_arrange,
        line=_line,
        size=_width,
    )


def has_bundled_skills(place: Place, layers: Layers) -> bool:
    by_variable = budget.is_on(_variable(place, layers, _NO_BUNDLED))
    return not by_variable and layers.value("disableBundledSkills") is not True


def _number(layers: Layers, key: str) -> float:
    value = layers.value(key)
    return value if isinstance(value, int | float) and 0 < value < 1e9 else 0


def _variable(place: Place, layers: Layers, name: str) -> str:
    """`env` in the settings beats the environment."""
    value = layers.value("env", name)
    return place.machine.env.get(name, "") if value is None else str(value)


def _builtins(place: Place, layers: Layers) -> Iterator[Entry]:
    has_bundled = has_bundled_skills(place, layers)
    for entry in commands.LISTED:
        override = layers.value("skillOverrides", entry.name) or "on"
        if (has_bundled or entry.name in commands.NOT_BUNDLED) and override in ("on", "name-only"):
            yield entry._replace(name_only=override == "name-only")


def _arrange(entries: Sequence[Entry]) -> Draft:
    """Skills root by root, commands, the plugins' commands, their skills, and last its own."""

    def position(entry: Entry) -> tuple[int, int, tuple[str, str]]:
        is_command = bool(entry.location and entry.location.root.kind is RootKind.COMMANDS)
        if entry.plugin:
            return 2 if is_command else 3, entry.rank, alphabetical(entry.name)
        return is_command, 0 if is_command else entry.rank, alphabetical(entry.name)

    theirs = sorted((entry for entry in entries if entry.location), key=position)
    taken = {entry.name for entry in theirs}
    own = [entry for entry in entries if not entry.location and entry.name not in taken]
    for index, entry in enumerate(theirs):
        # A `name` that differs from the folder is shown too, unless something else goes by it.
        if entry.also in taken or entry.also in commands.NEVER_SECOND_NAMES:
            theirs[index] = entry._replace(also="")
        elif entry.also:
            taken.add(entry.also)
    return Draft([*theirs, *own], heading_size=-1)  # The last line has no break after it.


def _line(entry: Entry, description: str) -> str:
    head = f"- {entry.name}"
    if entry.also and not entry.name_only:
        head += f" ({entry.also})"
    return f"{head}: {description}" if description else head


def _width(line: str) -> int:
    """Columns on a terminal, and one for the line break."""
    if line.isascii():
        return len(line) + 1
    return len(line) + 1 + sum(map(_extra_columns, re.finditer(_NOT_ASCII, line)))


def _extra_columns(found: re.Match[str]) -> int:
    character, before = found[0], found.string[max(0, found.start() - 1)]
    if character == _EMOJI_STYLE:  # It widens a narrow symbol, and takes no column of its own.
        return -(unicodedata.east_asian_width(before) == "W")
    if character in _SKIN_TONES or unicodedata.category(character) in ("Mn", "Me"):
        return -1
    return unicodedata.east_asian_width(character) in ("W", "F")


def _most_used_first(listing: Listing, entries: Sequence[Entry], room: int, usage: Usage) -> Kept:
    """Its bundled skills keep their descriptions. Any other gets its own whole, or not at all."""
    kept = [entry.description if _is_privileged(entry) else "" for entry in entries]
    sizes = list(map(listing.size_of, entries, kept))
    room -= sum(sizes)
    for index in sorted(range(len(entries)), key=lambda at: -_score(entries[at].name, usage)):
        entry = entries[index]
        if room > 0 and (more := listing.size_of(entry, entry.description) - sizes[index]) <= room:
            kept[index], room = entry.description, room - more
    return list(kept)


def _is_privileged(entry: Entry) -> bool:
    return entry.location is None and entry.name not in commands.UNPRIVILEGED


def _score(name: str, usage: Usage) -> float:
    if not (use := usage.uses.get(name)):
        return 0
    halvings = max((usage.now - use.last) / _HALF_LIFE_SECONDS, -100)  # A clock can be wrong.
    return use.times * max(float(0.5**halvings), _LEAST_WEIGHT)
