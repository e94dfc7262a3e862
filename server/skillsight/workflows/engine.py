"""Running a workflow: one step after another, each from one text to the next."""

import asyncio
from collections import ChainMap
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple, Protocol

from attrs import define, evolve, frozen

from skillsight.store.records import Outcome
from skillsight.workflows.tracker import Tracker
from skillsight_model.limits import MIB
from skillsight_model.wording import code
from skillsight_model.workflows import bounds
from skillsight_model.workflows.bounds import StepError
from skillsight_model.workflows.definition import Capability, Step, Workflow
from skillsight_model.workflows.expressions import interpolate
from skillsight_model.workflows.reading import read_workflow
from skillsight_model.workflows.revisions import Revision
from skillsight_model.workflows.transforms import number_of
from skillsight_model.workflows.values import top_level_fields
from skillsight_protocol.run_status import RunStatus


class Outside(Protocol):
    """All that a step can reach. Both methods raise `StepError`."""

    async def ask_agent(self, system_prompt: str, prompt: str) -> str: ...

    async def call_tool(self, name: str, arguments: str, granted: Capability | None) -> str: ...


class Done(NamedTuple):
    output: str
    branch: str = ""
    jump: str = ""
    """The step to go to, whatever the branches say."""
    variable: str = ""
    """A further variable to keep the output in."""
    error: str | None = None
    """Set if the step failed, and `on_error` lets the run go on."""


@define
class HaltError(Exception):
    """Ends the whole run. No `retry` or `on_error` applies."""

    outcome: Outcome


@frozen
class Call:
    """One step with its input: what a step type's function is given."""

    engine: "Engine"
    revision: Revision
    workflow: Workflow
    step: Step
    input: str
    variables: Mapping[str, str]
    path: str
    """The step's id, after those of the steps that led into its workflow."""
    depth: int
    number: int = 0
    """The step's number in the tracker."""

    def text(self, parameter: str) -> str:
        return interpolate(self.step.word(parameter).text, self.variables)

    def whole(self, parameter: str, default: int) -> int:
        return number_of(self.text, parameter, default)

    def part(self, kind: str, given: str, index: int | None = None) -> "Call":
        """Return the call of one of the steps that this one runs."""
        own = {"input": given, "output": given, "index": str(index or 0)}
        return evolve(
            self,
            step=self.step.parts[kind],
            input=given,
            variables=ChainMap(own, self.variables),  # type: ignore[arg-type]
            path=f"{self.path}_{kind}" if index is None else f"{self.path}_{kind}_{index}",
            depth=self.depth + 1,
        )

    async def output(self) -> str:
        try:
            return (await self.engine.perform(self)).output
        except StepError as error:
            raise StepError(f"Its step {code(self.path, 200)} failed. {error}") from None


StepFunction = Callable[[Call], Awaitable[Done]]


class Engine:
    """Takes one run through its steps, with their retries and within its limits."""

    def __init__(
        self,
        step_types: Mapping[str, StepFunction],
        revisions: Mapping[str, Revision],
        outside: Outside,
        tracker: Tracker,
    ) -> None:
        self._step_types, self._revisions = step_types, revisions
        self.outside, self.tracker = outside, tracker
        self.workers = asyncio.Semaphore(bounds.WORKERS)
        """Held by each step that starts a process or a request, however the steps are nested."""
        self._characters = 0

    async def run(
        self, workflow_id: str, given: str, start: Mapping[str, str], caller: Call | None = None
    ) -> str:
        revision = self._revisions[workflow_id]
        workflow, variables = read_workflow(revision.text).workflow, _Variables(start)
        above, depth = (f"{caller.path}/", caller.depth + 1) if caller else ("", 0)
        step: Step | None = workflow.steps[0]
        while step:
            variables.values["input"], path = given, above + step.id.text
            call = Call(self, revision, workflow, step, given, variables.values, path, depth)
            done = await self._with_recovery(call)
            variables.keep(step.id.text, done)
            given = done.output
            step = workflow.step[done.jump] if done.jump else workflow.after(step, done.branch)
        return given

    async def _with_recovery(self, call: Call) -> Done:
        retry, (strategy, fallback, default_output) = call.step.retry, call.step.on_error
        for attempt in range(1, retry.attempts + 1):
            try:
                return await self.perform(call, attempt)
            except StepError as error:
                failure = str(error)
            if attempt < retry.attempts:
                await asyncio.sleep(retry.seconds_after(attempt))
        if strategy == "skip":
            return Done(default_output, error=failure)
        if strategy == "fallback":
            return Done(failure, jump=fallback.text, error=failure)
        raise StepError(f"The step {code(call.path, 200)} failed. {failure}")

    async def perform(self, call: Call, attempt: int = 1) -> Done:
        await asyncio.sleep(0)  # A run whose steps never wait can be cancelled too.
        self._keep_in_bounds(call)
        step, mounted = call.step, call.revision
        number = self.tracker.begin(call.path, step.type, mounted.id, mounted.revision, attempt)
        try:
            done = await self._in_time(evolve(call, number=number))
            bounds.within_limit(len(done.output), "The output")
        except StepError as error:
            self.tracker.end(number, RunStatus.FAILED, error=str(error))
            raise
        except HaltError as halt:
            self.tracker.end(number, halt.outcome.status, error=halt.outcome.reason)
            raise
        except asyncio.CancelledError:
            self.tracker.end(number, RunStatus.CANCELED)
            raise
        self._characters += len(done.output)
        self.tracker.end(number, RunStatus.SUCCESS, done.output)
        return done

    async def _in_time(self, call: Call) -> Done:
        limit = call.step.timeout_ms
        try:
            async with asyncio.timeout(limit and limit / 1000):
                return await self._step_types[call.step.type](call)
        except TimeoutError:
            reason = f"The step {code(call.path, 200)} took longer than its {limit} ms."
            raise HaltError(Outcome(RunStatus.TIMEOUT, reason)) from None

    def _keep_in_bounds(self, call: Call) -> None:
        for is_past, limit in (
            (len(self.tracker) >= bounds.STEPS, f"{bounds.STEPS:,} steps"),
            (call.depth > bounds.DEPTH, f"{bounds.DEPTH} levels of steps that run others"),
            (
                self._characters > bounds.RUN_CHARACTERS,
                f"{bounds.RUN_CHARACTERS // MIB} MiB of text",
            ),
        ):
            if is_past:
                reason = f"At {code(call.path, 200)} the run went past its limit of {limit}."
                raise HaltError(Outcome(RunStatus.FAILED, reason))


class _Variables:
    def __init__(self, start: Mapping[str, str]) -> None:
        self.values = dict(start)
        self._names: dict[str, list[str]] = {}

    def keep(self, step_id: str, done: Done) -> None:
        """A step that runs again leaves none of its earlier fields behind."""
        for name in self._names.get(step_id, ()):
            self.values.pop(name, None)
        fields = {} if done.error else top_level_fields(done.output)
        facts = {
            "output": done.output,
            "success": "false" if done.error else "true",
            "error": done.error or "",
            "branch_key": done.branch,
            **{f"json.{key}": value for key, value in fields.items()},
        }
        named = {f"steps.{step_id}.{key}": value for key, value in facts.items()}
        self._names[step_id] = list(named)
        self.values |= named | dict.fromkeys(filter(None, (step_id, done.variable)), done.output)
