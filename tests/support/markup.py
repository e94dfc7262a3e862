"""Workspaces written out in a test. `«severity code|text»` marks a finding, and `‸` the cursor."""

import re

from skillsight_model.text import Lines
from tests.support.world import split_files

_MARK = re.compile(r"«(?:(\w+ [\w-]+)\|)?|»|‸")


def unmark(marked):
    """The plain text, each marked span as (label, start, end), and the cursor's offset."""
    text, spans, opened, cursor, kept = "", [], [], None, 0
    for mark in _MARK.finditer(marked):
        text, kept = text + marked[kept : mark.start()], mark.end()
        if mark[0] == "‸":
            cursor = len(text)
        elif mark[0] == "»":
            spans.append((*opened.pop(), len(text)))
        else:
            opened.append((mark[1], len(text)))
    return text + marked[kept:], spans, cursor


def unpack(world, archive):
    """Write an archive without its marks. Returns `unmark`'s answer for each file."""
    files = {}
    for name, marked in split_files(archive).items():
        if " -> " in name:
            world.link(*name.split(" -> "))
        else:
            files[name] = unmark(marked)
            world.write(name, files[name][0])
    return files


def check_findings(world, archive, *arguments):
    """`check` reports exactly what is marked. Returns the findings."""
    expected = []
    for name, (text, spans, _) in unpack(world, archive).items():
        for label, *edges in spans:
            start, end = (tuple(n + 1 for n in Lines(text).position(edge)) for edge in edges)
            expected.append((name, start, end, label))
    findings = world.findings(*arguments)
    found = [
        (
            world.short(finding["path"]),
            (finding["line"], finding["column"]),
            (finding["endLine"], finding["endColumn"]),
            f"{finding['severity']} {finding['code']}",
        )
        for finding in findings
    ]
    assert sorted(found) == sorted(expected)
    return findings
