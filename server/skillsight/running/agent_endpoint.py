"""An agent that is an OpenAI-compatible endpoint."""

import json
from collections.abc import Callable

from skillsight import web
from skillsight.store.records import Outcome
from skillsight_model import limits
from skillsight_model.hosts.parsers.settings_files import strings, table, tables
from skillsight_model.user_only_settings import Agent
from skillsight_model.wording import code
from skillsight_protocol.run_status import RunStatus


async def ask_endpoint(
    agent: Agent, system_prompt: str, prompt: str, write: Callable[[str], None]
) -> Outcome:
    system = [{"role": "system", "content": system_prompt}] if system_prompt else []
    body = {"messages": [*system, {"role": "user", "content": prompt}], "stream": True}
    body |= {"model": agent.model} if agent.model else {}
    url, ending = f"{agent.url.rstrip('/')}/chat/completions", None
    async with web.request("POST", url, agent.api_key_env, body) as response:
        if "event-stream" not in response.headers.get("content-type", ""):
            ending = _take(await web.read_body(response, limits.OUTPUT_BYTES), write) or "stop"
        else:
            async for line in response.aiter_lines():
                data = line.removeprefix("data:").strip() if line.startswith("data:") else ""
                if data == "[DONE]":
                    ending = ending or "stop"
                elif data:
                    ending = _take(data, write) or ending
    if ending is None:
        return Outcome(RunStatus.FAILED, "The answer was cut off.")
    if ending in ("length", "content_filter"):
        return Outcome(
            RunStatus.FAILED, f"The model stopped before the end of its answer ({ending})."
        )
    return Outcome(RunStatus.SUCCESS)


def _take(data: str | bytes, write: Callable[[str], None]) -> str | None:
    """Write the text of a reply or of an event. Returns why the answer ended, if it did."""
    try:
        event = table(json.loads(data))
    except (ValueError, RecursionError):
        raise web.WebError("The endpoint's answer is not JSON, or was cut off.") from None
    if error := event.get("error"):
        raise web.WebError(
            f"The endpoint reported {code(str(table(error).get('message', error)), 300)}."
        )
    choice = next(iter(tables(event.get("choices"))), {})
    content = (table(choice, "delta") or table(choice, "message")).get("content")
    write(content if isinstance(content, str) else "")
    return next(iter(strings(choice.get("finish_reason"))), None)
