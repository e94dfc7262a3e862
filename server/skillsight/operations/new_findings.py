"""`check --since`: the same check on an earlier commit, and what is left when both are compared."""

import os
from collections.abc import Callable
from functools import cache

from skillsight.operations.session import Session
from skillsight.revisions.past import Past, at_revision, find_revision
from skillsight.uris import to_path, to_uri
from skillsight.workspace.disk import read_guarded
from skillsight_model.checks.novelty import Occurrence, moves, new_among
from skillsight_model.rules import Severity
from skillsight_model.skills.document import Document
from skillsight_model.text import LINE_BREAK
from skillsight_protocol import checking as wire
from skillsight_protocol.errors import SkillsightError

_Check = Callable[[Session, wire.CheckParams], wire.CheckResult]
_Lines = Callable[[str], list[str]]


def only_new(session: Session, params: wire.CheckParams, check: _Check) -> wire.CheckResult:
    revision = find_revision(session.workspace, params.since or "")
    result = check(session, params._replace(since=None))
    if not result.findings:
        return result
    with at_revision(session.workspace, revision) as past:
        guarded = session.workspace.snapshot.layout.guarded

        @cache
        def lines_of(path: str) -> list[str]:
            read = read_guarded(path, (*guarded, str(past.stand_in.copy)))
            return LINE_BREAK.split(read.text) if isinstance(read, Document) else []

        now = [_occurrence(finding, lines_of) for finding in result.findings]
        before = _old_findings(past, params, check, lines_of)
        moved = _moved_files(past, before, now, lines_of)
        before = [old._replace(path=moved.get(old.path) or past.now(old.path)) for old in before]
    new = tuple(result.findings[index] for index in new_among(now, before))
    return result._replace(
        findings=new, known=len(now) - len(new), notes=(*result.notes, *past.notes)
    )


def _old_findings(
    past: Past, params: wire.CheckParams, check: _Check, lines_of: _Lines
) -> list[Occurrence]:
    """A named path that the commit lacks may have been moved, so the whole project is checked."""
    session = Session(past.workspace)
    named = [past.then(to_path(uri)) for uri in params.uris]
    uris = tuple(to_uri(path) for path in named if os.path.lexists(path))
    selections = [uris] if len(uris) == len(named) else [(), uris] if uris else [()]
    findings: dict[wire.Finding, None] = {}
    for selection in selections:
        try:
            result = check(session, wire.CheckParams(selection, params.host))
        except SkillsightError as error:
            if not error.is_wrong_use:
                raise
            result = check(session, wire.CheckParams(host=params.host))  # It was no skill yet.
        findings |= dict.fromkeys(result.findings)
    copy, top = str(past.stand_in.copy), str(past.stand_in.top)
    found = (
        _occurrence(finding._replace(message=finding.message.replace(copy, top)), lines_of)
        for finding in findings
    )
    return [old for old in found if _is_committed(past, old)]


def _is_committed(past: Past, old: Occurrence) -> bool:
    """False for a finding in a line of our settings that only today's file has."""
    committed = past.own_settings.get(old.path)
    return committed is None or old.line in map(str.strip, committed.splitlines())


def _moved_files(
    past: Past, before: list[Occurrence], now: list[Occurrence], lines_of: _Lines
) -> dict[str, str]:
    def texts(found: list[Occurrence], counterpart: Callable[[str], str]) -> dict[str, str]:
        paths = {occurrence.path for occurrence in found}
        alone = (path for path in paths if not _is_same_entry(path, counterpart(path)))
        return {path: "\n".join(lines_of(path)) for path in alone}

    return moves(texts(before, past.now), texts(now, past.then))


def _is_same_entry(path: str, counterpart: str) -> bool:
    """A skill that is moved often leaves a link behind."""
    return os.path.lexists(counterpart) and (os.path.realpath(path) == path) == (
        os.path.realpath(counterpart) == counterpart
    )


def _occurrence(finding: wire.Finding, lines_of: _Lines) -> Occurrence:
    path, start = to_path(finding.uri), finding.column - finding.excerpt_column
    end = finding.end_column - finding.excerpt_column if finding.end_line == finding.line else None
    return Occurrence(
        path,
        finding.code,
        Severity(finding.severity),
        frozenset(finding.hosts),
        finding.message,
        finding.excerpt[start:end],
        finding.excerpt.strip(),
        tuple(lines_of(path)[max(0, finding.line - 2) : finding.line + 1]),
    )
