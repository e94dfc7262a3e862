"""The `workflow` commands that run or call something, and the questions that a run asks."""

import os
import shlex
import sys
import threading
from argparse import Namespace
from contextlib import suppress
from queue import SimpleQueue

from attrs import evolve

from skillsight.cli.agent_choice import offer_agent
from skillsight.cli.history import question_text
from skillsight.cli.layout import table
from skillsight.cli.output import Output, Piece, here, printable
from skillsight.cli.questions import can_ask
from skillsight.cli.running import Terminal, interruptible_session, report, slots_and_notes
from skillsight.operations import live_runs, run_history, running, workflow_gateway, workflows
from skillsight.operations.session import Session
from skillsight_model.text import BOM
from skillsight_model.wording import code
from skillsight_protocol import runs
from skillsight_protocol import workflows as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.operation import Notification, Params
from skillsight_protocol.run_status import RunStatus


class _Attendant(Terminal):
    """Sees one run through, and answers its questions: from the options, or by asking."""

    def __init__(self, out: Output, arguments: Namespace) -> None:
        super().__init__(out, streams=True)
        self._approves, self._waits = arguments.yes, arguments.wait
        self._answers = _answers(arguments.answer)
        # What is typed comes this way too, since the run may end or be answered elsewhere first.
        self._events = SimpleQueue[runs.Run | bytes]()
        self._is_reading = False

    def notify(self, notification: Notification[Params], params: Params) -> None:
        if isinstance(params, runs.RunUpdated):
            if sys.stderr.isatty() and not self._out.as_json:
                for step in (step for step in params.run.steps if step.finished_at):
                    self._out.note(f"  {step.id} ({step.type}): {step.status}")
            super().notify(notification, params)
            self._events.put(params.run)

    def heard_question(self, run: runs.Run, question: runs.Question) -> None:
        if self._waits and not can_ask(self._out) and not self._prepared(run, question):
            super().heard_question(run, question)

    def attend(self, session: Session, run: runs.Run) -> None:
        shown, settled = None, set[int]()
        while run.status == RunStatus.RUNNING:
            event = self._events.get()
            if isinstance(event, runs.Run):
                run = event
            elif shown:
                settled.add(shown.number)
                _give(session, _typed(run, shown, event))
            waiting = [question for question in run.questions if question.number not in settled]
            for question in waiting:
                if prepared := self._prepared(run, question):
                    settled.add(question.number)
                    _give(session, prepared)
            first = next((question for question in waiting if question.number not in settled), None)
            if first and first != shown:
                self._put(session, first)
            shown = first

    def _prepared(self, run: runs.Run, question: runs.Question) -> wire.AnswerParams | None:
        if question.kind == "approval":
            return (
                wire.AnswerParams(run.run_id, True, "", question.number) if self._approves else None
            )
        text = self._answers.get(question.step)
        return None if text is None else wire.AnswerParams(run.run_id, True, text, question.number)

    def _put(self, session: Session, question: runs.Question) -> None:
        if can_ask(self._out):
            choice = "[y/N]" if question.kind == "approval" else ">"
            print(
                printable(f"{question_text(question)} {choice} "),
                end="",
                file=sys.stderr,
                flush=True,
            )
            if not self._is_reading:
                self._is_reading = True
                threading.Thread(target=self._read_lines, daemon=True).start()
        elif not self._waits:
            answer = shlex.join(["--answer", f"{question.step}=TEXT"])
            option = "--yes" if question.kind == "approval" else answer
            reason = (
                f"The step {code(question.step)} asks the user, and there is no terminal. Give "
                f"{code(option, 200)}, or `--wait` for an answer from elsewhere."
            )
            live_runs.stop_runs(session, RunStatus.FAILED, reason)

    def _read_lines(self) -> None:
        """Read past `sys.stdin`, whose lock this thread would still hold at exit."""
        with suppress(OSError):
            while True:
                self._events.put(os.read(sys.stdin.fileno(), 65536))


def _typed(run: runs.Run, question: runs.Question, line: bytes) -> wire.AnswerParams:
    if not line:
        raise KeyboardInterrupt
    text = line.decode(sys.stdin.encoding, "replace").rstrip("\r\n")
    if question.kind == "approval":
        return wire.AnswerParams(
            run.run_id, text.strip().lower() in ("y", "yes"), "", question.number
        )
    return wire.AnswerParams(run.run_id, True, text, question.number)


def _give(session: Session, params: wire.AnswerParams) -> None:
    try:
        workflows.answer(session, params)
    except SkillsightError as error:
        if error.code is not ErrorCode.CONFLICT:  # Someone else was quicker.
            raise


def _answers(words: list[str]) -> dict[str, str]:
    """A step's id is not a variable's name: it may have spaces, or its caller's id and a `/`."""
    if stray := [word for word in words if "=" not in word]:
        message = f"{code(stray[0])} is not STEP=TEXT."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, "Name the step that asks.")
    answers = dict(word.split("=", 1) for word in words)
    if len(answers) < len(words):
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "A step is answered twice.", "Keep one.")
    return answers


def _variables(words: list[str]) -> dict[str, str]:
    given, stray = slots_and_notes(words)
    if stray:
        message = f"{code(stray)} is not NAME=VALUE."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, "The input goes after `--input`.")
    return given


def _input(arguments: Namespace) -> str:
    text: str = arguments.input
    return sys.stdin.read().removeprefix(BOM) if text == "-" else text


def run(arguments: Namespace, out: Output) -> int:
    if arguments.schedule is not None and (arguments.yes or arguments.answer):
        message = "A job keeps no answers, and waits at each question."
        raise SkillsightError(
            ErrorCode.INVALID_PARAMS, message, "Leave out `--yes` and `--answer`."
        )
    params = runs.RunParams(
        runs.Target("workflow", arguments.id),
        _variables(arguments.arguments),
        _input(arguments),
        arguments.dry_run,
        revision=arguments.revision,
        schedule=arguments.schedule,
    )
    with interruptible_session(attendant := _Attendant(out, arguments)) as session:
        if not (arguments.revision or out.as_json):
            (workflow,) = workflows.workflows(session, wire.WorkflowsParams(arguments.id)).workflows
            for drift in (drift for drift in workflow.drift if drift.service is None):
                out.note(drift.message)
        offer_agent(session, params, out)
        if isinstance(result := running.run(session, params), runs.Run):
            attendant.attend(session, result)
        return report(session, result, out)


def answer(arguments: Namespace, out: Output) -> int:
    session = here()
    (waiting,) = run_history.list_runs(session, runs.RunsParams(arguments.id)).runs
    meant = [
        question for question in waiting.questions if arguments.question in (None, question.number)
    ]
    needs_verdict = any(question.kind == "approval" for question in meant)
    if arguments.approved is None and (needs_verdict or arguments.text is None):
        hint = "An approval takes `--approve` or `--reject`, and an input takes `--text`."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "That is no answer.", hint)
    number = meant[0].number if len(meant) == 1 else arguments.question
    approved = arguments.approved is not False
    result = workflows.answer(
        session, wire.AnswerParams(waiting.run_id, approved, arguments.text or "", number)
    )
    if out.as_json:
        out.json(result)
    else:
        out.lines([[f"Run {result.run_id} has your answer."]])
    return 0


def remote(arguments: Namespace, out: Output) -> int:
    if arguments.slug is None:
        return _list_remote(arguments, out)
    params = wire.CallRemoteParams(
        arguments.slug, _input(arguments), method=arguments.method, body=arguments.body
    )
    with interruptible_session(Terminal(out, streams=True)) as session:
        params = params if arguments.path is None else evolve(params, path=arguments.path)
        result = workflow_gateway.call_remote(session, params)
    if out.as_json:
        out.json(result)
    return int(result.status != RunStatus.SUCCESS)


def _list_remote(arguments: Namespace, out: Output) -> int:
    if any((arguments.input, arguments.path, arguments.method, arguments.body)):
        hint = "Name its slug. `skillsight workflow remote` lists them."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "A call needs a service.", hint)
    result = workflow_gateway.remote_services(here(), wire.RemoteServicesParams())
    rows: list[list[Piece]] = [
        [
            service.slug,
            service.name,
            "yes" if service.connected else ("no", "yellow"),
            service.description,
        ]
        for service in result.services
    ]
    if out.as_json:
        out.json(result)
    elif rows:
        out.lines(table([["SLUG", "NAME", "CONNECTED", "DESCRIPTION"], *rows]))
    else:
        out.lines([["The gateway has no services."]])
    return 0
