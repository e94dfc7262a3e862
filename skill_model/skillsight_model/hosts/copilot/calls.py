"""What Copilot sends when a user calls a skill in a session. With `-p` it expands nothing."""

import re

from skillsight_model.hosts.arguments import Call, appended, words

PLACEHOLDER = re.compile(r"(?<!\\)\$(\d+)")


def fill(call: Call) -> str:
    """`$0` is the first word, a missing one is left empty, and a backslash escapes."""
    given, used = words(call.arguments), False

    def argument(placeholder: re.Match[str]) -> str:
        nonlocal used
        escaped, indexed, numbered = placeholder.groups()
        if escaped:
            return placeholder[0][1:]
        used = True
        if not (digits := indexed or numbered):
            return call.arguments
        return "".join(given[int(digits) :][:1])

    filled = re.sub(r"(\\)?\$(?:ARGUMENTS\[(\d{1,9})\]|(\d{1,9})|ARGUMENTS)", argument, call.body)
    return filled if used else appended(call, filled)


def send(call: Call) -> str:
    """Without the list of the skill's other files, which follows the base directory."""
    return (
        f'The user explicitly invoked the "/{call.name}" skill. Follow its instructions now.\n\n'
        f'<skill-context name="{call.name}">\nBase directory for this skill: {call.folder}\n\n'
        f"{fill(call)}\n</skill-context>"
    )
