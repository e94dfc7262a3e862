"""Qwen Code's listing. Past its budget no skill is left out, but each keeps only a first line."""

from collections.abc import Sequence

from skillsight_model.hosts.listing import (
    Commands,
    Entry,
    Kept,
    Listing,
    built_in,
    by_name,
    escaped,
)
from skillsight_model.hosts.usage import Usage
from skillsight_model.skills.roots import Level

_BUILTINS = {
    "batch": 202, "browser-use": 98, "computer-use": 170, "dataviz": 273, "extension-creator": 425,
    "goal-draft": 514, "loop": 248, "new-app": 295, "qc-helper": 333, "review": 676,
    "simplify": 297, "stuck": 223, "workflow-authoring": 293, "workflow-creator": 219,
}  # fmt: skip
_COMMANDS = """
    advisor agents approval-mode arena auth branch btw bug cd clear compress compress-fast config
    context copy curator delete diff directory docs doctor editor effort export extensions fork goal
    help history hooks ide import-config init insight language learn mcp memory model output-style
    permissions plan quit recap reload-plugins remember rename resume rewind settings setup-github
    skills stats status statusline summary tasks terminal-setup theme tools update vim voice
"""
COMMANDS = Commands(replaced=frozenset(_COMMANDS.split()))


def listing(with_builtins: bool) -> Listing:
    return Listing(
        budget=8001,  # The last entry has no line break.
        share=_first_lines,
        sharing="each description keeps only its first line, and loses `when_to_use`",
        builtins=tuple(built_in(name, size) for name, size in _BUILTINS.items() if with_builtins),
        arrange=by_name,
        line=_line,
    )


def _line(entry: Entry, description: str) -> str:
    level = "extension" if entry.plugin else "user" if entry.location else "bundled"
    if entry.location and entry.location.root.level is Level.PROJECT:
        level = "project"
    parts = {
        "name": escaped(entry.name),
        "description": f"{escaped(description)} ({level})",
        "location": level,
    }
    elements = "".join(f"<{tag}>\n{text}\n</{tag}>\n" for tag, text in parts.items())
    return f"<skill>\n{elements}</skill>"


def _first_lines(listing: Listing, entries: Sequence[Entry], room: int, usage: Usage) -> Kept:
    return [entry.brief or entry.description for entry in entries]
