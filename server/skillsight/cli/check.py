"""`check` and `rule`."""

import os
from argparse import Namespace
from collections.abc import Iterator

from skillsight.cli import reports
from skillsight.cli.findings_report import finding_lines, totals
from skillsight.cli.layout import Line, hanging, table
from skillsight.cli.output import Output, here, shown
from skillsight.operations import checking
from skillsight.uris import to_uri
from skillsight_model.wording import counted
from skillsight_protocol import checking as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

_FAILING = {
    "never": (),
    "error": ("error",),
    "warning": ("error", "warning"),
    "hint": ("error", "warning", "hint"),
}


def check(arguments: Namespace, out: Output) -> int:
    session, uris = here(), tuple(to_uri(os.path.abspath(path)) for path in arguments.paths)
    host, exclude, mended = arguments.host, tuple(arguments.exclude), None
    if arguments.fix or arguments.diff:
        if arguments.since is not None:
            message = "`--since` only reports, and the fixes would mend old findings too."
            raise SkillsightError(ErrorCode.INVALID_PARAMS, message, "Name the skills to fix.")
        from skillsight.operations.fixing import fix  # A plain `check` starts without the journal.

        mended = fix(session, wire.FixParams(uris, host, arguments.diff, exclude))
        result, fixed = wire.CheckResult(mended.findings, mended.checked), mended.fixed
    else:
        params = wire.CheckParams(uris, host, exclude, arguments.since)
        result, fixed = checking.check(session, params), ()

    if arguments.format == "json":
        out.json(mended or _for_json(result, arguments.since))
    elif arguments.format == "sarif":
        out.data(reports.sarif(result, checking.rules(session, wire.RulesParams())))
    elif arguments.format == "github":
        out.lines([reports.github_annotation(finding)] for finding in result.findings)
    elif arguments.diff:
        out.text("".join(file.diff for file in fixed))
        out.note(f"`--fix` would change {counted(len(fixed), 'file')}.")
    else:
        out.lines(
            [("fixed ", "bold green"), f"{shown(file.uri)}: {', '.join(file.codes)}"]
            for file in fixed
        )
        out.lines(_report(result, bool(fixed), _fix_advice(result, mended), arguments.ungrouped))
    failed = mended.failed if mended else ()
    for file in () if out.as_json else failed:
        out.note(f"skillsight: {shown(file.uri)} is not fixed. {file.reason}")
    for note in result.notes if arguments.format in ("sarif", "github") else ():
        out.note(note)
    failing = _FAILING[arguments.fail_on]
    return int(bool(failed) or any(finding.severity in failing for finding in result.findings))


def _for_json(result: wire.CheckResult, since: str | None) -> dict[str, object]:
    """A check that compares with nothing and has nothing to note has neither field."""
    fields: dict[str, object] = {"findings": list(result.findings), "checked": result.checked}
    if since is not None:
        fields["known"] = result.known
    if result.notes:
        fields["notes"] = list(result.notes)
    return fields


def _fix_advice(result: wire.CheckResult, mended: wire.FixResult | None) -> str:
    failed = {file.uri for file in mended.failed} if mended else set()
    fixable = [finding.uri for finding in result.findings if finding.fix and finding.fix.safe]
    if failed.issuperset(fixable):
        return ""
    if mended:
        return " Name a linked or installed skill to fix it."
    return f" `--fix` mends {len(fixable):,}."


def _report(result: wire.CheckResult, spaced: bool, advice: str, ungrouped: bool) -> Iterator[Line]:
    if spaced:
        yield []
    yield from finding_lines(result.findings, ungrouped)
    found = totals(result.findings) or ("no new findings" if result.known else "no findings")
    summary = f"Checked {counted(result.checked, 'skill')}: {found}."
    if result.known:
        summary += f" Left out {counted(result.known, 'older finding')}."
    summary += advice
    if not result.checked:
        summary += (
            " Skills at home are checked when named, as in `skillsight check ~/.claude/skills`."
        )
    yield [(summary, "bold")]
    for note in result.notes:
        yield from hanging([], note)


def rule(arguments: Namespace, out: Output) -> int:
    result = checking.rules(here(), wire.RulesParams(arguments.code))
    if out.as_json:
        out.json(result)
    elif arguments.code:
        (page,) = result.rules
        out.lines([[(page.code, "bold"), f": {page.summary}"], [], [page.explanation]])
    else:
        out.lines(
            table(
                [("CODE", "WHAT IT REPORTS"), *((page.code, page.summary) for page in result.rules)]
            )
        )
    return 0
