"""Claude Code: its slash menu, joined with the listing that its model is sent."""

import re

from tests.conformance.oracle.driver import Driver
from tests.conformance.oracle.mock_model import texts

STREAM = ("--input-format", "stream-json", "--output-format", "stream-json", "--verbose")


def ask(program, model, prompt):
    env = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "placeholder"}
    with program.start("-p", *STREAM, **env) as claude:
        hello = {"subtype": "initialize"}
        claude.send({"type": "control_request", "request_id": "1", "request": hello})
        menu = claude.receive(type="control_response")["response"]["response"]["commands"]
        claude.send({"type": "user", "message": {"role": "user", "content": prompt}})
        commands = claude.receive(type="system", subtype="init")["slash_commands"]
        reply = claude.receive(type="result").get("result")
    model_input = list(texts(model.requests[:1]))
    listing = _listing(model_input)
    builtin = [entry["name"] for entry in menu if entry.get("builtin")]
    skills = [_from_menu(entry, commands, listing) for entry in menu if not entry.get("builtin")]
    in_menu = {skill["name"] for skill in skills} | set(builtin)
    on_disk = {path.name.removesuffix(".md") for path in program.scene.top.rglob("*")}
    for name in (name for name in listing if name not in in_menu):
        # Such an entry carries no origin, so one with no namesake on disk counts as built in.
        if name.rpartition(":")[2] in on_disk:
            shown = {"model_visible": True, "model_description": listing[name]}
            skills.append({"name": name, "description": listing[name], "in_menu": False} | shown)
        else:
            builtin.append(name)
    return {"skills": skills, "builtin": builtin, "model_input": model_input, "reply": reply}


def _listing(model_input):
    """The description that the model is shown, by name."""
    block = re.search(r"for use with the Skill tool:\n\n((?:- .*\n?)+)", "\n".join(model_input))
    entries = re.finditer(r"^- (.+?)(?: \(.*?\))?(?:: (.*))?$", block[1] if block else "", re.M)
    return {entry[1]: entry[2] for entry in entries}


def _from_menu(entry, commands, listing):
    # The menu leads with the name in the front matter, and keeps the folder's as an alias.
    name = next((alias for alias in entry.get("aliases", []) if alias in commands), entry["name"])
    return {
        "name": name,
        "description": entry["description"].removesuffix(entry.get("descriptionEnding", "")),
        "display_name": entry["name"],
        "argument_hint": entry["argumentHint"],
        "scope": entry.get("source"),
        "in_menu": True,
        "model_visible": name in listing,
        "model_description": listing.get(name),
    }


def same_description(predicted, observed):
    if observed["description"] is None and observed.get("in_menu") is False:
        return True  # Neither the menu nor a listing of its bare name tells it.
    description = observed["description"] or ""
    plugin, colon, _ = observed["name"].partition(":")
    if colon:
        description = description.removeprefix(f"({plugin}) ")
    # A skill outside the menu is seen only in the listing, where `when_to_use` follows.
    if observed.get("in_menu") is False and description.startswith(
        f"{predicted['description']} - "
    ):
        return True
    return (predicted["description"] or "") == description


DRIVER = Driver(
    "claude",
    ask,
    root="project/.claude/skills",
    quiet={
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
        "CLAUDE_CODE_DISABLE_POLICY_SKILLS": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
    },
    roomy={"SLASH_COMMAND_TOOL_CHAR_BUDGET": "1000000"},
    can_report=lambda predicted: predicted["modelVisible"] or predicted["userInvocable"],
    same_description=same_description,
)
