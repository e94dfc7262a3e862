"""Gemini CLI. It loads almost any file that has both fields, but only from a trusted folder."""

from skillsight_model.hosts.arguments import Call, appended
from skillsight_model.hosts.gemini import dialect, setup
from skillsight_model.hosts.host import Clash, Evidence, Host, Order


def send(call: Call) -> str:
    """The result of a tool that it calls for the model, and then the user's words."""
    return (
        f'<activated_skill name="{call.name}">\n'
        f"  <instructions>\n    {call.body.strip()}\n  </instructions>\n\n"
        f"  <available_resources>\n    [the files in {call.folder}]\n  </available_resources>\n"
        f"</activated_skill>\n\n{call.arguments or f'Use the skill {call.name}'}"
    )


HOST = Host(
    id="gemini",
    label="Gemini",
    version="0.72.0",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
    read=dialect.read,
    clash=Clash(
        ranked=True,
        rule="puts the project before the home and extensions, and `.agents` before `.gemini`, "
        "but has no fixed order within a root",
        within_root=Order.UNKNOWN,
    ),
    fields=frozenset({"name", "description"}),
    how_to_hide="Gemini can only turn it off, with `gemini skills disable`.",
    fill=appended,
    send=send,
    variables={"body": {}, "plugin's body": {"extensionPath": "plugin"}},
    command=("gemini",),
    has_trial=True,
    call_in_bundle="/{}:{}",
)
