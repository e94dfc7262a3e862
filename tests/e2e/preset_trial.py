"""Run a skill through one preset, against a fresh copy of the agent and a scripted model.

It is started with an empty environment, in a network namespace with only loopback. It prints what
Skillsight reported, and whether the model was sent the prompt.
"""

import json
import sys
from pathlib import Path

from tests.conformance.oracle import DRIVERS, PINNED
from tests.conformance.oracle.agents import codex, copilot, gemini, opencode, pi
from tests.conformance.oracle.isolation import enable_loopback
from tests.conformance.oracle.mock_model import texts
from tests.support.servers import CHAT, Server, configure, words
from tests.support.world import World

PARTS = ("All ", "done.")
GEMINI_MODEL = "gemini-2.5-pro"
USAGE = {"input_tokens": 1, "output_tokens": 1}


def named(*events):
    return [(event["type"], event) for event in events]


def as_anthropic(handler):
    message = {
        "id": "m",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [],
        "usage": USAGE,
    }
    deltas = (
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": part}}
        for part in PARTS
    )
    handler.events(
        *named(
            {"type": "message_start", "message": message},
            {
                "type": "content_block_start",
                "index": 0,
                "content_block": {"type": "text", "text": ""},
            },
            *deltas,
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": USAGE},
            {"type": "message_stop"},
        )
    )


def as_responses(handler):
    item = {
        "type": "message",
        "role": "assistant",
        "id": "m",
        "content": [{"type": "output_text", "text": "".join(PARTS)}],
    }
    handler.events(
        *named(
            {"type": "response.created", "response": {"id": "r"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "r"}},
        )
    )


def as_chat(handler):
    handler.events(
        *map(words, PARTS),
        {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]},
        "[DONE]",
    )


def as_gemini(handler):
    contents = ({"role": "model", "parts": [{"text": part}]} for part in PARTS)
    handler.events(
        *({"candidates": [{"content": content, "finishReason": "STOP"}]} for content in contents)
    )


def point_agents_at(world, url):
    world.env |= {"PATH": f"{PINNED}/bin:/usr/bin:/bin", "TMPDIR": str(world.top)}
    world.env |= {"npm_config_offline": "true"}
    world.env |= {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "placeholder"}
    provider = f'model_providers.mock = {{name = "mock", base_url = "{url}/v1"}}'
    world.write(
        "~/.codex/config.toml",
        "\n".join([*codex.QUIET_SETTINGS, 'model_provider = "mock"', provider]),
    )
    config = opencode.mock_config(url) | {"model": "mock/mock"}
    world.write("~/.config/opencode/opencode.json", json.dumps(config))
    world.env |= copilot.mock_variables(url) | gemini.mock_variables(url)
    world.env |= {"COPILOT_CACHE_HOME": str(PINNED / "cache/copilot")}
    settings = {
        "~/.gemini/settings.json": gemini.USE_KEY | {"model": {"name": GEMINI_MODEL}},
        "~/.gemini/trustedFolders.json": {str(world.project): "TRUST_FOLDER"},
        "~/.pi/agent/models.json": {"providers": {"mock": pi.mock_provider(url)}},
        "~/.pi/agent/settings.json": {"defaultProvider": "mock", "defaultModel": "mock"},
    }
    for name, values in settings.items():
        world.write(name, json.dumps(values))


def main(top, preset):
    enable_loopback()
    world, model = World(Path(top)), Server()
    model.routes = {
        "/v1/messages": as_anthropic,
        "/v1/responses": as_responses,
        CHAT: as_chat,
        f"/v1beta/models/{GEMINI_MODEL}:streamGenerateContent": as_gemini,
    }
    point_agents_at(world, model.url)
    world.env |= DRIVERS[preset].quiet
    configure(world, agent=f'preset = "{preset}"\ntimeout = 100')
    world.spawn("trust")
    call = (
        "run",
        "article-to-slide-video-outline",
        "article_source=Tides: $(twice) a day",
        "--format",
        "json",
    )
    prompt = world.spawn(*call, "--dry-run").json["prompt"].strip()
    ran = world.spawn(*call).json
    sent = any(prompt in text for *_, body in model.requests for text in texts(body))
    print(json.dumps({"run": ran, "sent": sent}))


if __name__ == "__main__":
    main(*sys.argv[1:])
