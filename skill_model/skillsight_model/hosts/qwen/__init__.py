"""Qwen Code. It reads the start folder only, one folder deep, and is strict about fences."""

from skillsight_model.hosts.arguments import Call, unchanged
from skillsight_model.hosts.host import Clash, Evidence, Host
from skillsight_model.hosts.qwen import dialect, setup


def send(call: Call) -> str:
    skill = (
        f"Base directory for this skill: {call.folder}\n"
        f"[an order to resolve paths from there]\n\n{unchanged(call)}"
    )
    if not call.arguments:
        return skill
    return f"{skill}\n\n\n/{call.name} {call.arguments}\n\n[the path of a file with the arguments]"


HOST = Host(
    id="qwen",
    label="Qwen Code",
    version="0.24.4",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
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
    fill=unchanged,
    send=send,
)
