"""Pi. It takes loose Markdown files too, and reads a project only once that is trusted."""

from skillsight_model.hosts.arguments import Call, appended
from skillsight_model.hosts.host import Clash, Evidence, Host
from skillsight_model.hosts.pi import dialect, setup


def send(call: Call) -> str:
    body = call.body.replace("\r\n", "\n").strip()
    skill = (
        f'<skill name="{call.name}" location="{call.path}">\n'
        f"References are relative to {call.folder}.\n\n{body}\n</skill>"
    )
    return f"{skill}\n\n{call.arguments}" if call.arguments else skill


HOST = Host(
    id="pi",
    label="Pi",
    version="1.10.0",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
    read=dialect.read,
    clash=Clash(
        ranked=True,
        rule="puts the project before the home and packages, and within each the paths in its "
        "settings before `.pi` and `.agents`",
    ),
    fields=frozenset({"name", "description", "disable-model-invocation"}),
    fill=appended,
    send=send,
    command=("pi", "--print", "--no-session"),
    call="/skill:{}",
)
