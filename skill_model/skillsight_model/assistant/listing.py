"""The skills that a model may pick in a mode, and how that set changes."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import NamedTuple

from skillsight_model.modes import Mode
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.view import standing, traits

_GUIDANCE = (
    "Each skill below holds instructions for one kind of task. When a task fits a description, "
    "load that skill by its name before you start."
)


class Entry(NamedTuple):
    name: str
    description: str
    key: str
    path: str


Listing = Mapping[str, Entry]
"""By name, in the order of the names."""


class Diff(NamedTuple):
    added: tuple[Entry, ...]
    changed: tuple[Entry, ...]
    """Another description, or another copy has won. An edit to a body does not count."""
    removed: tuple[Entry, ...]


def listing(snapshot: Snapshot, mode: Mode) -> Listing:
    def build() -> Listing:
        entries = (
            Entry(skill.name, traits(skill).description or "", skill.key, skill.location.path)
            for skill in snapshot.skills.values()
            if skill.listed and standing(snapshot, skill, mode).model_visible
        )
        return {entry.name: entry for entry in sorted(entries)}

    return snapshot.once((listing, mode.id), build)


def diff(old: Listing, new: Listing) -> Diff:
    return Diff(
        added=tuple(entry for name, entry in new.items() if name not in old),
        changed=tuple(entry for name, entry in new.items() if old.get(name, entry) != entry),
        removed=tuple(entry for name, entry in old.items() if name not in new),
    )


def listing_text(entries: Listing) -> str:
    """Empty if there is nothing to pick."""
    if not entries:
        return ""
    return f"# Skills\n\n{_GUIDANCE}\n\n{_block('available_skills', entries.values())}\n"


def reminder_text(change: Diff) -> str:
    parts = ["# Skills have changed", "This updates the list of skills that you were given."]
    if change.added:
        parts.append(_block("added_skills", change.added))
    if change.changed:
        parts.append(_block("changed_skills", change.changed))
    if change.removed:
        parts.append(
            _block("removed_skills", (entry._replace(description="") for entry in change.removed))
        )
    return "\n\n".join(parts) + "\n"


def _block(tag: str, entries: Iterable[Entry]) -> str:
    lines = (
        f'<skill name="{attribute(entry.name)}">{escape(entry.description, quote=False)}</skill>'
        for entry in entries
    )
    return "\n".join([f"<{tag}>", *lines, f"</{tag}>"])


def attribute(text: str) -> str:
    return escape(text).replace("\n", "&#10;").replace("\r", "&#13;")
