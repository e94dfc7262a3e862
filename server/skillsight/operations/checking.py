"""Checking, fixing, and the rules' pages."""

import os
from collections.abc import Iterator
from pathlib import Path

from skillsight.operations.findings import Checker
from skillsight.operations.session import Session, implements, require_known
from skillsight.uris import to_path, to_uri
from skillsight.workspace.disk import DiskFiles, replace_file
from skillsight.workspace.paths import lineage
from skillsight.workspace.workspace import user_settings_file
from skillsight_model.checks.check import is_checked
from skillsight_model.checks.fixing import fix_skill
from skillsight_model.checks.table import RULES
from skillsight_model.findings import Finding
from skillsight_model.hosts import HOSTS
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, table
from skillsight_model.machine import is_within
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import RootKind
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Span, line_at
from skillsight_model.wording import code
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import checking as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

_EXCERPT_CHARACTERS = 2000


@implements(wire.CHECK)
def check(session: Session, params: wire.CheckParams) -> wire.CheckResult:
    snapshot, skills = _select(session, params)
    checker = Checker(snapshot, params.host)
    findings = checker.workspace()
    for skill in skills:
        findings += checker.skill(skill) + checker.shipped_workflows(skill)
    return wire.CheckResult(tuple(map(finding_to_wire, findings)), len(skills))


@implements(wire.FIX)
def fix(session: Session, params: wire.FixParams) -> wire.FixResult:
    selection = wire.CheckParams(params.uris, params.host)
    snapshot, skills = _select(session, selection)
    if not params.uris:
        installed = _installed(snapshot)
        skills = [
            each
            for each in skills
            if snapshot.layout.in_project(each.file.real)
            and each.file.real_folder_name not in installed
        ]
    fixed = []
    for skill in skills:
        mended, findings = fix_skill(snapshot, skill, os.path.exists, params.host)
        for (path, before), (_, after) in zip(_documents(skill), _documents(mended), strict=True):
            if before.text != after.text:
                if not params.dry_run:
                    _write(path, before, after)
                codes = tuple(each.code for each in findings if each.path == path)
                fixed.append(
                    wire.FixedFile(
                        to_uri(path), codes, _diff(snapshot.layout.show(path), before, after)
                    )
                )
    session.workspace.refresh({os.path.realpath(to_path(each.uri)) for each in fixed})
    left = check(session, selection)
    return wire.FixResult(left.findings, left.checked, tuple(fixed))


@implements(wire.RULES)
def rules(session: Session, params: wire.RulesParams) -> wire.RulesResult:
    require_known(params.code, RULES, "a rule")
    chosen = (RULES[rule_code] for rule_code in ([params.code] if params.code else sorted(RULES)))
    return wire.RulesResult(
        tuple(wire.Rule(rule.code, rule.summary, rule.explanation) for rule in chosen)
    )


def _select(session: Session, params: wire.CheckParams) -> tuple[Snapshot, list[Skill]]:
    require_known(params.host, HOSTS, "an agent")
    if params.host:
        session.workspace.with_hosts(params.host)
    paths = [to_path(uri) for uri in params.uris]
    if missing := next((path for path in paths if not os.path.lexists(path)), None):
        raise SkillsightError(
            ErrorCode.INVALID_PARAMS, f"{code(missing, 400)} does not exist.", "Check the path."
        )
    if paths:
        snapshot = session.workspace.include(paths)
        chosen = set(_named(snapshot, paths))
    else:
        snapshot = session.workspace.survey()
        chosen = {skill for skill in snapshot.skills.values() if is_checked(snapshot, skill)}
    return snapshot, sorted(chosen, key=lambda skill: skill.path)


def _named(snapshot: Snapshot, paths: list[str]) -> Iterator[Skill]:
    """For each path the skills at or below it, else the one whose folder holds it."""
    below: dict[str, list[Skill]] = {}
    by_folder: dict[str, Skill] = {}
    for skill in snapshot.skills.values():
        if skill.location.root.kind is not RootKind.COMMANDS:
            files = {skill.file.real, *(at.path for at in skill.locations)}
            for each in {step for file in files for step in lineage(file)}:
                below.setdefault(each, []).append(skill)
            if skill.file.bundled:
                by_folder[os.path.dirname(skill.file.real)] = skill
    for path in paths:
        real = os.path.realpath(path)
        around = [by_folder[each] for each in lineage(real) if each in by_folder]
        found = [*below.get(path, ()), *below.get(real, ())] or around[:1]
        if not found and not os.path.isdir(path) and not path.endswith(".toml"):
            message, hint = (
                f"{code(path, 400)} is no part of a skill.",
                "Name a SKILL.md, or a folder.",
            )
            raise SkillsightError(ErrorCode.INVALID_PARAMS, message, hint)
        # Our built-in skills may lie below a folder too, in a virtual environment.
        yield from (
            each for each in found if not each.group or is_within(real, each.location.root.path)
        )


def _installed(snapshot: Snapshot) -> set[str]:
    """The skills that a lock owns. An edit would be lost at their next update."""
    layout = snapshot.layout
    reader = SettingsFiles(DiskFiles(layout.guarded))
    locks = (
        Path(folder, "skills-lock.json") for folder in (*map(str, layout.folders), *layout.projects)
    )
    return {name for lock in locks for name in table(reader.table(lock), "skills")}


def _documents(skill: Skill) -> Iterator[tuple[str, Document]]:
    yield skill.path, skill.document
    for companion in sorted(skill.file.companions, key=lambda companion: companion.name):
        yield companion.path, companion.document


def _write(path: str, before: Document, after: Document) -> None:
    try:
        if Path(path).read_bytes() != before.text.encode():
            raise SkillsightError(
                ErrorCode.IO_FAILED, f"{code(path, 400)} changed meanwhile.", "Try again."
            )
        replace_file(path, after.text.encode())
    except OSError as error:
        message = f"{code(path, 400)} could not be written ({error.strerror}), and is as it was."
        raise SkillsightError(
            ErrorCode.IO_FAILED, message, "Check its folder's permissions and the free space."
        ) from error


def _diff(path: str, before: Document, after: Document) -> str:
    from difflib import unified_diff
    from io import StringIO

    old, new = (StringIO(each.text, newline="\n").readlines() for each in (before, after))
    lines = unified_diff(old, new, f"a/{path}", f"b/{path}")
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def finding_to_wire(finding: Finding) -> wire.Finding:
    document = finding.document
    line = line_at(document.text, finding.span.start)
    # A credential may have been pasted into the user's settings by mistake.
    line = (
        Span(finding.span.start, finding.span.start)
        if finding.path == str(user_settings_file())
        else line
    )
    start = max(line.start, finding.span.start - _EXCERPT_CHARACTERS // 2)
    return wire.Finding(
        to_uri(finding.path),
        *_position(document, finding.span.start),
        *_position(document, finding.span.end),
        code=finding.code,
        severity=finding.severity.value,
        message=finding.message,
        hosts=finding.hosts,
        excerpt=document.text[start : min(line.end, start + _EXCERPT_CHARACTERS)],
        excerpt_column=start - line.start + 1,
        fix=wire.OfferedFix(finding.fix.title, finding.fix.safe) if finding.fix else None,
        related=tuple(
            wire.Related(
                to_uri(each.path), *_position(each.document, each.span.start), each.message
            )
            for each in finding.related
        ),
    )


def _position(document: Document, offset: int) -> tuple[int, int]:
    line, column = document.lines.position(offset)
    return line + 1, column + 1
