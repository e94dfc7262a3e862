"""Running trigger tests: what has to be asked, the user's consent to its cost, and the report."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence

from attrs import evolve

from skillsight.changes.plans import token_of
from skillsight.operations import trigger_results as results
from skillsight.operations.consent import goes_ahead, preview_of
from skillsight.operations.session import Prepared, Session, implements_start
from skillsight.operations.trust_gate import untrusted_projects
from skillsight.path_wording import quoted_path
from skillsight.running.agent_work import secrets_of
from skillsight.store.trigger_answers import keep_answers
from skillsight.triggers.batch import Batch, Request
from skillsight.triggers.examinee import ENDPOINT
from skillsight.triggers.subjects import Subject, Subjects
from skillsight.workspace.workspace import user_settings_file
from skillsight_model.hosts import HOSTS
from skillsight_model.text import on_one_line
from skillsight_model.triggers import score_words
from skillsight_model.triggers.case_paths import STARTER_PATH
from skillsight_model.triggers.cases import why_idle
from skillsight_model.triggers.expectations import Expectation
from skillsight_model.triggers.lineups import reworded
from skillsight_model.triggers.scores import Answers, Judged
from skillsight_model.wording import code, counted
from skillsight_protocol import triggers as wire
from skillsight_protocol.changes import Preview
from skillsight_protocol.errors import ErrorCode, SkillsightError

_MOST_RUNS, _MOST_JOBS = 100, 16


@implements_start(wire.EVAL)
def evaluate(session: Session, params: wire.EvalParams) -> Prepared[wire.EvalResult]:
    _check(params)
    layout = session.workspace.snapshot.layout
    if layout.folders[0] != layout.machine.home:  # A download of a repository has no `.git`.
        session.workspace.survey()
    subjects = results.subjects_in(session, _host_for(session, params), params.model)
    test = _Test(session, subjects, params)
    if params.dry_run or not test.planned:
        return Prepared(test.start)
    examinee = subjects.examinee
    return Prepared(test.start, [*examinee.lacks(), *untrusted_projects(examinee.snapshot)])


def _check(params: wire.EvalParams) -> None:
    faults = {
        f"`--runs` takes 1 to {_MOST_RUNS}.": not 0 < params.runs <= _MOST_RUNS,
        f"`--jobs` takes 1 to {_MOST_JOBS}.": not 0 < params.jobs <= _MOST_JOBS,
        "`--model` takes a model's name.": not (params.model or "").isprintable(),
    }
    if params.query is not None:
        faults[why_idle(params.query)] = bool(why_idle(params.query))
    if params.description is not None:
        faults["`--description` needs the name of one skill."] = len(params.names) != 1
        faults["The description is empty."] = not params.description.strip()
    if message := next(filter(faults.get, faults), None):
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, "See `skillsight eval --help`.")


def _host_for(session: Session, params: wire.EvalParams) -> str:
    """Without any agent, a dry run can still show the cases."""
    configured, agent = (
        results.configured_host(session),
        session.workspace.snapshot.layout.settings.agent,
    )
    if params.host not in (None, ENDPOINT):
        return str(params.host)
    if configured and params.host in (None, configured):
        return configured
    if agent and not params.host:
        raise results.unguarded(HOSTS[agent.preset].label if agent.preset else "`agent.command`")
    if params.dry_run:
        return ENDPOINT
    where = f"`[agent]` in {quoted_path(user_settings_file())}"
    hint = f"Pass `--host` with {results.testable()}, or set {where}."
    raise SkillsightError(ErrorCode.NOT_READY, "No agent is configured to be tested.", hint)


def _chosen(subjects: Subjects, params: wire.EvalParams) -> list[Subject]:
    query = params.query and params.query.strip().encode(errors="replace").decode()
    if params.names:
        chosen = results.named(subjects, params.names, query)
    else:
        chosen = [subjects.of(None, query)] if query else results.of_project(subjects)
    if params.case_ids:
        wanted = set(params.case_ids)
        narrowed = (
            it._replace(expectations=[case for case in it.expectations if case.id in wanted])
            for it in chosen
        )
        chosen = [subject for subject in narrowed if subject.expectations]
    bare = [it for it in chosen if not (it.files or it.expectations)]
    if chosen and not bare:
        return chosen
    if params.case_ids:
        raise SkillsightError(ErrorCode.NOT_FOUND, "Those cases are gone.", "List them again.")
    if query:
        raise SkillsightError(ErrorCode.INVALID_PARAMS, bare[0].notes[0], "Leave the name out.")
    message = f"{code(bare[0].offer.name)} has no" if bare else "No skill here has"
    hint = (
        f'Put a list of `{{"query": "…", "should_trigger": true}}` in `{STARTER_PATH}` beside '
        "the SKILL.md, or try one request with `--query`."
    )
    raise SkillsightError(ErrorCode.NOT_FOUND, f"{message} trigger tests.", hint)


def _with_wording(subjects: Subjects, present: Subject, description: str) -> Subject:
    assert present.skill, "It was named."
    name, wording = code(present.skill.name), on_one_line(description)
    skill = reworded(present.skill, wording)
    if not skill or skill.file.field_text("description") != wording:
        message = f"{name} has no `description` that could be replaced."
        raise SkillsightError(ErrorCode.INVALID_FILE, message, "Run `skillsight check`.")
    tried = subjects.of(present.skill, reworded=skill)
    if not tried.lineup.can_be_staged:
        message = (
            f"{name} comes from a plugin or a configured path, where no other wording can stand in."
        )
        raise SkillsightError(
            ErrorCode.UNAVAILABLE, message, "Try it in the skill's own repository."
        )
    is_same = tried.conditions == present.conditions and not tried.offer.blocked
    notes = present.notes + ("Both wordings look the same to the model.",) * is_same
    return tried._replace(files=present.files, expectations=present.expectations, notes=notes)


class _Test:
    def __init__(self, session: Session, subjects: Subjects, params: wire.EvalParams) -> None:
        self._session, self._subjects, self._params = session, subjects, params
        self._examinee, self._chosen = subjects.examinee, _chosen(subjects, params)
        self._present: Subject | None = None
        """The skill as it is, while another wording is tried."""
        if params.description is not None:
            self._present = self._chosen[0]
            self._chosen = [_with_wording(subjects, self._present, params.description)]
        self._requests: dict[tuple[str, str], Request] = {}
        self._cases_of = defaultdict[Request, list[tuple[Subject, Expectation]]](list)
        for subject in self._chosen:
            for case in () if subject.offer.blocked else subject.expectations:
                if self._present and not self._present.offer.blocked:
                    self._request(self._present, case)
                self._cases_of[self._request(subject, case)].append((subject, case))
        self._reused = {request for request in self._requests.values() if not request.missing}
        self.planned = sum(request.missing for request in self._requests.values())
        self._reused_runs = len(self._requests) * params.runs - self.planned

    def _request(self, subject: Subject, case: Expectation) -> Request:
        earlier = (
            None if self._params.fresh else self._subjects.under(subject.conditions, case.query)
        )
        answers = earlier or Answers(conditions=subject.conditions)
        answers = answers._replace(wanted=self._params.runs, error="")
        is_result = bool(case.file) and self._present in (None, subject)
        request = Request(subject.lineup, case.query, answers, is_result)
        return self._requests.setdefault((subject.conditions, case.query), request)

    def start(self) -> wire.EvalResult:
        preview = self._preview() if self.planned else None
        if preview:
            asked = wire.EVAL.name, self._params.names, self._params.case_ids
            message = f"{preview.text}Nothing is run until you agree."
            goes_ahead(self._session, asked, preview, self._params, message)
        if self._params.dry_run:
            return self._result(0, "", preview)
        reused = [request for request in self._requests.values() if request in self._reused]
        self._take(*reused)
        if not self.planned:
            return self._result(0, "")
        with self._examinee.asking(secrets_of(self._examinee.snapshot)) as ask:
            batch = Batch(list(self._requests.values()), ask, self._take)
            asyncio.run(batch.run(self._params.jobs))
        for request in self._requests.values():
            if request.missing:
                request.answers = request.answers._replace(error=f"Not run. {batch.stopped}")
        return self._result(batch.made, batch.stopped)

    def _preview(self) -> Preview:
        examinee, runs = self._examinee, counted(self.planned, "run")
        who = examinee.label if examinee.view else "the endpoint"
        model = f" with {code(examinee.model)}" if examinee.model else ""
        asked = [key for key, request in self._requests.items() if request.missing]
        reuse = (
            f" It reuses {counted(self._reused_runs, 'earlier run')}." if self._reused_runs else ""
        )
        text = (
            f"This makes {runs} of {who}{model}, for {counted(len(asked), 'request')}. "
            f"Each run costs tokens or counts against your plan.{reuse}\n"
        )
        token = token_of(text, ascii(asked))
        return evolve(preview_of("Trigger tests", text, "", token, "Run"), question=f"Make {runs}?")

    def _take(self, *requests: Request) -> None:
        """Keep what is known of these, and tell of the cases that now have an outcome."""
        if requests:
            kept = [(it.query, self._to_keep(it), it.is_result) for it in requests]
            keep_answers(self._examinee.workspace, self._examinee.id, kept)
        for request in (request for request in requests if not request.missing):
            for subject, case in self._cases_of[request]:
                self._session.client.notify(
                    wire.CASE_TESTED, wire.CaseTested(self._case(subject, case))
                )

    def _to_keep(self, request: Request) -> Answers:
        """A failure under `--fresh` does not take away the runs that were paid for."""
        answers = request.answers
        earlier = self._subjects.under(answers.conditions, request.query)
        return (
            answers._replace(picked=earlier.picked) if earlier and not answers.picked else answers
        )

    def _judged(self, subject: Subject, case: Expectation) -> Judged:
        request = self._requests.get((subject.conditions, case.query))
        if subject.offer.blocked or not request:
            return subject.judge(case, Answers(error=f"Not run. {subject.offer.blocked}"))
        return subject.judge(case, request.answers)

    def _before(self, subject: Subject, case: Expectation) -> Judged:
        if self._present:
            return self._judged(self._present, case)
        return subject.judge(case, self._subjects.last_reported(case.query))

    def _case(self, subject: Subject, case: Expectation) -> wire.TriggerCase:
        return evolve(
            results.case_to_wire(subject, self._judged(subject, case)),
            reused=self._requests.get((subject.conditions, case.query)) in self._reused,
            previous_outcome=self._before(subject, case).outcome,
        )

    def _skill(self, subject: Subject) -> wire.TestedSkill:
        after = [self._judged(subject, case) for case in subject.expectations]
        before = [self._before(subject, case) for case in subject.expectations]
        since = "with the present wording" if self._present else "in the last result"
        return evolve(
            results.skill_to_wire(self._examinee, subject, after),
            previous=results.score_to_wire(self._examinee, self._present or subject, before),
            change=score_words.change(before, after, since) or None,
        )

    def _result(self, made: int, stopped: str, preview: Preview | None = None) -> wire.EvalResult:
        cases = tuple(self._case(it, case) for it in self._chosen for case in it.expectations)
        problems = results.problems_of(self._chosen)
        are_passed = bool(cases) and all(case.outcome == "passed" for case in cases)
        return wire.EvalResult(
            host=self._examinee.id,
            model=self._examinee.model or None,
            skills=tuple(self._skill(subject) for subject in self._chosen if subject.skill),
            cases=cases,
            problems=problems,
            planned_runs=self.planned,
            made_runs=made,
            reused_runs=self._reused_runs,
            stopped=stopped or None,
            passed=(self._params.dry_run or are_passed) and not _has_error(problems),
            notes=tuple(self._notes()),
            preview=preview,
        )

    def _notes(self) -> Iterator[str]:
        if self._examinee.id != ENDPOINT:
            return
        if results.configured_host(self._session):
            yield results.NO_VERDICT
        else:
            yield f"No agent is configured. To run these, pass `--host` with {results.testable()}."


def _has_error(problems: Sequence[wire.TriggerProblem]) -> bool:
    return any(problem.severity == "error" for problem in problems)
