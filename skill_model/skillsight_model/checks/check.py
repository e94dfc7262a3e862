"""Running the rules of the table on each kind of file."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from skillsight_model import limits
from skillsight_model.checks import table
from skillsight_model.checks.adapters import is_adapter
from skillsight_model.checks.loading import companion_findings, fault_findings
from skillsight_model.checks.services import FileProblem
from skillsight_model.checks.subject import ReadScript, Subject, no_script, subject_of
from skillsight_model.checks.suppression import limit_reached, shown_findings, unknown_ignores
from skillsight_model.faults.files import rule_failed
from skillsight_model.findings import Finding
from skillsight_model.rules import Inputs, Rule, Severity
from skillsight_model.settings import OFF, unknown_word
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.roots import Level, RootKind
from skillsight_model.skills.samples import is_sample
from skillsight_model.skills.skill import Skill
from skillsight_model.text import START
from skillsight_model.wording import sentence
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import unread_fault

if TYPE_CHECKING:
    from skillsight_model.checks.calls.subagents import Subagent
    from skillsight_model.services.registry import Services


def is_checked(snapshot: Snapshot, skill: Skill) -> bool:
    """Whether a skill is one of the project's files, which are checked without being named."""
    root = skill.location.root
    if root.kind is RootKind.COMMANDS or root.level in (Level.HOME, Level.BUILTIN):
        return False
    if not (root.level is Level.PROJECT or root.listed):
        return False
    if exclude := snapshot.layout.settings.exclude:
        from skillsight_model.checks.exclusion import is_excluded  # Few have the setting.

        if is_excluded(skill.path, exclude):
            return False
    is_for_tests = any(is_sample(skill, str(folder)) for folder in snapshot.layout.folders)
    return snapshot.layout.in_project(skill.path) and not is_for_tests


def check_skill(
    snapshot: Snapshot,
    skill: Skill,
    exists: Callable[[str], bool],
    host: str | None = None,
    with_listings: bool = True,
    is_shown: Callable[[Skill], bool] | None = None,
    read_script: ReadScript = no_script,
) -> list[Finding]:
    """The findings in a skill's file, and in the files that agents read beside it.

    `host` narrows them to one agent. What another skill says, if it `is_shown`, is not said again.
    """
    unexamined: set[Finding] = set()
    subject = subject_of(snapshot, skill, exists, host)._replace(
        with_listings=with_listings,
        is_shown=is_shown,
        read_script=read_script,
        on_too_many=lambda: unexamined.add(_unexamined("commands, paths or variables")),
    )
    if host and not subject.readers:
        unreached = _run(snapshot, table.UNREACHED_SKILL_RULES, subject)
        return in_file(snapshot, skill.path, skill.document, unreached) if unreached else []
    findings = in_file(
        snapshot, skill.path, skill.document, [*_skill_findings(subject), *unexamined]
    )
    for companion in () if skill.location.nested else skill.file.companions:
        if merged := fenced(companion.name, partial(companion_findings, subject, companion)):
            findings += in_file(snapshot, companion.path, companion.document, merged)
    return findings


def _skill_findings(subject: Subject) -> list[Finding]:
    snapshot, skill = subject.snapshot, subject.skill
    if skill.location.nested and not skill.loose:
        return _run(snapshot, table.NESTED_SKILL_RULES, subject)
    faults = fenced("front matter", partial(fault_findings, subject))
    if skill.location.nested:  # A published skill's own sub-skill, unless it has no fields.
        errors = [finding for finding in faults if finding.severity is Severity.ERROR]
        return errors if skill.document.front.fields else []
    if unread_fault(skill.file) or skill.document.garbled:
        return faults
    return [
        *(_with_published_findings(subject, faults) if snapshot.published else faults),
        *_run(snapshot, table.SKILL_RULES, subject),
        *_run(snapshot, table.PROSE_RULES, snapshot, skill.document),
    ]


def _unexamined(places: str) -> Finding:
    message = (
        f"This file names more than {limits.PLACES_OF_A_KIND} {places}. Skillsight examined only "
        "that many, and may have missed what fails among the rest."
    )
    return limit_reached(START, Severity.HINT, message)


def check_subagent(snapshot: Snapshot, subagent: "Subagent", document: Document) -> list[Finding]:
    findings = _run(snapshot, table.SUBAGENT_RULES, snapshot, subagent, document)
    if len(list(subagent.view.host.preloads(document))) > limits.PLACES_OF_A_KIND:
        findings.append(_unexamined("skills"))
    return in_file(snapshot, subagent.path, document, findings)


def _with_published_findings(subject: Subject, faults: list[Finding]) -> list[Finding]:
    from skillsight_model.checks.published import published_findings

    published = fenced("publishing", partial(published_findings, subject, faults))
    retold = {(finding.code, finding.span) for finding in published}
    return [*(fault for fault in faults if (fault.code, fault.span) not in retold), *published]


def check_manifests(snapshot: Snapshot, host: str | None = None) -> list[Finding]:
    """The findings in the manifests of what is published, but for those of `check_workspace`."""
    if not snapshot.published:
        return []
    from skillsight_model.checks.manifests import manifest_findings

    known = {(finding.path, finding.code) for finding in snapshot.layout.settings_findings()}
    by_file: dict[tuple[str, Document], list[Finding]] = {}
    for finding in fenced("publishing", partial(manifest_findings, snapshot, host)):
        if (finding.path, finding.code) not in known:
            path = finding.path or snapshot.layout.projects[0]
            by_file.setdefault((path, finding.document), []).append(finding)
    return _in_files(snapshot, by_file)


def check_service(snapshot: Snapshot, services: "Services", skill: Skill) -> list[Finding]:
    """The findings in a skill's `service.yaml`."""
    if not (file := skill.file.service):
        return []
    findings = _run(snapshot, table.SERVICE_RULES, services, skill)
    return in_file(snapshot, file.path, file.document, findings)


def check_calls(
    snapshot: Snapshot,
    services: "Services",
    path: str,
    document: Document,
    file_problem: FileProblem,
) -> list[Finding]:
    """The findings in the lines that call a service skill."""
    findings = _run(snapshot, table.CALL_RULES, services, document, file_problem)
    return shown_findings(path, document, findings, snapshot.layout.settings.rules)


def check_markdown(snapshot: Snapshot, path: str, document: Document) -> list[Finding]:
    """The findings in a file that is no skill, but may refer to some."""
    return in_file(snapshot, path, document, _run(snapshot, table.PROSE_RULES, snapshot, document))


def check_yaml(snapshot: Snapshot, path: str, document: Document) -> list[Finding]:
    """The findings in a YAML file that is known by its content, wherever it lies."""
    if not is_adapter(document):
        return []
    return in_file(snapshot, path, document, _run(snapshot, table.ADAPTER_RULES, document))


def check_workspace(snapshot: Snapshot) -> list[Finding]:
    """The findings that belong to no skill: in settings, and on roots that are too large."""
    by_file: dict[tuple[str, Document], list[Finding]] = {}
    for finding in (*snapshot.layout.settings_findings(), *_unknown_rules(snapshot)):
        by_file.setdefault((finding.path, finding.document), []).append(finding)
    message = (
        f"This folder has more than {limits.ROOT_ENTRIES:,} entries, so Skillsight stopped there "
        "and may have missed skills. Move what is no skill elsewhere, or have git ignore it."
    )
    for path in sorted(snapshot.cut_short):
        by_file[path, EMPTY] = [limit_reached(START, Severity.WARNING, message)]
    return _in_files(snapshot, by_file)


def _in_files(
    snapshot: Snapshot, by_file: dict[tuple[str, Document], list[Finding]]
) -> list[Finding]:
    return [
        shown
        for (path, document), findings in by_file.items()
        for shown in in_file(snapshot, path, document, findings)
    ]


def _unknown_rules(snapshot: Snapshot) -> Iterator[Finding]:
    for rule_code, path, document in snapshot.layout.settings.rule_keys:
        if rule_code not in table.RULES:
            yield unknown_word(path, document, rule_code, table.RULES, "a key of `rules`")


def in_file(
    snapshot: Snapshot, path: str, document: Document, findings: Iterable[Finding]
) -> list[Finding]:
    """One file's findings as the user gets them."""
    every = (*findings, *unknown_ignores(document, table.RULES))
    return shown_findings(path, document, every, snapshot.layout.settings.rules) if every else []


def fenced(name: str, find: Callable[[], Iterable[Finding]]) -> list[Finding]:
    """A bug in a check costs only that check's findings, and is reported in their place."""
    try:
        return list(find())
    except Exception as error:
        return [failure(f"the check `{name}`", error)]


def _run(
    snapshot: Snapshot,
    rules: Iterable[Rule[Inputs, Iterator[Finding]]],
    *args: Inputs.args,
    **kwargs: Inputs.kwargs,
) -> list[Finding]:
    """Run each rule that is on behind a fence. This loop is where `check` spends its time."""
    findings, severities = [], snapshot.layout.settings.rules
    for rule in rules:
        try:
            if severities.get(rule.code) != OFF:
                for finding in rule.function(*args, **kwargs):
                    findings.append(finding._replace(code=rule.code))
        except Exception as error:
            findings.append(failure(f"the check `{rule.code}`", error))
    return findings


def failure(work: str, error: Exception) -> Finding:
    """The finding that stands in for those which a bug has cost."""
    fault = rule_failed(work, error)
    message = f"{sentence(fault.what)} Its findings here are missing. {sentence(fault.cure)}"
    return Finding(fault.span, Severity.WARNING, message, code=fault.code)
