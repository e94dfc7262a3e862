"""Applying the safe fixes to saved files. A file that cannot be written costs only its own."""

import os
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from skillsight.changes.history import Recording
from skillsight.changes.plans import plan_change, require_writable
from skillsight.changes.previews import patch, run_bit_header
from skillsight.changes.steps import Write
from skillsight.operations.changing import changing
from skillsight.operations.checking import check, exclusion, select_skills, subagent_findings
from skillsight.operations.findings import Checker
from skillsight.operations.session import Session, implements
from skillsight.uris import to_path, to_uri
from skillsight.workspace.installed import Locks
from skillsight_model.checks.fixing import fix_skill
from skillsight_model.findings import Finding
from skillsight_model.hosts import UPLOAD
from skillsight_model.machine import is_within
from skillsight_model.skills.document import Document
from skillsight_model.skills.scripts import repaired
from skillsight_model.skills.skill import Skill
from skillsight_model.text import apply_edits
from skillsight_model.wording import sentence
from skillsight_model.workspace.layout import Layout
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import checking as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


class _FileFix(NamedTuple):
    skill: Skill | None
    path: str
    before: bytes
    after: bytes
    codes: tuple[str, ...]
    sets_run_bit: bool = False


@implements(wire.FIX)
def fix(session: Session, params: wire.FixParams) -> wire.FixResult:
    selection = wire.CheckParams(params.uris, params.host, params.exclude)
    host = None if params.host == UPLOAD else params.host  # Its fixes are the specification's.
    snapshot, skills = select_skills(session, selection._replace(host=host))
    layout, named = snapshot.layout, [to_path(uri) for uri in params.uris]
    of_subagents = subagent_findings(session, snapshot, selection._replace(host=host))
    fixes = [*_fixes_in_subagents(of_subagents), *_fixes_of(snapshot, skills, host)]
    if passes_over := exclusion(snapshot, selection):
        fixes = [file_fix for file_fix in fixes if not passes_over(file_fix.path)]
    if params.only is not None:
        fixes = [file_fix for file_fix in fixes if file_fix.path == to_path(params.only)]
    failures: dict[str, str] = {}
    if not named:
        fixes = list(_in_own_skills(layout, fixes, failures))
    if fixes and not params.dry_run:
        with changing(session, "Apply the safe fixes") as change:
            for file_fix in fixes:
                if reason := _write(change, layout, file_fix, named):
                    failures[file_fix.path] = reason
    left = check(session, selection)
    return wire.FixResult(
        left.findings,
        left.checked,
        tuple(_to_wire(layout, file_fix) for file_fix in fixes if file_fix.path not in failures),
        tuple(wire.UnfixedFile(to_uri(path), reason) for path, reason in failures.items()),
    )


def _fixes_of(snapshot: Snapshot, skills: list[Skill], host: str | None) -> Iterator[_FileFix]:
    """Scripts come last, and once each, since several skills may call one."""
    checker = Checker(snapshot)
    scripts: dict[str, _FileFix] = {}
    for skill in skills:
        mended, findings = fix_skill(snapshot, skill, checker.exists, host, checker.read_script)
        in_text = [finding for finding in findings if finding.fix and finding.fix.edits]
        for (path, before), (_, after) in zip(_documents(skill), _documents(mended), strict=True):
            if before.text != after.text:
                codes = tuple(finding.code for finding in in_text if finding.path == path)
                yield _FileFix(skill, path, before.text.encode(), after.text.encode(), codes)
        for finding in findings:
            if finding.fix and finding.fix.script:
                path, repair = finding.fix.script
                real = os.path.realpath(path)
                so_far = scripts.get(real) or _untouched_script(skill, path)
                scripts[real] = so_far._replace(
                    after=repaired(so_far.after, repair),
                    codes=(finding.code,),
                    sets_run_bit=so_far.sets_run_bit or repair == "run bit",
                )
    # In a patch, the header of a run bit alone would be taken for that of the next plain diff.
    yield from sorted(scripts.values(), key=lambda file_fix: file_fix.sets_run_bit)


def _untouched_script(skill: Skill, path: str) -> _FileFix:
    data = Path(path).read_bytes()
    return _FileFix(skill, path, data, data, ())


def _fixes_in_subagents(findings: list[Finding]) -> Iterator[_FileFix]:
    safe = [finding for finding in findings if finding.fix and finding.fix.safe]
    for path, in_file in groupby(safe, key=lambda finding: finding.path):
        mended = list(in_file)
        edits = (edit for finding in mended if finding.fix for edit in finding.fix.edits)
        text, codes = mended[0].document.text, tuple(finding.code for finding in mended)
        yield _FileFix(None, path, text.encode(), apply_edits(text, edits).encode(), codes)


def _documents(skill: Skill) -> Iterator[tuple[str, Document]]:
    yield skill.path, skill.document
    for companion in sorted(skill.file.companions, key=lambda companion: companion.name):
        yield companion.path, companion.document


def _in_own_skills(
    layout: Layout, fixes: list[_FileFix], failures: dict[str, str]
) -> Iterator[_FileFix]:
    """Leave out files beyond the project, and installed skills, whose next update would skip them.

    Where a lock cannot be read, any skill in its roots may be installed, and goes to `failures`.
    """
    locks = Locks(layout)
    for file_fix in fixes:
        try:
            is_near = layout.in_project(os.path.realpath(file_fix.path))
            if is_near and not (file_fix.skill and locks.owner(file_fix.skill)):
                yield file_fix
        except SkillsightError as error:
            failures[file_fix.path] = error.with_hint


def _write(change: Recording, layout: Layout, file_fix: _FileFix, named: list[str]) -> str | None:
    """Returns why the file is as it was, if it is."""
    real = Path(os.path.realpath(file_fix.path))
    try:
        if file_fix.skill:
            _require_root_inside(layout, file_fix.skill, named)
        else:
            require_writable(layout, file_fix.path, str(real))
        write = Write(
            real, file_fix.after, based_on=file_fix.before, sets_run_bit=file_fix.sets_run_bit
        )
        change.apply(plan_change(layout, change.title, [write]))
    except SkillsightError as error:
        if error.code is ErrorCode.CANCELED:
            raise
        return error.with_hint
    except OSError as error:
        cause = sentence(error.strerror or str(error))
        return f"{cause} Check its folder's permissions and the free space."
    return None


def _require_root_inside(layout: Layout, skill: Skill, named: list[str]) -> None:
    """Naming a linked skill asks for its fix. A whole root that leads out is easily missed."""
    for location in skill.locations:
        if any(is_within(location.path, path) for path in named):
            require_writable(layout, location.root.path, os.path.realpath(location.root.path))


def _to_wire(layout: Layout, file_fix: _FileFix) -> wire.FixedFile:
    # git applies no patch through a link.
    name = layout.show(os.path.realpath(file_fix.path))
    diff = patch(name, file_fix.before, file_fix.after)
    if file_fix.sets_run_bit:
        diff = run_bit_header(name) + diff
    return wire.FixedFile(to_uri(file_fix.path), file_fix.codes, diff)
