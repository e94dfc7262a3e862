"""`check` and `rule`."""

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator

from skillsight.cli import reports
from skillsight.cli.layout import Line, cells, hanging, page_width, table
from skillsight.cli.output import Output, here, shown
from skillsight.operations import checking
from skillsight.uris import to_uri
from skillsight_model.wording import counted
from skillsight_protocol import checking as wire

_COLOURS = {"error": "bold red", "warning": "bold yellow", "hint": "bold cyan"}


def check(arguments: Namespace, out: Output) -> int:
    session, uris = here(), tuple(to_uri(os.path.abspath(path)) for path in arguments.paths)
    mended = None
    if arguments.fix or arguments.diff:
        mended = checking.fix(session, wire.FixParams(uris, arguments.host, dry_run=arguments.diff))
        result, fixed = wire.CheckResult(mended.findings, mended.checked), mended.fixed
    else:
        result, fixed = checking.check(session, wire.CheckParams(uris, arguments.host)), ()

    if arguments.format == "json":
        out.json(mended or result)
    elif arguments.format == "sarif":
        out.data(reports.sarif(result, checking.rules(session, wire.RulesParams())))
    elif arguments.format == "github":
        out.lines([reports.github_annotation(each)] for each in result.findings)
    elif arguments.diff:
        out.text("".join(each.diff for each in fixed))
        out.note(f"`--fix` would change {counted(len(fixed), 'file')}.")
    else:
        out.lines(
            [("fixed ", "bold green"), f"{shown(each.uri)}: {', '.join(each.codes)}"]
            for each in fixed
        )
        out.lines(_report(result, spaced=bool(fixed), offer_fix=not arguments.fix))
    return int(any(each.severity == "error" for each in result.findings))


def _report(result: wire.CheckResult, spaced: bool, offer_fix: bool) -> Iterator[Line]:
    if spaced:
        yield []
    for finding in result.findings:
        yield from _excerpt(finding)
        yield []
    counts = Counter(each.severity for each in result.findings)
    found = ", ".join(
        counted(counts[each], each) for each in ("error", "warning", "hint") if counts[each]
    )
    summary = f"Checked {counted(result.checked, 'skill')}: {found or 'no findings'}."
    if fixable := sum(1 for each in result.findings if each.fix and each.fix.safe):
        summary += (
            f" `--fix` mends {fixable:,}."
            if offer_fix
            else " Name a linked or installed skill to fix it."
        )
    if not result.checked:
        summary += (
            " Skills at home are checked when named, as in `skillsight check ~/.claude/skills`."
        )
    yield [(summary, "bold")]


def _excerpt(finding: wire.Finding) -> Iterator[Line]:
    colour, number = _COLOURS[finding.severity], str(finding.line)
    margin = " " * len(number)
    place = f"{shown(finding.uri)}:{finding.line}:{finding.column}: "
    yield [(place, "bold"), (f"{finding.severity}[{finding.code}]", colour)]
    if finding.excerpt and (finding.line, finding.column) != (finding.end_line, finding.end_column):
        text, start = finding.excerpt.replace("\t", " "), finding.column - finding.excerpt_column
        end = (
            finding.end_column - finding.excerpt_column
            if finding.end_line == finding.line
            else len(text)
        )
        room = page_width() - len(number) - 6
        left = start - room // 3 if min(end, start + room // 2) > room and start > room // 3 else 0
        before, after = "…" * bool(left) + text[left:start], text[start : left + room]
        yield [(f" {number} | ", "blue"), before + after + "…" * (len(text) > left + room)]
        carets = "^" * max(1, cells(after[: end - start]))
        yield [(f" {margin} | ", "blue"), " " * cells(before), (carets, colour)]
    note: Line = [(f" {margin} = ", "blue")]
    yield from hanging(note, finding.message)
    for each in finding.related:
        yield [*note, (f"{each.message}: {shown(each.uri)}:{each.line}:{each.column}", "dim")]
    if finding.fix and finding.fix.safe:
        yield [*note, (f"Fix: {finding.fix.title}", "green")]


def rule(arguments: Namespace, out: Output) -> int:
    result = checking.rules(here(), wire.RulesParams(arguments.code))
    if out.as_json:
        out.json(result)
    elif arguments.code:
        (found,) = result.rules
        out.lines([[(found.code, "bold"), f": {found.summary}"], [], [found.explanation]])
    else:
        out.lines(
            table(
                [("CODE", "WHAT IT REPORTS"), *((each.code, each.summary) for each in result.rules)]
            )
        )
    return 0
