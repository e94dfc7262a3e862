"""What Copilot's model is shown: whole entries up to a budget, and then names up to another."""

from collections.abc import Sequence
from itertools import accumulate

from skillsight_model.hosts.listing import (
    Commands,
    Draft,
    Entry,
    Kept,
    Listing,
    built_in,
    escaped,
)
from skillsight_model.hosts.usage import Usage
from skillsight_model.machine import Machine
from skillsight_model.skills.roots import Level, RootKind

_BUDGET = 15_000
_ROOM_FOR_NAMES = 5_000 - len("Additional skills available (invoke by name): ")
_BUILTINS = (built_in("customize-cloud-agent", 329), built_in("github-pr-media", 216))
_COMMANDS = """
    add-dir agent allow-all app ask autopilot changelog chronicle clear collect-debug-logs compact
    computer context copy cwd delegate diagnose diff env exit experimental feedback fleet footer
    fork help ide init instructions keep-alive limits list-dirs login logout lsp mcp memory model
    move new permissions plan plugin pr refine remote rename research reset-allowed-tools restart
    resume review rewind rubber-duck sandbox search security-review session settings share skills
    statusline subagents tasks terminal-setup theme update usage user version vim voice worktree
"""
COMMANDS = Commands(kept=frozenset(_COMMANDS.split()))


def listing(machine: Machine) -> Listing:
    chosen = machine.env.get("SKILL_CHAR_BUDGET", "")
    return Listing(
        budget=int(chosen) if chosen.isdecimal() and len(chosen) < 10 else _BUDGET,
        share=_share,
        sharing="the skills that come last keep only their names, and after 5,000 characters of "
        "names the rest are left out",
        builtins=_BUILTINS,
        arrange=_arrange,
        line=_line,
        size=_size,
    )


def _origin(entry: Entry) -> str:
    """The word by which the model is told where a skill comes from."""
    if entry.location is None:
        return "builtin"
    root = entry.location.root
    if root.level is Level.CONFIG:
        return "plugin" if root.id.startswith("plugin@") else "custom"
    return "project" if root.level is Level.PROJECT else "user"


def _arrange(entries: Sequence[Entry]) -> Draft:
    """Skills, then its own, then commands. Those of one origin stand together, sorted by name."""
    named = {entry.name: entry for entry in entries}  # The user's skill replaces a built-in.
    groups: dict[tuple[int, str, object], list[Entry]] = {}
    for entry in sorted(named.values(), key=lambda entry: entry.rank):
        kind = 1
        place: object = None
        if entry.location:
            root = entry.location.root
            kind = 2 if root.kind is RootKind.COMMANDS else 0
            # Each root in the home is a group, and so are all the roots of parent folders.
            place = root.path if root.level is Level.HOME else root.distance > 0
        groups.setdefault((kind, _origin(entry), place), []).append(entry)
    ordered = (groups[key] for key in sorted(groups, key=lambda key: key[0]))
    return Draft([entry for group in ordered for entry in sorted(group, key=lambda at: at.name)])


def _line(entry: Entry, description: str) -> str:
    if entry.description and not description:
        return entry.name
    return (
        f"<skill>\n  <name>{entry.name}</name>\n"
        f"  <description>{escaped(description)}</description>\n"
        f"  <location>{_origin(entry)}</location>\n</skill>"
    )


def _size(line: str) -> int:
    """A bare name takes nothing from the budget. An emoji counts twice."""
    return len(line.encode("utf-16-le", "replace")) // 2 + 1 if line.startswith("<") else 0


def _share(listing: Listing, entries: Sequence[Entry], room: int, usage: Usage) -> Kept:
    sizes = accumulate(listing.size_of(entry, entry.description) for entry in entries)
    whole = sum(size <= room for size in sizes)
    lengths = accumulate(len(entry.name) + len(", ") for entry in entries[whole:])
    names = ["" if length - len(", ") <= _ROOM_FOR_NAMES else None for length in lengths]
    return [*(entry.description for entry in entries[:whole]), *names]
