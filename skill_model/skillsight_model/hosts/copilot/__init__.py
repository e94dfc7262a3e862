"""GitHub Copilot CLI. Its loader is closed, so all of this comes from running it."""

from skillsight_model.hosts.copilot import calls, dialect, setup
from skillsight_model.hosts.host import Clash, Evidence, Host, Order

HOST = Host(
    id="copilot",
    label="Copilot",
    version="1.0.102",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
    read=dialect.read,
    clash=Clash(
        ranked=True,
        rule="puts a project's `.github` before its `.agents` and `.claude`, then the home, "
        "plugins, added folders and commands",
        within_root=Order.EARLIER_AS_TEXT,
        tells_bundles_apart=True,
    ),
    fields=dialect.FIELDS,
    fill=calls.fill,
    send=calls.send,
    variables={"body": {}, "plugin's body": {}},
    placeholder=calls.PLACEHOLDER,
    command=("copilot", "--silent"),
    has_trial=True,
)
