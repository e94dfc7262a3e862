"""OpenClaw. It works in one configured workspace, wherever it is started."""

from skillsight_model.hosts.arguments import Call, unchanged
from skillsight_model.hosts.host import Clash, Evidence, Host, Order
from skillsight_model.hosts.openclaw import dialect, setup


def send(call: Call) -> str:
    """It only names the skill, and leaves it to the model to read the file."""
    request = f"${call.name} {call.arguments}".strip()
    order = "[an order to read this skill's SKILL.md first]"
    return f"{order}\n- {call.name}\n\nUser request:\n{request}"


HOST = Host(
    id="openclaw",
    label="OpenClaw",
    version="2026.9.6",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
    read=dialect.read,
    clash=Clash(
        ranked=True,
        rule="puts its workspace before the home and plugins, `skills` before `.agents`, and "
        "within a root the later folder first",
        within_root=Order.LATER,
    ),
    fields=frozenset(
        {"name", "description", "disable-model-invocation", "user-invocable", "metadata"}
    ),
    max_bytes=256_000,
    fill=unchanged,
    send=send,
    call="${}",
)
