"""Running the rules, and turning them off."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from skillsight_model import limits
from skillsight_model.checks.adapters import adapter_remarks, is_adapter
from skillsight_model.checks.clashes import NESTED_RULE
from skillsight_model.checks.listing import overrun
from skillsight_model.checks.loading import SIDECAR_RULE, fault_remarks, sidecar_remarks
from skillsight_model.checks.references import NEAR_MISS_RULE, near_misses, referring
from skillsight_model.checks.services import FileProblem, call_remarks, declaration_remarks
from skillsight_model.checks.subject import LINTS, Subject, subject_of
from skillsight_model.hosts.host import Complaint
from skillsight_model.rules import RULES, Finding, Remark, Severity, register
from skillsight_model.services.registry import Services
from skillsight_model.settings import OFF
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.roots import Level, RootKind
from skillsight_model.skills.skill import Skill
from skillsight_model.text import START, Edit, Fix, Span, line_at, newline_of
from skillsight_model.wording import code, counted, nearest
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.standing import contenders
from skillsight_model.workspace.verdicts import last_folder_visited, unread_fault

_IGNORE = re.compile(
    r"(?:#|<!--)[ \t]*skillsight:[ \t]*ignore\b([\w \t,-]*?)[ \t]*(?:-->|$|\r)", re.M
)

SETTING_RULE, LIMIT_RULE = "bad-setting", "limit-reached"
register(
    SETTING_RULE,
    """A setting is unknown, has a bad value, or stands in a file that does not parse.

    This covers Skillsight's own settings and its `skillsight: ignore` comments, where the nearest
    valid name is given, and those settings files of the agents in use that bear on skills.
    """,
)
register(
    LIMIT_RULE,
    """There is more than Skillsight looks at or shows.

    A scan visits at most 250,000 entries under one root, and at most 500 findings are shown for one
    file. The rest of the workspace is not affected.
    """,
)


def is_checked(snapshot: Snapshot, skill: Skill) -> bool:
    """Whether a skill is one of the project's files, which are checked without being named."""
    root = skill.location.root
    if root.kind is RootKind.COMMANDS or root.level in (Level.HOME, Level.BUILTIN):
        return False
    return snapshot.layout.in_project(skill.path) and (root.level is Level.PROJECT or root.listed)


def check_skill(
    snapshot: Snapshot, skill: Skill, exists: Callable[[str], bool], host: str | None = None
) -> list[Finding]:
    """The findings in a skill's file and its sidecar. `host` narrows them to one agent."""
    subject = subject_of(snapshot, skill, exists, host)
    if host and not subject.readers:
        return []
    rules = snapshot.layout.settings.rules
    findings = settle(skill.path, skill.document, _remarks(subject), rules)
    if (sidecar := skill.file.sidecar) and not skill.location.nested:
        remarks = ((SIDECAR_RULE, each) for each in sidecar_remarks(subject, sidecar))
        findings += settle(sidecar.path, sidecar.document, remarks, rules)
    return findings


def _remarks(subject: Subject) -> Iterator[tuple[str, Remark]]:
    skill = subject.skill
    if skill.location.nested:
        codes: Iterable[str] = () if skill.loose else [NESTED_RULE]
        if skill.loose and skill.document.front.fields:  # A published skill's own sub-skill.
            yield from (
                each for each in fault_remarks(subject) if each[1].severity is Severity.ERROR
            )
    else:
        yield from fault_remarks(subject)
        codes = () if unread_fault(skill.file) or skill.document.garbled else LINTS
    for each in codes:
        if subject.snapshot.layout.settings.rules.get(each) != OFF:
            yield from ((each, remark) for remark in LINTS[each](subject))


def check_service(snapshot: Snapshot, services: Services, skill: Skill) -> list[Finding]:
    """The findings in a skill's `service.yaml`."""
    file, rules = skill.file.service, snapshot.layout.settings.rules
    return (
        settle(file.path, file.document, declaration_remarks(services, skill), rules)
        if file
        else []
    )


def check_calls(
    snapshot: Snapshot, services: Services, path: str, document: Document, file_problem: FileProblem
) -> list[Finding]:
    remarks = call_remarks(services, document, file_problem)
    found = settle(path, document, remarks, snapshot.layout.settings.rules)
    return [each for each in found if each.code != SETTING_RULE]  # Those come with the others.


def check_markdown(snapshot: Snapshot, path: str, document: Document) -> list[Finding]:
    """The findings in a file that is no skill, but may refer to some."""
    remarks = ((NEAR_MISS_RULE, each) for each in near_misses(snapshot, document))
    return settle(path, document, remarks, snapshot.layout.settings.rules)


def check_yaml(snapshot: Snapshot, path: str, document: Document) -> list[Finding]:
    """The findings in a YAML file that is known by its content, wherever it lies."""
    if not is_adapter(document):
        return []
    return settle(path, document, adapter_remarks(document), snapshot.layout.settings.rules)


def check_workspace(snapshot: Snapshot) -> list[Finding]:
    """The findings that belong to no skill."""
    rules = snapshot.layout.settings.rules
    by_file: dict[tuple[str, str], list[Complaint]] = {}
    for complaint in snapshot.layout.complaints():
        by_file.setdefault((complaint.path, complaint.text), []).append(complaint)
    findings = []
    for (path, text), complaints in by_file.items():
        remarks = (
            Remark(
                Span(each.offset, line_at(text, each.offset).end), Severity.WARNING, each.message
            )
            for each in complaints
        )
        findings += settle(path, Document(text), ((SETTING_RULE, each) for each in remarks), rules)
    message = (
        f"This folder has more than {limits.ROOT_ENTRIES:,} entries, so Skillsight stopped "
        "there and may "
        "have missed skills. Move what is no skill elsewhere, or have git ignore it."
    )
    for path in sorted(snapshot.cut_short):
        findings += settle(
            path, EMPTY, [(LIMIT_RULE, Remark(START, Severity.WARNING, message))], rules
        )
    return findings


def settle(
    path: str, document: Document, remarks: Iterable[tuple[str, Remark]], rules: Mapping[str, str]
) -> list[Finding]:
    """Apply the settings and the file's own comments, then put what is left in order."""
    ignored, unknown = _ignored(document)
    findings = [
        Finding(
            path, document, rule, each._replace(severity=Severity(rules.get(rule, each.severity)))
        )
        for rule, each in (*remarks, *unknown)
        if rule not in ignored and rules.get(rule) != OFF
    ]
    findings.sort(key=lambda each: (each.remark.span, each.code))
    if rest := findings[limits.FINDINGS_PER_FILE :]:
        # It stands for the rest, so that an error among them still fails the check.
        worst = min((each.remark.severity for each in rest), key=list(Severity).index)
        message = (
            f"{counted(len(rest), 'more finding')} from here on. Mend those above to see them."
        )
        findings[limits.FINDINGS_PER_FILE :] = [
            Finding(path, document, LIMIT_RULE, Remark(rest[0].remark.span, worst, message))
        ]
    return findings


def _ignored(document: Document) -> tuple[set[str], list[tuple[str, Remark]]]:
    """The codes in `skillsight: ignore` comments, and a remark for each that is no rule's."""
    ignored, unknown = set(), []
    for comment in _IGNORE.finditer(document.text) if "skillsight:" in document.text else ():
        if document.body.in_code(comment.start()):
            continue
        for word in re.compile(r"[\w-]+").finditer(document.text, *comment.span(1)):
            ignored.add(word[0])
            if word[0] not in RULES:
                message = (
                    f"{code(word[0])} is no rule. The nearest is "
                    f"{code(nearest(word[0], RULES) or '')}."
                )
                unknown.append(
                    (SETTING_RULE, Remark(Span(*word.span()), Severity.WARNING, message))
                )
    return ignored, unknown


def affected(old: Snapshot, new: Snapshot, changed: Iterable[str]) -> set[str]:
    """The real paths of the skills whose findings may differ after those in `changed` did."""
    if old.layout is not new.layout or _cutoffs(old) != _cutoffs(new):
        return {*old.skills, *new.skills}
    reals = set(changed)
    versions = [skill for real in reals for each in (old, new) if (skill := each.skills.get(real))]
    reals |= new.namesakes(versions)
    if any(
        skill.file.service for skill in versions
    ):  # Any other may have had, or now have, its id.
        reals.update(real for real, skill in new.skills.items() if skill.file.service)
    names = {name for skill in versions for name in skill.stems()}
    reals |= referring(
        new,
        [
            name
            for name in names
            if bool(contenders(old, name)) != bool(contenders(new, name))
            or (name in old.stems) != (name in new.stems)
        ],
    )
    for snapshot in (old, new):
        views = (view for folder in new.layout.folders for view in new.layout.views[str(folder)])
        reals |= {over.longest for view in views if (over := overrun(snapshot, view))}
    return reals


def _cutoffs(snapshot: Snapshot) -> list[str | None]:
    return [
        last_folder_visited(snapshot, scan.root, scan.max_folders)
        if len(snapshot.skills) >= scan.max_folders
        else None
        for views in snapshot.layout.views.values()
        for view in views
        for scan in view.setup.scans
        if scan.max_folders
    ]


def ignore_fix(document: Document, rule: str) -> Fix:
    """A comment that turns a rule off for a file: in the front matter, which no model sees."""
    text, newline = document.text, newline_of(document.text)
    if closing := document.front.closing:
        edit = Edit(Span(closing.start, closing.start), f"# skillsight: ignore {rule}{newline}")
    else:
        edit = Edit(
            Span(len(text), len(text)), f"{newline}<!-- skillsight: ignore {rule} -->{newline}"
        )
    return Fix(f"Ignore {rule} in this file", (edit,), safe=False)
