"""Putting a list of requests to each front door, and collecting the answers.

A value `$key` in a request stands for the last value that an answer had under that key.
"""

import asyncio
import json
import re
import shlex
import time

from pygls.exceptions import JsonRpcException

from tests.mcp_server.test_mcp import connect
from tests.support.editor import Editor
from tests.support.workflows import frames, serving


def _filled(request, answers):
    def last_value(match):
        return re.findall(rf'"{match[1]}": "([^"]+)"', json.dumps(answers))[-1]

    return json.loads(re.sub(r"\$([a-z]\w+)", last_value, json.dumps(request)))


def _is_at_rest(run):
    return run["status"] != "running" or bool(run["questions"])


def command_line(world, requests):
    answers = []
    for request in requests:
        words = shlex.split(_filled(request, answers))
        words += [] if "--format" in words else ["--format", "json"]
        ran = world.run(*words)
        answers.append({"exit": ran.status, "json": ran.json})
    return answers


def language_server(world, requests):
    return asyncio.run(_language_server(world, requests))


async def _language_server(world, requests):
    """In place of a run that has only begun, the answer is that run once it ends or asks."""
    editor, answers = Editor(world), []
    try:
        await editor.start(options={"plugin": True, "protocolVersion": 1})
        for request in requests:
            heard = len(editor.notifications)
            try:
                answer = await editor.ask(*_filled(request, answers))
            except JsonRpcException as error:
                answer = {"error": error.data}
            if request[0] == "skillsight.answerRun" or answer.get("status") == "running":
                answer = await _run_at_rest(editor, answer["runId"], heard)
            answers.append(answer)
    finally:
        await editor.stop()
    return answers


async def _run_at_rest(editor, run_id, heard):
    def resting():
        runs = (params["run"] for _, params in editor.notifications[heard:] if "run" in params)
        return next((run for run in runs if run["runId"] == run_id and _is_at_rest(run)), None)

    await editor.until(resting)
    return (await editor.ask("skillsight/runs", {"runId": run_id}))["runs"][0]


def mcp(world, requests):
    return asyncio.run(_mcp(world, requests))


async def _mcp(world, requests):
    answers = []
    async with connect(world) as client:
        for request in requests:
            tool, arguments = _filled(request, answers)
            result = await client.call_tool(tool, arguments)
            text = result.content[0].text
            content = json.loads(text) if text.startswith("{") else text
            answers.append({"isError": result.is_error, "content": content})
    return answers


def http(world, requests):
    """A run goes on while it is described, so only a GET, which waits for it, keeps the values."""
    answers = []
    with serving(world) as (client, _):
        for request in requests:
            method, path, body = _filled(request, answers)
            response = client.request(method, path, json=body)
            while method == "GET" and response.is_success and not _is_at_rest(response.json()):
                time.sleep(0.02)
                response = client.get(path)
            if path.endswith(":stream") and response.is_success:
                content = list(frames(response.iter_lines()))
            elif path.endswith((":resume", ":stop")) and response.is_success:
                content = list(response.json())
            else:
                content = response.json()
            answers.append({"status": response.status_code, "body": content})
    return answers


DOORS = {door.__name__: door for door in (command_line, language_server, mcp, http)}
