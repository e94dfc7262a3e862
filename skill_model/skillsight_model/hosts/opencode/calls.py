"""What OpenCode hands its model when a skill is called."""

import re

from skillsight_model.hosts.arguments import Call
from skillsight_model.patterns import lazy_pattern

POSITION = lazy_pattern(r"\$(\d{1,300})")


def fill(call: Call) -> str:
    """Without arguments this is how the model loads a skill, and then nothing is replaced."""
    return _as_command(call.body, call.arguments) if call.arguments else call.body


def send(call: Call) -> str:
    base = (
        f"Base directory for this skill: {call.folder}\n"
        "Relative paths in this skill (e.g., scripts/, references/) are relative to this "
        "base directory."
    )
    return _as_command(f"{call.body}\n\n{base}", call.arguments).strip()


def _as_command(template: str, arguments: str) -> str:
    """`$1` is the first word, and the highest position takes all that are left."""
    given = [word.strip("\"'") for word in re.findall(r""""[^"]*"|'[^']*'|[^\s"']+""", arguments)]
    last = max(map(int, POSITION.findall(template)), default=None)

    def word(found: re.Match[str]) -> str:
        position = int(found[1])
        if position == last:
            return " ".join(given[position - 1 :])
        return "".join(given[position - 1 : position]) if position else "undefined"

    if last is None and "$ARGUMENTS" not in template:
        return f"{template}\n\n{arguments}"
    return POSITION.sub(word, template).replace("$ARGUMENTS", arguments)
