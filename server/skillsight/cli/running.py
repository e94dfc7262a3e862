"""`run`, `trust`, and the `jobs` commands that run something."""

import re
import signal
import sys
from argparse import Namespace
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from attrs import evolve

from skillsight.cli.agent_choice import offer_agent
from skillsight.cli.assistant import typed_line
from skillsight.cli.changes import with_consent
from skillsight.cli.history import edition, job_lines, local_time, run_summary, waiting_text
from skillsight.cli.output import Output, here, printable
from skillsight.cli.questions import ask, can_ask
from skillsight.operations import jobs, live_runs, run_history, running, services
from skillsight.operations import trust as trusting
from skillsight.operations.session import Client, Session
from skillsight.path_wording import slashed
from skillsight.uris import to_path
from skillsight.workspace.workspace import Workspace
from skillsight_model.services.invocation import is_slot, loose_slot
from skillsight_model.wording import code
from skillsight_protocol import runs as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.operation import Notification, Params
from skillsight_protocol.run_status import RunStatus
from skillsight_protocol.services import CheckSlotsParams, ServicesParams, Slot

_LOOK_FOR_JOBS_SECONDS = 5


class Terminal(Client):
    """Prints a run's output as it comes, or just one line as each run ends."""

    def __init__(self, out: Output, streams: bool) -> None:
        self._out, self._streams, self._ends_line = out, streams and not out.as_json, True
        self.ended: list[wire.Run] = []

    def heard_question(self, run: wire.Run, question: wire.Question) -> None:
        self._out.note(waiting_text(run, question))

    def notify(self, notification: Notification[Params], params: Params) -> None:
        if not isinstance(params, wire.RunUpdated):
            return
        for question in run_history.new_questions(params.run):
            self.heard_question(params.run, question)
        if self._streams and params.appended:
            self._out.text(params.appended)
            self._ends_line = params.appended.endswith("\n")
        if params.run.status != RunStatus.RUNNING:
            self.ended.append(params.run)
            self._out.text("" if self._ends_line else "\n")
            if not self._out.as_json:
                self._out.note(run_summary(params.run))


@contextmanager
def interruptible_session(client: Client) -> Iterator[Session]:
    """A session whose runs are cancelled, and recorded as that, if this process is told to end."""
    session = Session(Workspace([Path.cwd()]), client)
    signals = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = [signal.signal(number, signal.default_int_handler) for number in signals]
    try:
        yield session
    finally:
        live_runs.stop_runs(session, RunStatus.CANCELED, "It was stopped at the command line.")
        for number, handler in zip(signals, before, strict=True):
            signal.signal(number, handler)


def run(arguments: Namespace, out: Output) -> int:
    with interruptible_session(Terminal(out, streams=True)) as session:
        params = _params(session, arguments, out)
        request = partial(start, session, arguments=arguments)
        result = with_consent(request, params, out, show=None)
        return report(session, result, out)


def report(session: Session, result: wire.RunResult | wire.Run, out: Output) -> int:
    """Print a result, after waiting for it if it is a run. Returns the exit status."""
    if isinstance(result, wire.Run):
        ended = live_runs.wait_for(session, result.run_id)
        if out.as_json:
            out.json(ended)
        return int(ended.status not in (RunStatus.SUCCESS, RunStatus.PENDING))
    if out.as_json:
        out.json(result)
    elif isinstance(result, wire.DryRun):
        _print_dry_run(result, out)
    else:
        out.lines(job_lines(result))
        made = "Made the job" if result.created else "This job was there already"
        out.note(
            f"{made}. It fires while an editor's server or `skillsight jobs work` is up. To "
            f"try it: `skillsight jobs now {result.job_id}`."
        )
    return 0


def _params(session: Session, arguments: Namespace, out: Output) -> wire.RunParams:
    target = running.target_named(session, arguments.name)
    params = wire.RunParams(
        target, dry_run=arguments.dry_run, confirmed=arguments.yes, mount=not arguments.no_mount
    )
    offer_agent(session, params, out)
    if target.kind == "skill":
        return evolve(params, text=typed_line(arguments.arguments))
    given, notes = slots_and_notes(
        arguments.arguments, services.slot_keys(session, target.kind, target.id)
    )
    if can_ask(out):
        _ask_for_slots(session, target.id, given)
    return evolve(params, slots=given, text=notes)


def slots_and_notes(
    words: list[str], keys: Collection[str] | None = None
) -> tuple[dict[str, str], str]:
    """Sort words as in a call line. Without the slots' `keys`, every `key=value` is a slot."""
    given, notes = dict[str, str](), list[str]()
    for index, word in enumerate(words):
        pair = re.fullmatch(r"(\w[\w.-]*)=(.*)", word, re.DOTALL)
        if pair and (keys is None or is_slot(pair[1], keys, bool(notes))):
            if pair[1] in given:
                message = f"{code(pair[1])} is given twice."
                raise SkillsightError(ErrorCode.INVALID_SLOTS, message, "Keep one.")
            given[pair[1]] = pair[2]
        elif advice := loose_slot(" ".join(words[index : index + 2]), keys or (), True):
            raise SkillsightError(ErrorCode.INVALID_SLOTS, f"{code(word)} sets no slot.", advice)
        else:
            notes.append(word)
    return given, " ".join(notes)


def start(session: Session, params: wire.RunParams, arguments: Namespace) -> wire.RunResult:
    """Start the run, in the browser that the options choose."""
    if arguments.window:
        return running.run_in_window(session, params)
    return running.run(session, evolve(params, browser=arguments.browser))


def _ask_for_slots(session: Session, service_id: str, given: dict[str, str]) -> None:
    def problems() -> dict[str, str]:
        checked = services.check_slots(session, CheckSlotsParams(service_id, given)).problems
        return {problem.key: "" if problem.missing else problem.message for problem in checked}

    if any(problems().values()):
        return  # What was given is wrong, and running says so.
    (service,) = (
        service
        for service in services.services(session, ServicesParams()).items
        if service.id == service_id
    )
    for slot in service.slots:
        while slot.key in (wrong := problems()):
            given[slot.key] = _ask_for(slot, wrong[slot.key])


def _ask_for(slot: Slot, problem: str) -> str:
    choices = ", ".join(option.value for option in slot.suggestions[:8])
    hint = choices or slot.help or slot.placeholder
    question = f"{problem}\n".lstrip() + slot.label + (f" ({hint})" if hint else "")
    if slot.type != "textarea":
        return ask(f"{question}: ")
    print(printable(f"{question}. End with a line that has only a dot:"), file=sys.stderr)
    return "\n".join(iter(lambda: ask(""), "."))


def _print_dry_run(result: wire.DryRun, out: Output) -> None:
    ways = {
        "localRun": "a run on this machine",
        "job": "a job on this machine",
        "cloudRun": "a run in the cloud",
    }
    facts = (result.binding, edition(result), result.skill)
    out.lines([[("Route: ", "bold"), ", ".join([ways[result.route], *filter(None, facts)])]])
    out.lines([("Missing: ", "yellow"), f"{lack.reason} {lack.cure}"] for lack in result.missing)
    if result.confirm:
        out.lines([[("Asks first: ", "yellow"), result.confirm]])
    if result.adapter:
        rows = "follow the prompt" if result.prompt else "are the result"
        out.lines([[("Adapter: ", "bold"), f"{result.adapter}, whose rows {rows}"]])
    if result.prompt:
        out.lines([[("Prompt:", "bold")], []])
        out.text(result.prompt)


def job_now(arguments: Namespace, out: Output) -> int:
    with interruptible_session(Terminal(out, streams=True)) as session:
        return report(session, jobs.run_job(session, wire.JobIdParams(arguments.id)), out)


def tick(arguments: Namespace, out: Output) -> int:
    with interruptible_session(terminal := Terminal(out, streams=False)) as session:
        jobs.fire_due_jobs(session)
    if out.as_json:
        out.json(wire.RunsResult(tuple(terminal.ended)))
    return int(any(run.status != RunStatus.SUCCESS for run in terminal.ended))


def work(arguments: Namespace, out: Output) -> int:
    with interruptible_session(Terminal(out, streams=False)) as session:
        known = jobs.list_jobs(session, wire.JobsParams()).jobs
        due = min((job.next_run_at for job in known if job.next_run_at), default=None)
        upcoming = f"; the next is due at {local_time(due)}" if due else ""
        out.note(f"Waiting for jobs{upcoming}. Stop with Ctrl+C.")
        jobs.scheduler_of(session, out.note).work(_LOOK_FOR_JOBS_SECONDS)
    return 0


def trust(arguments: Namespace, out: Output) -> int:
    result = trusting.trust(here(), wire.TrustParams(arguments.revoke))
    if out.as_json:
        out.json(result)
    else:
        state = (
            "is trusted: its skills can run, and agents can start in it"
            if result.trusted
            else "is not trusted"
        )
        out.lines([f"{slashed(to_path(uri))} {state}."] for uri in result.uris)
    return 0
