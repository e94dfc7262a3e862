"""Putting one request to a model behind an endpoint, with our own listing and one tool."""

from skillsight import web
from skillsight_model.endpoint_replies import piece_of
from skillsight_model.hosts.parsers.settings_files import parse_table, table, tables
from skillsight_model.hosts.trial import Failed, Picked, tool_call
from skillsight_model.user_only_settings import Agent

_TOOL_NAME = "load_skill"
_TOOL = {
    "name": _TOOL_NAME,
    "description": "Load the instructions of one of the available skills.",
    "parameters": {
        "type": "object",
        "properties": {"name": {"type": "string", "description": "The skill's name."}},
        "required": ["name"],
    },
}


async def ask_model(agent: Agent, model: str, listing: str, query: str) -> Picked | Failed:
    body = {
        "messages": [{"role": "system", "content": listing}, {"role": "user", "content": query}],
        "tools": [{"type": "function", "function": _TOOL}],
        **({"model": model} if model else {}),
    }
    url = f"{agent.url.rstrip('/')}/chat/completions"
    try:
        reply = table(await web.fetch_json("POST", url, agent.api_key_env, agent.timeout, body))
    except web.WebError as error:
        return Failed(str(error))
    choice, said = next(iter(tables(reply.get("choices"))), {}), piece_of(reply)
    for call in tables(table(choice, "message").get("tool_calls")):
        function = table(call, "function")
        arguments = table(function, "arguments") or parse_table(str(function.get("arguments")))
        sign = tool_call(function.get("name"), _TOOL_NAME, arguments.get("name"))
        return sign if isinstance(sign, Picked) else Failed("The model's tool call names no skill.")
    if said.error or said.ends_early or not (said.text or said.refusal):
        return Failed(said.error or "The model gave no whole answer.")
    return Picked(None)
