"""Hermes. It has no project root, loads nearly any file, and shows its model 60 characters."""

from skillsight_model.hosts.arguments import Call
from skillsight_model.hosts.hermes import dialect, setup
from skillsight_model.hosts.host import Clash, Evidence, Host


def fill(call: Call) -> str:
    """The whole file, front matter included."""
    return call.document.text.replace("${HERMES_SKILL_DIR}", call.folder).strip()


def send(call: Call) -> str:
    parts = [
        f"[an order to follow the skill {call.name}]",
        fill(call),
        f"[Skill directory: {call.folder}]\n[how to use the files there, and their list]",
    ]
    if call.arguments:
        parts.append(f"[a note that the user added] {call.arguments}")
    return "\n\n".join(parts)


HOST = Host(
    id="hermes",
    label="Hermes",
    version="0.19.0",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
    read=dialect.read,
    clash=Clash(
        ranked=False,
        rule="refuses to load either by its name, so its model has to ask again with a path",
        hurts_equal_copies=True,
    ),
    fields=frozenset({"name", "description", "platforms"}),
    how_to_hide="Hermes can only turn it off, under `skills.disabled` in its config.yaml.",
    fill=fill,
    send=send,
    variables={"body": {"HERMES_SKILL_DIR": "skill", "HERMES_SESSION_ID": ""}},
)
