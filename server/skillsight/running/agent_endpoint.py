"""An agent that is an OpenAI-compatible endpoint."""

from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any

from skillsight import web
from skillsight.store.records import Outcome
from skillsight_model import limits
from skillsight_model.endpoint_replies import Piece, piece_of
from skillsight_model.json_data import JsonError, parse_json
from skillsight_model.user_only_settings import Agent
from skillsight_model.wording import code
from skillsight_protocol.run_status import RunStatus

if TYPE_CHECKING:
    import httpx


async def ask_endpoint(
    agent: Agent, system_prompt: str, prompt: str, write: Callable[[str], None]
) -> Outcome:
    system = [{"role": "system", "content": system_prompt}] if system_prompt else []
    body = {"messages": [*system, {"role": "user", "content": prompt}], "stream": True}
    body |= {"model": agent.model} if agent.model else {}
    url, refusal, last = f"{agent.url.rstrip('/')}/chat/completions", "", None
    async with web.request("POST", url, agent.api_key_env, body) as response:
        async for piece in _pieces(response):
            write(piece.text)
            if piece.error:
                raise web.reported(piece.error, agent.api_key_env)
            refusal += piece.refusal
            last = piece if piece.ending and not (last and last.ends_early) else last
    if refusal:
        return Outcome(RunStatus.FAILED, f"The model refused: {code(refusal, 300)}.")
    if last is None:
        return Outcome(RunStatus.FAILED, "The answer was cut off.")
    if last.ends_early:
        reason = f"The model stopped before the end of its answer ({last.ending})."
        return Outcome(RunStatus.FAILED, reason)
    return Outcome(RunStatus.SUCCESS)


async def _pieces(response: "httpx.Response") -> AsyncIterator[Piece]:
    if "event-stream" not in response.headers.get("content-type", ""):
        whole = piece_of(_parsed(await web.read_body(response, limits.OUTPUT_BYTES)))
        yield whole._replace(ending=whole.ending or "stop")
        return
    async for name, data in web.events(response):
        if name == "error":
            yield Piece(error=web.complaint_in(data) or "an error")
            continue
        # Some servers leave out the blank line between events, so that they arrive as one.
        for event in data.split("\n") if _is_several(data) else [data]:
            if event.strip() == "[DONE]":
                yield Piece(ending="stop")
            elif event.strip():
                yield piece_of(_parsed(event.encode()))


def _is_several(data: str) -> bool:
    return "}\n{" in data or "}\n[DONE]" in data


def _parsed(data: bytes) -> Any:
    try:
        return parse_json(data, most_values=None)
    except JsonError:
        raise web.WebError("The endpoint's answer is not JSON, or was cut off.") from None
