"""Claude Code. It is closed, so all of this comes from running it, or from its documentation."""

import re

from skillsight_model.hosts.arguments import Call, from_zero
from skillsight_model.hosts.claude_code import (
    answer,
    dialect,
    folders,
    mentions,
    near_misses,
    setup,
    usage,
)
from skillsight_model.hosts.fields import KEYS
from skillsight_model.hosts.host import Clash, Ecosystem, Evidence, Exposure, Host
from skillsight_model.skills.roots import Level


def send(call: Call) -> str:
    return f"Base directory for this skill: {call.folder}\n\n{from_zero(call)}"


def _hide_code(text: str) -> str:
    """It passes over inline code on one line, unless `!` or another backtick comes right before."""

    def blanked(span: re.Match[str]) -> str:
        is_kept = text[span.start() - 1 : span.start()] in ("!", "`")
        return span[0] if is_kept else f"`{' ' * len(span[1])}`"

    return re.sub(r"`([^`\n]+)`", blanked, text)


HOST = Host(
    id="claude-code",
    label="Claude Code",
    version="2.1.358",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
    switches_to=(Exposure.OFF, Exposure.HIDDEN, Exposure.NAME_ONLY),
    naming=mentions.NAMING,
    near_misses=near_misses.near_misses,
    read=dialect.read,
    clash=Clash(
        ranked=True,
        rule="puts machine-wide before home, home before project, a nearer folder before its "
        "parent, and a skill before a command",
        builtins=frozenset({"claude-api", "workflow-authoring"}),
        lists_runner_up=True,
        builtins_meet=frozenset({Level.PROJECT}),
    ),
    fields=frozenset(KEYS) - {"license", "compatibility", "metadata", "globs", "icon", "color"},
    below_start="By its documentation, it adds the skill once a file there is touched.",
    switch_rule="Claude Code matches `skillOverrides` with the name of a skill's folder, and "
    "applies it to no plugin's skill",
    max_bytes=1_000_000,
    usage=usage.RECORD,
    presumed=True,
    fill=from_zero,
    send=send,
    command=answer.COMMAND,
    answer=answer.StreamedAnswer,
    placeholder=re.compile(r"(?<!\\)\$(\d)(?!\w)"),
    hide_code=_hide_code,
    inline_command=re.compile(r"(?<!\S)!`([^`]+)`"),
)

ECOSYSTEM = Ecosystem(
    HOST.id, HOST.label, ".claude", HOST, lambda machine: (folders.home(machine),)
)
