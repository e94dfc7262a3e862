"""Reading a YAML file that defines something to run, such as a service skill or an adapter."""

import re
from typing import NamedTuple

from skillsight_model import limits
from skillsight_model.skills.document import Document
from skillsight_model.text import BOM, START, Span, line_at
from skillsight_model.yaml_tree import Tree, YamlError

# The parser names neither, and neither can be seen.
_UNSEEN = {
    r"(?<![^\r\n]) *\t": "This line is indented with a tab. Use spaces.",
    r"(?<![^\r\n\ufeff])[ -]*(?:[\w-]+:)?\xa0": "This line has a no-break space. Use a plain one.",
}
_QUOTES = "A value that holds `: `, or starts with a sign such as `{`, needs quotes."


class Unreadable(NamedTuple):
    span: Span
    reason: str


def parse_definition(document: Document) -> Tree | Unreadable:
    text = document.text
    if not document.utf8 or "\0" in text:
        return Unreadable(START, "The file is not UTF-8 text. Save it as that.")
    if len(text.encode(errors="replace")) > limits.DEFINITION_BYTES:
        return Unreadable(
            START, f"The file is larger than {limits.DEFINITION_BYTES // limits.MIB} MiB."
        )
    tree = document.yaml(text.removeprefix(BOM), int(text.startswith(BOM)))
    if not isinstance(tree, YamlError):
        return tree
    line, reason = (
        line_at(text, tree.offset),
        f"It cannot be read as one YAML document ({tree.problem}).",
    )
    if tree.over_limit:
        return Unreadable(line, reason)
    # The parser stumbles on the line itself, or on the next.
    start = line_at(text, len(text[: line.start].rstrip("\r\n"))).start
    for pattern, advice in _UNSEEN.items():
        if unseen := re.compile(pattern).search(text, start, line.end):
            return Unreadable(line_at(text, unseen.start()), f"{reason} {advice}")
    may_need_quotes = re.search(r": .*: |: [{\[*&@`%]", line.of(text))
    return Unreadable(line, f"{reason} {_QUOTES}" if may_need_quotes else reason)
