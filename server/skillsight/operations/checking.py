"""Checking skills, and the rules' pages."""

import os
from collections.abc import Callable, Iterator
from functools import cache, partial

from skillsight.operations.findings import Checker
from skillsight.operations.session import Session, implements, require_known
from skillsight.path_wording import quoted_path
from skillsight.uris import to_path, to_uri
from skillsight.workspace.paths import lineage
from skillsight.workspace.workspace import user_settings_file
from skillsight_model.checks.check import is_checked
from skillsight_model.checks.listing import with_listing_findings
from skillsight_model.checks.table import RULES
from skillsight_model.findings import Finding
from skillsight_model.hosts import HOSTS, UPLOAD
from skillsight_model.hosts.table import folder_of_manifest
from skillsight_model.machine import is_within
from skillsight_model.settings import exclusions
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import RootKind
from skillsight_model.skills.samples import is_sample
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Span, line_at
from skillsight_model.wording import counted
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import checking as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

_EXCERPT_CHARACTERS = 2000
_WORTH_MORE_CORES = 300
"""With fewer skills, starting another process costs what it saves."""


@implements(wire.CHECK)
def check(session: Session, params: wire.CheckParams) -> wire.CheckResult:
    if params.since is not None:
        from skillsight.operations.new_findings import only_new  # A plain `check` starts no git.

        return only_new(session, params, check)
    result = (_check_uploads if params.host == UPLOAD else _check_skills)(session, params)
    if passes_over := exclusion(session.workspace.snapshot, params):
        kept = (finding for finding in result.findings if not passes_over(to_path(finding.uri)))
        return result._replace(findings=tuple(kept))
    return result


def _check_uploads(session: Session, params: wire.CheckParams) -> wire.CheckResult:
    from skillsight.uploads.judging import EVIDENCE, is_archive, upload_findings

    zips = [path for path in map(to_path, params.uris) if is_archive(path)]
    others = tuple(uri for uri in params.uris if to_path(uri) not in zips)
    snapshot, skills = session.workspace.snapshot, list[Skill]()
    if others or not zips:
        snapshot, skills = select_skills(session, params._replace(uris=others, host=None))
    findings = map(finding_to_wire, upload_findings(snapshot, skills, zips))
    return wire.CheckResult(tuple(findings), len(skills) + len(zips), notes=(EVIDENCE,))


def _check_skills(session: Session, params: wire.CheckParams) -> wire.CheckResult:
    snapshot, skills = select_skills(session, params)
    findings = list(map(finding_to_wire, Checker(snapshot, params.host).workspace()))
    findings += map(finding_to_wire, _manifest_findings(snapshot, params))
    for of_skill in findings_by_skill(snapshot, skills, params.host):
        findings += of_skill
    findings += map(finding_to_wire, subagent_findings(session, snapshot, params))
    notes = () if params.uris else _note_on_samples(snapshot)
    return wire.CheckResult(tuple(findings), len(skills), notes=notes)


def _manifest_findings(snapshot: Snapshot, params: wire.CheckParams) -> list[Finding]:
    named = [os.path.realpath(to_path(uri)) for uri in params.uris]
    return [
        finding
        for finding in Checker(snapshot, params.host).manifests()
        if not named or any(is_within(finding.path, path) for path in named)
    ]


def subagent_findings(
    session: Session, snapshot: Snapshot, params: wire.CheckParams
) -> list[Finding]:
    named = [os.path.realpath(to_path(uri)) for uri in params.uris]

    def is_named(real: str) -> bool:
        return not named or any(is_within(real, path) for path in named)

    checker = Checker(snapshot, params.host)
    if named and any(map(is_named, checker.subagents)):  # They may ask for a skill from elsewhere.
        checker = Checker(session.workspace.survey(), params.host)
    chosen = (each for real, each in checker.subagents.items() if is_named(real))
    return [finding for each in chosen for finding in checker.subagent(each)]


def _note_on_samples(snapshot: Snapshot) -> tuple[str, ...]:
    top = str(snapshot.layout.folders[0])
    count = sum(is_sample(skill, top) for skill in snapshot.skills.values())
    what = counted(count, "test fixture or template", "test fixtures and templates")
    return (f"Passed over {what}. Name a path to check one.",) if count else ()


def findings_by_skill(
    snapshot: Snapshot, skills: list[Skill], host: str | None
) -> list[list[wire.Finding]]:
    """Many skills are shared among the cores, while this one works out the agents' listings."""
    is_shown = set(skills).__contains__

    def findings(checker: Checker, skill: Skill) -> list[wire.Finding]:
        own = checker.skill(skill, is_shown=is_shown) + checker.shipped_workflows(skill)
        return list(map(finding_to_wire, own))

    in_full = partial(findings, Checker(snapshot, host))
    if len(skills) < _WORTH_MORE_CORES:
        return list(map(in_full, skills))
    from skillsight.cores import map_on_cores

    without_listings = partial(findings, Checker(snapshot, host, with_listings=False))
    carriers = cache(partial(with_listing_findings, snapshot, host))
    found = map_on_cores(without_listings, skills, meanwhile=carriers)
    return [
        in_full(skill) if skill.file.real in carriers() else own
        for skill, own in zip(skills, found, strict=True)
    ]


@implements(wire.RULES)
def rules(session: Session, params: wire.RulesParams) -> wire.RulesResult:
    require_known(params.code, RULES, "a rule")
    chosen = (RULES[rule_code] for rule_code in ([params.code] if params.code else sorted(RULES)))
    return wire.RulesResult(
        tuple(wire.Rule(rule.code, rule.summary, rule.explanation) for rule in chosen)
    )


def select_skills(session: Session, params: wire.CheckParams) -> tuple[Snapshot, list[Skill]]:
    require_known(params.host, HOSTS, "an agent")
    if params.host:
        session.workspace.with_hosts(params.host)
    paths = [to_path(uri) for uri in params.uris]
    if missing := next((path for path in paths if not os.path.lexists(path)), None):
        raise SkillsightError(
            ErrorCode.INVALID_PARAMS, f"{quoted_path(missing)} does not exist.", "Check the path."
        )
    if paths:
        snapshot = session.workspace.include(folder_of_manifest(path) or path for path in paths)
        # What is published of one skill depends on all the others.
        ways = snapshot.published.channels if snapshot.published else ()
        if any(str(way.top) in snapshot.layout.projects for way in ways):
            snapshot = session.workspace.survey()
        chosen = set(_named(snapshot, paths))
    else:
        snapshot = session.workspace.survey()
        chosen = {skill for skill in snapshot.skills.values() if is_checked(snapshot, skill)}
    if passes_over := exclusion(snapshot, params):
        chosen = {skill for skill in chosen if not passes_over(skill.path)}
    return snapshot, sorted(chosen, key=lambda skill: skill.path)


def exclusion(snapshot: Snapshot, params: wire.CheckParams) -> Callable[[str], bool] | None:
    """Whether to pass over a file. To name what the setting excludes is to ask for it."""
    layout = snapshot.layout
    if not (settings := layout.settings.exclude) and not params.exclude:
        return None
    from skillsight_model.checks.exclusion import is_excluded

    given = (exclusions(layout.folders[0], params.exclude),)
    named = map(to_path, params.uris)
    asked_for = [path for path in named if is_excluded(path, settings, os.path.isdir(path))]

    def passes_over(path: str) -> bool:
        is_asked_for = any(is_within(path, folder) for folder in asked_for)
        lists = given if is_asked_for else (*settings, *given)
        return any(is_excluded(way, lists) for way in {path, os.path.realpath(path)})

    return passes_over


def _named(snapshot: Snapshot, paths: list[str]) -> Iterator[Skill]:
    """For each path the skills at or below it, else the one whose folder holds it."""
    below: dict[str, list[Skill]] = {}
    by_folder: dict[str, Skill] = {}
    for skill in snapshot.skills.values():
        if skill.location.root.kind is not RootKind.COMMANDS:
            files = {skill.file.real, *(at.path for at in skill.locations)}
            for above in {step for file in files for step in lineage(file)}:
                below.setdefault(above, []).append(skill)
            if skill.file.bundled:
                by_folder[os.path.dirname(skill.file.real)] = skill
    for path in paths:
        real = os.path.realpath(path)
        around = [by_folder[above] for above in lineage(real) if above in by_folder]
        meant = [*below.get(path, ()), *below.get(real, ())] or around[:1]
        is_settings = path.endswith(".toml") or folder_of_manifest(path)
        if not (meant or os.path.isdir(path) or is_settings or real in Checker(snapshot).subagents):
            message, hint = (
                f"{quoted_path(path)} is no part of a skill.",
                f"Name a SKILL.md or a folder, or a zip with `--host {UPLOAD}`.",
            )
            raise SkillsightError(ErrorCode.INVALID_PARAMS, message, hint)
        meant = [skill for skill in meant if not is_sample(skill, path)]
        # Our built-in skills may lie below a folder too, in a virtual environment.
        yield from (
            skill for skill in meant if not skill.group or is_within(real, skill.location.root.path)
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
                to_uri(related.path),
                *_position(related.document, related.span.start),
                related.message,
            )
            for related in finding.related
        ),
    )


def _position(document: Document, offset: int) -> tuple[int, int]:
    line, column = document.lines.position(offset)
    return line + 1, column + 1
