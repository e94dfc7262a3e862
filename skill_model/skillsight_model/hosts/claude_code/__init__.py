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
from skillsight_model.hosts.host import (
    Clash,
    CommandRules,
    Ecosystem,
    Evidence,
    Exposure,
    Holds,
    Host,
)
from skillsight_model.patterns import lazy_pattern
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Level
from skillsight_model.text import Span

_IN_BODY: dict[str, Holds] = {
    "CLAUDE_SKILL_DIR": "skill",
    "CLAUDE_PROJECT_DIR": "project",
    "CLAUDE_SESSION_ID": "",
    "CLAUDE_EFFORT": "",
}


def send(call: Call) -> str:
    return f"Base directory for this skill: {call.folder}\n\n{from_zero(call)}"


def _hide_code(text: str) -> str:
    """It passes over inline code on one line, unless `!` or another backtick comes right before."""

    def blanked(span: re.Match[str]) -> str:
        is_kept = text[span.start() - 1 : span.start()] in ("!", "`")
        return span[0] if is_kept else f"`{' ' * len(span[1])}`"

    return re.sub(r"`([^`\n]+)`", blanked, text)


def _refusal(document: Document, span: Span, rules: CommandRules, is_outside: bool) -> Fault | None:
    from skillsight_model.hosts.claude_code.permissions import refusal  # Few skills need it.

    return refusal(document, span, rules, is_outside)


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
    has_trial=True,
    answer=answer.StreamedAnswer,
    placeholder=re.compile(r"(?<!\\)\$(\d)(?!\w)"),
    hide_code=_hide_code,
    inline_command=re.compile(r"(?<!\S)!`([^`]+)`"),
    command_block=lazy_pattern(r"(?s)```!(.*?)```"),
    refusal=_refusal,
    preloads=mentions.PRELOADED,
    plugin_subagents="agents",
    variables={
        "body": _IN_BODY,
        "plugin's body": _IN_BODY | {"CLAUDE_PLUGIN_ROOT": "plugin", "CLAUDE_PLUGIN_DATA": ""},
        "hook": {"CLAUDE_PLUGIN_ROOT": "skill", "CLAUDE_PROJECT_DIR": "project"},
        "plugin's hook": {"CLAUDE_PLUGIN_ROOT": "plugin", "CLAUDE_PROJECT_DIR": "project"},
    },
)

ECOSYSTEM = Ecosystem(
    HOST.id, HOST.label, ".claude", HOST, lambda machine: (folders.home(machine),)
)
