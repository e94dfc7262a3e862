"""The many ways in which compatible servers answer, and fail."""

import json

import pytest

from tests.support.servers import CHAT, KEY, configure, words


def data(event):
    return f"data: {json.dumps(event, ensure_ascii=False)}\n\n"


def ending(reason, **more):
    return {"choices": [{"delta": {}, "finish_reason": reason, **more}]}


def delta(**fields):
    return {"choices": [{"delta": fields}]}


HALF, DONE = data(words("Half")), "data: [DONE]\n\n"
THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}


@pytest.fixture
def run_against(world, model):
    configure(world, model=model)
    world.skill("~/.claude/skills/ask")
    world.run("trust")

    def run(body, status=200, headers=None):
        def answer(handler):
            handler.send_response(status)
            for name, value in (headers or {"Content-Type": "text/event-stream"}).items():
                handler.send_header(name, value)
            handler.end_headers()
            handler.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        model.routes[CHAT] = answer
        return world.json("run", "ask")

    return run


@pytest.mark.parametrize(
    ("stream", "output"),
    [
        (data(words("a\u2028b\u2029c\x85d")) + DONE, "a\u2028b\u2029c\x85d"),
        (f"\ufeff{HALF}: keep-alive\n\n{DONE}".replace("\n", "\r\n"), "Half"),
        ((HALF + HALF + DONE).replace("\n\n", "\n"), "HalfHalf"),
        ('data: {"choices":\ndata: [{"delta": {"content": "Two"}}]}\n\ndata: [DONE]', "Two"),
        (data(delta(content=[THINKING, {"type": "text", "text": "Part"}])) + DONE, "Part"),
        (HALF + data(ending("stop")) + data({"choices": [], "usage": {}}), "Half"),
    ],
)
def test_a_whole_answer(run_against, stream, output):
    run = run_against(stream)
    assert (run["status"], run["output"]) == ("success", output)


@pytest.mark.parametrize(
    ("stream", "reason"),
    [
        (data(ending("error")) + DONE, "stopped before the end of its answer (error)"),
        (data(ending("model_length")) + DONE, "(model_length)"),
        (data(ending("error", error={"message": "Provider gone"})) + DONE, "`Provider gone`"),
        (data(delta(refusal="I will ")) + data(delta(refusal="not")) + DONE, "`I will not`"),
        ('error: {"code": 400, "message": "Context full"}\n\n' + DONE, "`Context full`"),
        ('event: error\ndata: {"message": "Overloaded"}\n\n' + DONE, "`Overloaded`"),
        ("event: error\ndata: upstream reset\n\n", "`upstream reset`"),
        (data({"object": "error", "message": f"Bad key {KEY}"}) + DONE, "`Bad key [MODEL_KEY]`"),
    ],
)
def test_half_an_answer_is_a_failure_that_keeps_it(run_against, stream, reason):
    run = run_against(HALF + stream)
    assert (run["status"], run["output"]) == ("failed", "Half")
    assert reason in run["reason"]


@pytest.mark.parametrize("status", [200, 400])
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"error": "No such model"}, "No such model"),
        ([{"error": {"code": 400, "message": "Bad field"}}], "Bad field"),
        ({"detail": [{"loc": ["body"], "msg": "Field required"}]}, "Field required"),
        ({"success": False, "errors": [{"message": "One"}, {"message": "Two"}]}, "One; Two"),
        ({"error": {"message": "Failed", "metadata": {"raw": "quota"}}}, "Failed: quota"),
    ],
)
def test_every_shape_of_error_keeps_its_message(run_against, status, body, message):
    run = run_against(body, status, {"Content-Type": "application/json"})
    assert run["status"] == "failed" and f"`{message}`" in run["reason"]


@pytest.mark.parametrize(
    ("body", "wait", "said"),
    [
        ("Slow down\n", "30", "`Slow down`. Try again in 30 seconds."),
        ("<html><title>Busy</title>", "Fri, 01 Jan 2027 08:00:00 GMT", "`Busy`. Try again at `Fri"),
    ],
)
def test_a_rate_limit_says_when_to_try_again(run_against, body, wait, said):
    assert said in run_against(body, 429, {"Retry-After": wait})["reason"]
