"""Findings in the terminal. Many of one kind are shown as the first and a list of the others."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from skillsight.cli.layout import Line, cells, hanging, page_width
from skillsight.cli.output import shown
from skillsight.path_wording import slashed
from skillsight.uris import to_path
from skillsight_model.machine import is_within
from skillsight_model.text import on_one_line
from skillsight_model.wording import counted
from skillsight_protocol.checking import Finding, Severity

_COLOURS: dict[Severity, str] = {
    "error": "bold red",
    "warning": "bold yellow",
    "hint": "bold cyan",
}
_SMALLEST_GROUP = 4
_LISTED_PLACES = 9


def totals(findings: Sequence[Finding]) -> str:
    """Such as `1 error, 2 hints`. Empty if there are no findings."""
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(counted(counts[level], level) for level in _COLOURS if counts[level])


def finding_lines(findings: Sequence[Finding], ungrouped: bool = False) -> Iterator[Line]:
    for first, *others in ([finding] for finding in findings) if ungrouped else _groups(findings):
        yield from _in_full(first, others)
        yield []


def _groups(findings: Sequence[Finding]) -> list[list[Finding]]:
    """In the order of their first findings. One that has too few of its like stands alone."""
    in_file = Counter((finding.severity, finding.code, finding.uri) for finding in findings)

    def kind(finding: Finding) -> tuple[str, str, str]:
        rule = finding.severity, finding.code
        if in_file[*rule, finding.uri] >= _SMALLEST_GROUP:
            return *rule, finding.uri
        # A finding without text is about a folder's entry, and its message names that entry.
        root = "" if finding.excerpt else finding.uri.rpartition("/skills/")[0]
        return *rule, root or finding.message

    kinds = list(map(kind, findings))
    sizes = Counter(kinds)
    groups: dict[object, list[Finding]] = {}
    for index, (finding, its_kind) in enumerate(zip(findings, kinds, strict=True)):
        is_grouped = sizes[its_kind] >= _SMALLEST_GROUP
        groups.setdefault(its_kind if is_grouped else index, []).append(finding)
    return list(groups.values())


def _in_full(finding: Finding, others: Sequence[Finding]) -> Iterator[Line]:
    colour, number = _COLOURS[finding.severity], str(finding.line)
    margin = " " * len(number)
    label = f"{finding.severity}[{finding.code}]"
    count = f", {len(others) + 1:,} times in {_extent([finding, *others])}" if others else ""
    yield [(f"{_place(finding)}: ", "bold"), (label, colour), count]
    if finding.excerpt and (finding.line, finding.column) != (finding.end_line, finding.end_column):
        text, (start, end) = finding.excerpt.replace("\t", " "), _marked(finding)
        room = page_width() - len(number) - 6
        left = start - room // 3 if min(end, start + room // 2) > room and start > room // 3 else 0
        before, after = "…" * bool(left) + text[left:start], text[start : left + room]
        yield [(f" {number} | ", "blue"), before + after + "…" * (len(text) > left + room)]
        carets = "^" * max(1, cells(after[: end - start]))
        yield [(f" {margin} | ", "blue"), " " * cells(before), (carets, colour)]
    note: Line = [(f" {margin} = ", "blue")]
    yield from hanging(note, finding.message)
    for other in finding.related:
        yield [*note, (f"{other.message}: {shown(other.uri)}:{other.line}:{other.column}", "dim")]
    if finding.fix and finding.fix.safe:
        yield [*note, (f"Fix: {finding.fix.title}", "green")]
    for like in others[:_LISTED_PLACES]:
        marked = "" if like.message == finding.message else like.excerpt[slice(*_marked(like))]
        yield [*note, f"Also {_place(like)}  {on_one_line(marked)[:60]}".rstrip()]
    if unlisted := len(others[_LISTED_PLACES:]):
        yield [*note, f"And {unlisted:,} more. `--ungrouped` shows each."]


def _place(finding: Finding) -> str:
    return f"{shown(finding.uri)}:{finding.line}:{finding.column}"


def _marked(finding: Finding) -> tuple[int, int]:
    """Where the finding starts and ends in its excerpt."""
    start = finding.column - finding.excerpt_column
    if finding.end_line != finding.line:
        return start, len(finding.excerpt)
    return start, finding.end_column - finding.excerpt_column


def _extent(group: Sequence[Finding]) -> str:
    paths = {to_path(finding.uri) for finding in group}
    if len(paths) == 1:
        return "this file"
    is_here = all(is_within(path, os.getcwd()) for path in paths)
    folder = os.path.relpath(os.path.commonpath(list(paths))) if is_here else os.curdir
    return counted(len(paths), "file") if folder == os.curdir else slashed(folder)
