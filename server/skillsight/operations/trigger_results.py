"""Trigger tests with their last results, for `skillsight/evals`, `why`, `status` and the lens."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from skillsight.operations.last_evals import tested_host
from skillsight.operations.lookup import unknown_skill
from skillsight.operations.session import Session, implements, require_known
from skillsight.triggers.case_files import CaseFiles
from skillsight.triggers.examinee import ENDPOINT, Examinee
from skillsight.triggers.subjects import Subject, Subjects
from skillsight.uris import to_uri
from skillsight_model.hosts import HOSTS
from skillsight_model.skills.skill import Skill, stem
from skillsight_model.triggers import score_words
from skillsight_model.triggers.scores import Judged, score
from skillsight_model.wording import listed
from skillsight_model.workspace.explain import copies
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import triggers as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

NO_VERDICT = (
    "A model behind an endpoint chose from Skillsight's listing. This is no agent's verdict."
)
_OUT_OF_DATE = "The cases, the listing, the agent or the model have changed since."


@implements(wire.EVALS)
def evals(session: Session, params: wire.EvalsParams) -> wire.EvalsResult:
    host_id = params.host or tested_host(session) or configured_host(session)
    subjects = subjects_in(session, host_id or ENDPOINT)
    chosen = named(subjects, params.names) if params.names else of_project(subjects)
    results = [(subject, subjects.last_results(subject)) for subject in chosen]
    return wire.EvalsResult(
        host_id,
        tuple(skill_to_wire(subjects.examinee, subject, cases) for subject, cases in results),
        tuple(case_to_wire(subject, case) for subject, cases in results for case in cases),
        problems_of(chosen),
    )


def has_cases(snapshot: Snapshot, skill: Skill) -> bool:
    return bool(CaseFiles(snapshot).of(skill)[1])


def last_scores(session: Session, skills: Iterable[Skill]) -> dict[str, wire.TriggerScore]:
    """By real path, in the agent that was tested here last."""
    if not (host_id := tested_host(session)):
        return {}
    subjects, scores = subjects_in(session, host_id), {}
    known = subjects.examinee.snapshot.skills
    for skill in filter(None, (known.get(skill.file.real) for skill in skills)):
        if subjects.case_files.of(skill)[1]:
            subject = subjects.of(skill)
            if found := score_to_wire(subjects.examinee, subject, subjects.last_results(subject)):
                scores[skill.file.real] = found
    return scores


def configured_host(session: Session) -> str | None:
    """None unless the user's settings name an agent that can be tested."""
    agent = session.workspace.snapshot.layout.settings.agent
    if agent and agent.url:
        return ENDPOINT
    return agent.preset if agent and agent.preset and HOSTS[agent.preset].has_trial else None


def subjects_in(session: Session, host_id: str, model: str | None = None) -> Subjects:
    if host_id != ENDPOINT:
        require_known(host_id, HOSTS, "an agent")
        if not HOSTS[host_id].has_trial:
            raise unguarded(HOSTS[host_id].label)
        session.workspace.with_hosts(host_id)
    return Subjects(Examinee(session.workspace.with_published(), host_id, model))


def unguarded(agent: str) -> SkillsightError:
    message = f"No way is known to keep {agent} from acting on a request, so it is not tested."
    return SkillsightError(ErrorCode.UNAVAILABLE, message, f"Pass `--host` with {testable()}.")


def testable() -> str:
    return listed([host.id for host in HOSTS.values() if host.has_trial], "or")


def of_project(subjects: Subjects) -> list[Subject]:
    snapshot = subjects.examinee.snapshot
    skills = (
        skill
        for skill in snapshot.skills.values()
        if snapshot.layout.in_project(skill.path) and not skill.group
    )
    return subjects.with_cases(sorted(skills, key=lambda skill: (skill.name, skill.path)))


def named(subjects: Subjects, names: Sequence[str], query: str | None = None) -> list[Subject]:
    """For each name, the copy that has cases, and of several the one that the agent loads."""
    snapshot, chosen = subjects.examinee.snapshot, {}
    for name in (name.lstrip("/$") for name in names):
        keyed = snapshot.by_key(name)
        found = [keyed] if keyed else copies(snapshot, name)
        # Only an installation gives a published skill its plugin's name.
        found = found or [
            it for it in copies(snapshot, stem(name)) if subjects.of(it).offer.name == name
        ]
        if not found:
            raise unknown_skill(snapshot, name)
        best = min(
            (subjects.of(skill, query) for skill in found),
            key=lambda it: (not it.files, bool(it.offer.blocked), not it.offer.is_guest),
        )
        chosen[best.skill] = best
    return list(chosen.values())


def skill_to_wire(
    examinee: Examinee, subject: Subject, cases: Sequence[Judged]
) -> wire.TestedSkill:
    skill, offer = subject.skill, subject.offer
    assert skill, "A request that is tried on no skill has only a case."
    installed = (
        "It is tried as if it were installed." if offer.is_guest and not offer.blocked else ""
    )
    return wire.TestedSkill(
        name=skill.name,
        key=skill.key,
        uri=to_uri(skill.path),
        uris=tuple(to_uri(file.path) for file in subject.files),
        blocked=offer.blocked or None,
        model_sees=offer.sees.value if offer.sees else None,
        as_installed=offer.is_guest,
        score=score_to_wire(examinee, subject, cases),
        notes=tuple(filter(None, (installed, offer.caveat, *subject.notes))),
    )


def score_to_wire(
    examinee: Examinee, subject: Subject, cases: Sequence[Judged]
) -> wire.TriggerScore | None:
    if not (asked := max((case.answers.asked for case in cases), default=0)):
        return None
    total = score(cases)
    is_current = all(_is_current(subject, case) for case in cases)
    label = score_words.label(examinee.label, total, is_current)
    remarks = [_OUT_OF_DATE] * (not is_current) + [NO_VERDICT] * (examinee.id == ENDPOINT)
    return wire.TriggerScore(
        host=examinee.id,
        passed=total.outcomes["passed"],
        failed=total.outcomes["failed"],
        errors=total.outcomes["error"],
        untried=total.outcomes[None],
        hits=wire.Rate(*total.hits),
        false_fires=wire.Rate(*total.false_fires),
        missed_to=tuple(wire.Taker(*taker) for taker in total.missed_to),
        tested_at=datetime.fromtimestamp(asked, UTC).isoformat(timespec="seconds"),
        current=is_current,
        label=label,
        text=" ".join([f"{label}.", *score_words.rates(total), *remarks]),
    )


def case_to_wire(subject: Subject, case: Judged) -> wire.TriggerCase:
    expected, file = case.expectation, case.expectation.file
    ends = [file.document.lines.position(offset) for offset in expected.span] if file else []
    numbers = [number + 1 for end in ends for number in end]
    line, column, end_line, end_column = numbers if file else (None, None, None, None)
    return wire.TriggerCase(
        id=expected.id,
        skill=subject.skill.name if subject.skill else None,
        key=subject.skill.key if subject.skill else None,
        query=expected.query,
        should_trigger=expected.should_trigger,
        expected_skill=expected.instead or None,
        uri=to_uri(file.path) if file else None,
        line=line,
        column=column,
        end_line=end_line,
        end_column=end_column,
        picked=case.picked,
        outcome=case.outcome,
        message=score_words.case_message(case),
        current=_is_current(subject, case),
    )


def problems_of(subjects: Iterable[Subject]) -> tuple[wire.TriggerProblem, ...]:
    files = {file.path: file for subject in subjects for file in subject.files}
    return tuple(
        wire.TriggerProblem(to_uri(path), line + 1, column + 1, found.severity.value, found.message)
        for path, file in files.items()
        for found in file.findings
        for line, column in [file.document.lines.position(found.span.start)]
    )


def _is_current(subject: Subject, case: Judged) -> bool:
    return case.answers.conditions == subject.conditions
