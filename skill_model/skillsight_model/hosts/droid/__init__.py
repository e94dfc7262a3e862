"""Factory Droid. It checks the type of each field that it knows, and is strict about names."""

from skillsight_model.hosts.arguments import Call, unchanged
from skillsight_model.hosts.droid import dialect, setup
from skillsight_model.hosts.host import Clash, Evidence, Host


def send(call: Call) -> str:
    skill = (
        "<system-notification>\n[an order to follow the skill now]\n"
        f'<skill filePath="{call.path}">\n<name>{call.name}</name>\n'
        f"<description>{call.description} [its level]</description>\n{unchanged(call)}\n"
        "</skill>\n</system-notification>"
    )
    return f"{skill}\n\n{call.arguments}".strip()


HOST = Host(
    id="droid",
    label="Droid",
    version="0.215.0",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
    read=dialect.read,
    clash=Clash(
        ranked=True,
        rule="puts a nearer folder before its parent, the project before the home, and `.factory` "
        "before `.agents`, even where the first is broken or turned off",
        ignores_case=True,
    ),
    fields=frozenset(
        {"name", "description", "disable-model-invocation", "user-invocable", "enabled"}
    ),
    below_start="It takes in a root there once it works on a file below that.",
    fill=unchanged,
    send=send,
)
