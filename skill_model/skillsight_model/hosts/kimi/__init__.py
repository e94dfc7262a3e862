"""Kimi Code. It repairs nothing, takes loose Markdown files, and cuts descriptions at 250."""

import re

from skillsight_model.hosts.arguments import Call, declared_names, unchanged, words
from skillsight_model.hosts.host import Clash, Evidence, Host
from skillsight_model.hosts.kimi import dialect, setup

_POSITION = re.compile(r"\$(\d{1,9})(?!\w)")


def fill(call: Call) -> str:
    """`$0` is the first word, and a position that was not given is left empty."""
    body = unchanged(call)
    arguments = call.arguments.replace("<", "&lt;").replace(">", "&gt;")
    given, names = words(arguments), declared_names(call.document)
    named = "|".join(map(re.escape, names)) or "(?!)"

    def argument(placeholder: re.Match[str]) -> str:
        name, indexed, numbered = placeholder.groups()
        position = names.index(name) if name else int(indexed or numbered or -1)
        return arguments if position < 0 else "".join(given[position : position + 1])

    pattern = rf"\$({named})(?![\w\[])|\$ARGUMENTS(?:\[(\d{{1,9}})\])?|{_POSITION.pattern}"
    filled = re.sub(pattern, argument, body)
    ending = f"\n\nARGUMENTS: {arguments}" if arguments and filled == body else ""
    return filled.replace("${KIMI_SKILL_DIR}", call.folder) + ending


def send(call: Call) -> str:
    return (
        "[an order to follow the skill]\n\n"
        f'<skill-loaded name="{call.name}" trigger="user-slash" source="[its level]" '
        f'dir="{call.folder}" args="{call.arguments}">\n{fill(call)}\n</skill-loaded>'
    )


HOST = Host(
    id="kimi",
    label="Kimi Code",
    version="2.1.0",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
    read=dialect.read,
    clash=Clash(
        ranked=True,
        rule="puts the project before the home and plugins, and `.kimi-code` before `.agents`",
        ignores_case=True,
    ),
    fields=frozenset(
        {"name", "description", "disable-model-invocation", "when_to_use", "arguments"}
    ),
    fill=fill,
    send=send,
    variables={"body": {"KIMI_SKILL_DIR": "skill", "KIMI_SESSION_ID": ""}},
    placeholder=_POSITION,
    call="/skill:{}",
)
