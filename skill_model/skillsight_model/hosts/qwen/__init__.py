"""Qwen Code. It reads the start folder only, one folder deep, and is strict about fences."""

from skillsight_model.hosts.arguments import Call
from skillsight_model.hosts.host import Clash, Evidence, Host
from skillsight_model.hosts.qwen import dialect, setup


def fill(call: Call) -> str:
    """It replaces no placeholder, and repeats the whole command after the body."""
    body = call.body.replace("\r\n", "\n").strip()
    return f"{body}\n\n\n/{call.name} {call.arguments}" if call.arguments else body


HOST = Host(
    id="qwen",
    label="Qwen Code",
    version="0.24.4",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    read=dialect.read,
    clash=Clash(ranked=True, rule="puts the project before the home, and `.qwen` before `.agents`"),
    fields=frozenset(
        {
            "name",
            "description",
            "argument-hint",
            "disable-model-invocation",
            "hooks",
            "model",
            "paths",
            "user-invocable",
            "when_to_use",
        }
    ),
    fill=fill,
)
