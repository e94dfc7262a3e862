"""The ways in which agents put a call's arguments into a skill's body."""

import re
from typing import NamedTuple

from skillsight_model.patterns import lazy_pattern
from skillsight_model.skills.document import Document
from skillsight_model.skills.front_matter import meant_text
from skillsight_model.yaml_tree import Sequence, scalar_text

_WORD = lazy_pattern(r"""(?:"[^"]*+"|'[^']*+'|\S)++""")
_QUOTED = lazy_pattern(r""""([^"]*+)"|'([^']*+)'""")


class Call(NamedTuple):
    name: str
    document: Document
    folder: str
    path: str
    arguments: str = ""
    plugin_folder: str = ""

    @property
    def body(self) -> str:
        return self.document.text[self.document.front.end :].lstrip()

    @property
    def description(self) -> str:
        return meant_text(self.document.text, self.document.front.fields.get("description")) or ""


def words(arguments: str) -> list[str]:
    """Split at white space, except inside a pair of quotes."""
    return [_QUOTED.sub(lambda pair: pair[0][1:-1], word) for word in _WORD.findall(arguments)]


def declared_names(document: Document) -> list[str]:
    """The names that `arguments` gives to the positions."""
    field = document.front.fields.get("arguments")
    node = field.node if field else None
    items = node.items if isinstance(node, Sequence) else [node]
    return [
        name for item in items for name in (scalar_text(item) or "").split() if not name.isdigit()
    ]


def appended(call: Call, body: str | None = None) -> str:
    """The body as it is, and the arguments after it."""
    body = call.body if body is None else body
    return f"{body}\n\nARGUMENTS: {call.arguments}" if call.arguments else body


def from_zero(call: Call) -> str:
    """`$0` is the first word. A missing position stays as written, and a backslash escapes."""
    given, names = words(call.arguments), declared_names(call.document)
    named = "|".join(map(re.escape, names)) or "(?!)"
    pattern = (
        rf"(\\)?\$(?:ARGUMENTS\[(\d{{1,9}})\]|(\d{{1,9}})(?!\w)|({named})(?![\w\[])|ARGUMENTS)"
    )
    used = False

    def fill(found: re.Match[str]) -> str:
        nonlocal used
        escaped, indexed, numbered, name = found.groups()
        if escaped:
            return found[0][1:]
        position = names.index(name) if name else int(indexed or numbered or -1)
        if position >= len(given) and not name:
            return found[0]
        used = True
        return call.arguments if position < 0 else "".join(given[position : position + 1])

    body = call.body.replace("${CLAUDE_SKILL_DIR}", call.folder)
    if call.plugin_folder:
        body = body.replace("${CLAUDE_PLUGIN_ROOT}", call.plugin_folder)
    filled = re.sub(pattern, fill, body)
    return filled if used else appended(call, filled)


def unchanged(call: Call) -> str:
    """The body, for an agent that replaces no placeholder."""
    return call.body.replace("\r\n", "\n").strip()
