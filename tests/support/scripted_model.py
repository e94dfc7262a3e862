"""A model that follows a script, in the four APIs that the agents speak.

A script is a list of steps. The model takes the first when it is sent the request, and one more
with each result of a tool. After the last it answers in words.
"""

import json
from typing import NamedTuple

from tests.conformance.oracle.mock_model import texts
from tests.support.servers import CHAT, Server, words

GEMINI_MODEL = "gemini-2.5-pro"
ANSWER = "All done."
_USAGE = {"input_tokens": 1, "output_tokens": 1}


class Use(NamedTuple):
    """A step that calls a tool."""

    tool: str
    arguments: dict | str
    namespace: str = ""


class Refuse(NamedTuple):
    """A step that fails the request."""

    status: int
    message: str


class ScriptedModel(Server):
    def __init__(self):
        super().__init__()
        self.scripts = {}
        """By a text in the request. A step may also be a function of the request's body."""
        self.turns = []
        """For each turn, the key of its script, the number of its step, and the body."""
        self.routes = {
            "/v1/messages": self._route(_as_anthropic, '"type": "tool_result"'),
            "/v1/responses": self._route(_as_responses, '_call_output"'),
            CHAT: self._route(_as_chat, '"role": "tool"'),
            f"/v1beta/models/{GEMINI_MODEL}:streamGenerateContent": self._route(
                _as_gemini, '"functionResponse":'
            ),
        }

    def _route(self, reply, mark_of_result):
        def answer(handler):
            said, number = (
                "\n".join(texts(handler.body)),
                json.dumps(handler.body).count(mark_of_result),
            )
            key = next((key for key in self.scripts if key in said), None)
            step = None
            if key and '"tools": [{' in json.dumps(
                handler.body
            ):  # Otherwise it is asked for a title.
                self.turns.append((key, number, handler.body))
                step = next(iter(self.scripts[key][number:]), None)
            step = step(handler.body) if callable(step) else step
            if isinstance(step, Refuse):
                error = {"type": "error", "code": step.status, "message": step.message}
                handler.reply(step.status, {"type": "error", "error": error})
            else:
                reply(handler, step, f"call_{number}")

        return answer


def _named(*events):
    return [(event["type"], event) for event in events]


def _as_anthropic(handler, step, call_id):
    message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "content": []}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": ANSWER}
    if step:
        block = {"type": "tool_use", "id": call_id, "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    ending = {"stop_reason": "tool_use" if step else "end_turn"}
    handler.events(
        *_named(
            {"type": "message_start", "message": message | {"model": "m", "usage": _USAGE}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": ending, "usage": _USAGE},
            {"type": "message_stop"},
        )
    )


def _as_responses(handler, step, call_id):
    content = [{"type": "output_text", "text": ANSWER}]
    item = {"type": "message", "role": "assistant", "id": "m", "content": content}
    if step:
        item = {"type": "function_call", "call_id": call_id, "name": step.tool}
        item |= {"arguments": json.dumps(step.arguments)}
        if isinstance(step.arguments, str):
            item = {"type": "custom_tool_call", "call_id": call_id, "name": step.tool}
            item |= {"input": step.arguments}
        item |= {"namespace": step.namespace} if step.namespace else {}
    handler.events(
        *_named(
            {"type": "response.created", "response": {"id": "r"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "r"}},
        )
    )


def _as_chat(handler, step, call_id):
    chunk = words(ANSWER)
    if step:
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        call = {"index": 0, "id": call_id, "type": "function", "function": function}
        chunk = {"choices": [{"index": 0, "delta": {"role": "assistant", "tool_calls": [call]}}]}
    ending = {"index": 0, "finish_reason": "tool_calls" if step else "stop"}
    if handler.body.get("stream"):
        handler.events(chunk, {"choices": [ending | {"delta": {}}]}, "[DONE]")
    else:
        handler.reply(200, {"choices": [ending | {"message": chunk["choices"][0]["delta"]}]})


def _as_gemini(handler, step, call_id):
    part = (
        {"functionCall": {"name": step.tool, "args": step.arguments}} if step else {"text": ANSWER}
    )
    content = {"role": "model", "parts": [part]}
    handler.events({"candidates": [{"content": content, "finishReason": "STOP"}]})
