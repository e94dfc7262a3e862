"""What each type of step does."""

import asyncio
import json
import sys
from collections.abc import Iterable
from subprocess import DEVNULL, PIPE

from attrs import evolve

from skillsight.processes import child
from skillsight.store.steps import Answer
from skillsight.workflows.engine import Call, Done, StepFunction
from skillsight_model.wording import code, span_of_time
from skillsight_model.workflows import bounds
from skillsight_model.workflows.bounds import StepError
from skillsight_model.workflows.expressions import interpolate, is_true
from skillsight_model.workflows.transforms import OPS
from skillsight_model.workflows.values import SEPARATOR, items_of, load
from skillsight_model.workflows.vocabulary import DEFAULT_BRANCH

_SEARCH = "import json, re, sys; print(bool(re.search(*json.load(sys.stdin))), end='')"
_SEARCH_SECONDS = 10


async def _assign(call: Call) -> Done:
    value = call.text("value")
    return Done(
        call.input if value.startswith("$") else value, variable=call.text("target").strip()
    )


async def _transform(call: Call) -> Done:
    def parameter(name: str) -> str:
        return call.step.word(name).text if name == "template" else call.text(name)

    op = OPS[call.step.choice("op", "identity")]
    return Done(await asyncio.to_thread(op, call.input, parameter))


async def _llm_call(call: Call) -> Done:
    role = call.workflow.role.get(call.step.role.text)
    prompt = _prefixed(call.text("prompt_prefix"), call.input)
    limit = call.whole("llm_timeout_ms", call.whole("timeout_ms", 1_800_000))
    try:
        async with call.engine.workers, asyncio.timeout(limit / 1000):
            system_prompt = role.system_prompt if role else ""
            return Done(await call.engine.outside.ask_agent(system_prompt, prompt))
    except TimeoutError:
        raise StepError(f"The agent took longer than {limit} ms.") from None


def _prefixed(prefix: str, text: str) -> str:
    return f"{prefix.rstrip()}\n\n{text}" if prefix.strip() else text


async def _tool_call(call: Call) -> Done:
    step, outside = call.step, call.engine.outside
    written = step.word("arguments") or step.word("args")
    arguments = interpolate(written.text, call.variables, is_json=True) if written else call.input
    async with call.engine.workers:
        tool = step.choice("tool")
        return Done(await outside.call_tool(tool, arguments.strip() or "{}", step.capability))


async def _switch(call: Call) -> Done:
    subject = (call.text("on").strip() or call.input.strip()).lower()
    named = (
        key.removeprefix("branch.") for key in call.step.parameters if key.startswith("branch.")
    )
    keys = [key for key in (*named, *call.step.branches) if key != DEFAULT_BRANCH]
    matching = [key for key in keys if key.lower() == subject]
    matching += [key for key in keys if key.lower() in subject]
    return Done(call.input, matching[0] if matching else DEFAULT_BRANCH)


async def _conditional(call: Call) -> Done:
    condition = call.text("condition").strip().lower()
    literal = {"true": True, "1": True, "false": False, "0": False, "": False}
    holds = literal.get(condition, condition in call.input.lower())
    return Done(call.input, "true" if holds else "false")


async def _guard(call: Call) -> Done:
    failure, on_fail = await _guard_failure(call), call.step.choice("on_fail", "fail")
    if failure and on_fail == "fail":
        raise StepError(failure)
    jumps = failure and on_fail == "branch"
    return Done(call.input, jump=call.step.word("branch_target").text if jumps else "")


async def _guard_failure(call: Call) -> str | None:
    match call.step.choice("check", "not_empty"):
        case "not_empty" if not call.input.strip():
            return "The input is empty."
        case "max_length" if len(call.input) > call.whole("max", 0):
            return f"The input has more than {call.text('max')} characters."
        case "contains" if call.text("keyword").lower() not in call.input.lower():
            return f"The input does not contain {code(call.text('keyword'))}."
        case "regex" if not await _matches(call, call.text("pattern")):
            return f"The input does not match {code(call.text('pattern'))}."
        case "json_valid":
            try:
                load(call.input)
            except StepError as error:
                return str(error)
    return None


async def _matches(call: Call, pattern: str) -> bool:
    """Search in a process of its own, since nothing else can stop endless backtracking."""
    command = (sys.executable, "-I", "-S", "-c", _SEARCH)
    async with (
        call.engine.workers,
        child(*command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as search,
    ):
        try:
            async with asyncio.timeout(_SEARCH_SECONDS):
                verdict, _ = await search.communicate(json.dumps([pattern, call.input]).encode())
        except TimeoutError:
            raise StepError(f"The pattern took longer than {_SEARCH_SECONDS} seconds.") from None
    if not verdict:
        raise StepError(f"{code(pattern)} is no regular expression.")
    return verdict == b"True"


async def _joined(call: Call, parts: Iterable[Call]) -> str:
    """Run steps side by side, and join their outputs in order. A failure ends the others."""
    pending, outputs, size = enumerate(parts), {}, 0

    async def work() -> None:
        nonlocal size
        for index, part in pending:
            outputs[index] = await part.output()
            bounds.within_limit(size := size + len(outputs[index]), "The output")

    width = call.whole("max_concurrent_workers", bounds.WORKERS)
    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(min(max(width, 1), bounds.WORKERS)):
                group.create_task(work())
    except ExceptionGroup as failures:
        raise min(failures.exceptions, key=lambda error: isinstance(error, StepError)) from None
    return SEPARATOR.join(outputs[index] for index in sorted(outputs))


def _items(call: Call) -> list[str]:
    delimiter = call.text("delimiter")
    return items_of(call.input, delimiter) or items_of(call.text("items"), delimiter)


async def _foreach(call: Call) -> Done:
    parts = (call.part("item", item, index) for index, item in enumerate(_items(call)))
    return Done(await _joined(call, parts))


async def _parallel(call: Call) -> Done:
    roles = call.step.workers

    def worker(index: int) -> Call:
        part = call.part("sub", call.input, index)
        return evolve(part, step=part.step._replace(role=roles[index])) if roles else part

    count = len(roles) or call.whole("parallel_count", call.whole("count", 3))
    joined = await _joined(call, map(worker, range(count)))
    return Done(await call.part("vote", joined).output() if "vote" in call.step.parts else joined)


async def _map_reduce(call: Call) -> Done:
    if not (items := _items(call)):
        return Done("")
    mapped = await _joined(
        call, (call.part("map", item, index) for index, item in enumerate(items))
    )
    prompt = _prefixed(call.text("reduce_prompt_prefix"), mapped)
    return Done(await call.part("reduce", prompt).output())


async def _while(call: Call) -> Done:
    most, condition = call.whole("max_iterations", 10), call.step.loop_condition
    text, done = call.input, 0

    def seen() -> dict[str, str]:
        return {"input": text, "output": text, "iteration": str(done), "max_iterations": str(most)}

    while not done or (done < most and is_true(interpolate(condition, seen()))):
        text = await evolve(call.part("iter", text, done), variables=seen()).output()
        done += 1
    return Done(text)


async def _workflow_call(call: Call) -> Done:
    return Done(
        await call.engine.run(call.step.word("workflow").text.strip(), call.input, {}, call)
    )


async def _delay(call: Call) -> Done:
    await asyncio.sleep(call.whole("duration_ms", 1000) / 1000)
    return Done(call.input)


async def _asked(call: Call, prompt: str, seconds: int, may_lapse: bool = False) -> Answer:
    seconds = call.whole("timeout", call.whole("timeout_seconds", seconds))
    try:
        async with asyncio.timeout(seconds):
            return await call.engine.tracker.ask(
                call.number, call.text("prompt") or prompt, call.input
            )
    except TimeoutError:
        if may_lapse:
            return Answer(True, call.input)
        raise StepError(f"Nobody answered within {span_of_time(seconds)}.") from None


async def _human_input(call: Call) -> Done:
    may_lapse = call.step.choice("on_timeout", "fail") != "fail"
    answer = await _asked(call, "The workflow needs your input.", 1800, may_lapse)
    if not answer.approved:
        raise StepError("The user declined to answer.")
    return Done(answer.text)


async def _human_approval(call: Call) -> Done:
    answer = await _asked(call, "Approve this?", 3600)
    if answer.approved:
        return Done(answer.text or call.input, "true")
    if call.step.choice("on_reject", "fail") == "fail":
        raise StepError(f"The user rejected it. {answer.text}".strip())
    return Done(call.input, "false")


STEPS: dict[str, StepFunction] = {
    "assign": _assign,
    "transform": _transform,
    "llm_call": _llm_call,
    "tool_call": _tool_call,
    "switch": _switch,
    "conditional": _conditional,
    "guard": _guard,
    "foreach": _foreach,
    "parallel": _parallel,
    "map_reduce": _map_reduce,
    "while": _while,
    "workflow_call": _workflow_call,
    "delay": _delay,
    "human_input": _human_input,
    "human_approval": _human_approval,
}
