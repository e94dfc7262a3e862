"""A preview or a result as plain text, the same in a terminal and in an editor."""

import os
import posixpath
from collections.abc import Iterator, Sequence

from skillsight.changes.previews import labelled
from skillsight.uris import to_path
from skillsight_model import limits
from skillsight_model.hosts import HOSTS
from skillsight_model.text import on_one_line
from skillsight_model.wording import counted, listed
from skillsight_model.workspace.layout import Layout
from skillsight_protocol import market as wire

_NAMED_FILES = 12
_VERBS = {"install": "Install", "update": "Update", "remove": "Remove"}
_DONE = {"install": "Installed", "update": "Updated", "remove": "Removed"}


def preview_text(
    layout: Layout, changes: Sequence[wire.Change], refused: Sequence[wire.Refusal], done: bool
) -> str:
    """Write a headline for each skill, with its details below, and then the refusals."""
    lines = []
    for change in changes:
        lines.append(f"{_headline(change, done)}\n")
        rows = _outcome(layout, change) if done else _preview(layout, change)
        lines += (labelled(label, text) for label, text in rows)
    for refusal in refused:
        lines.append(f"Refused {on_one_line(refusal.name)}: {on_one_line(refusal.reason)}\n")
    return "".join(lines)


def nothing_locked(is_global: bool) -> str:
    if is_global:
        return "No skill is in the global lock."
    return "No skill is locked in this folder. Those in the home take `--global`."


def _headline(change: wire.Change, done: bool) -> str:
    name = on_one_line(change.name)
    if change.action == "keep":
        return f"Nothing to do for {name}{', which has local changes' * change.modified}."
    if change.action == "skip":
        return f"Skipped {name}, so as to lose no local changes. `--force` goes on, with a backup."
    verb = (_DONE if done else _VERBS)[change.action]
    if change.action == "remove":
        return f"{verb} {name}"
    at = f" at {change.commit[:7]}" if change.commit else ""
    return f"{verb} {name} from {on_one_line(change.source + at)}"


def _preview(layout: Layout, change: wire.Change) -> Iterator[tuple[str, str]]:
    def shown(uri: str) -> str:
        return layout.show(to_path(uri))

    if change.action == "remove":
        uris = (change.uri, *(link.uri for link in change.links))
        yield from (("removes", shown(uri)) for uri in uris if os.path.lexists(to_path(uri)))
    else:
        if change.files:
            yield "writes", f"{shown(change.uri)} ({_amount(change)}): {_files(change.files)}"
            yield "scripts", ", ".join(change.scripts) or "none"
        yield from (
            ("copies" if link.copied else "links", shown(link.uri)) for link in change.links
        )
    if change.modified and change.action in _VERBS:
        yield "backup", "Its local changes are kept in a backup."
    for finding in change.findings:
        place = f"{posixpath.basename(finding.uri)}:{finding.line}"
        yield finding.severity, f"{place} [{finding.code}] {finding.message}"
    yield from (("shadows", shown(loser.uri)) for loser in change.shadows)
    if change.shadowed_by:
        yield "note", f"It is shadowed by {shown(change.shadowed_by.uri)}."
    yield from (("warning", warning) for warning in change.warnings)
    yield from (("note", note) for note in change.notes)


def _outcome(layout: Layout, change: wire.Change) -> Iterator[tuple[str, str]]:
    if change.action in ("install", "update"):
        yield "folder", layout.show(to_path(change.uri))
        yield from (
            ("copied", layout.show(to_path(link.uri))) for link in change.links if link.copied
        )
        labels = [HOSTS[host].label for host in change.hosts]
        yield "seen by", listed(labels) if labels else "no agent"
    if change.backup_uri:
        yield "backup", layout.show(to_path(change.backup_uri))
    yield from (("warning", warning) for warning in change.warnings)
    yield from (("note", note) for note in change.notes)


def _amount(change: wire.Change) -> str:
    size = change.size
    weight = counted(size, "byte") if size < 10 * limits.KIB else f"{size // limits.KIB:,} KiB"
    return f"{counted(len(change.files), 'file')}, {weight}"


def _files(names: Sequence[str]) -> str:
    more = len(names) - _NAMED_FILES
    return ", ".join(names[:_NAMED_FILES]) + (f" and {more:,} more" if more > 0 else "")
