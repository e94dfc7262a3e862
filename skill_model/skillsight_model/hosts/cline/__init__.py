"""Cline. Home beats project, front matter is optional, and its model is shown names alone."""

from skillsight_model.hosts.arguments import Call, unchanged
from skillsight_model.hosts.cline import dialect, setup
from skillsight_model.hosts.host import Clash, Evidence, Host, Order


def send(call: Call) -> str:
    """What the model gets once it loads the skill. A one-shot `/name` reaches it unexpanded."""
    arguments = f"\n<command-args>{call.arguments}</command-args>" if call.arguments else ""
    description = f"Description: {call.description}\n\n" if call.description else ""
    return (
        f"<command-name>{call.name}</command-name>{arguments}\n"
        f"<command-instructions>\n{description}{unchanged(call)}\n</command-instructions>"
    )


HOST = Host(
    id="cline",
    label="Cline",
    version="3.0.76",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
    read=dialect.read,
    clash=Clash(
        ranked=True,
        rule="puts the home before the project, and `.agents` before its other roots, but has no "
        "fixed order within a root",
        within_root=Order.UNKNOWN,
        ignores_case=True,
    ),
    fields=frozenset({"name", "description", "disabled", "enabled"}),
    how_to_hide="Cline can only turn it off, with `disabled: true`.",
    fill=unchanged,
    send=send,
)
