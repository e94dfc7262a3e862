"""The code in a skill's file: what an agent runs by itself, and what its model is told to run."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from skillsight_model.checks.body import is_accidental_command
from skillsight_model.checks.subject import Reader, Subject
from skillsight_model.skills.document import Document
from skillsight_model.text import Span, line_at
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Sequence

_SHELLS = frozenset({"bash", "sh", "shell", "zsh", "console", "shell-session", "terminal"})
_LANGUAGE = re.compile(r"[^`~]*+[`~]++\s*+([^\s{,]*)")
_LONGEST = 20_000


class Kind(Enum):
    HOOK = auto()
    INLINE_COMMAND = auto()
    """The agent runs it before the model sees the skill."""
    SHELL_BLOCK = auto()
    PLAIN_BLOCK = auto()
    """A fenced block that names no language."""
    OTHER_BLOCK = auto()
    CODE_SPAN = auto()


class Snippet(NamedTuple):
    kind: Kind
    text: str
    span: Span
    """Where it is written. In a hook, YAML's quotes and escapes make that differ from `text`."""
    runners: tuple[Reader, ...] = ()
    """The agents that run it by themselves."""

    def place(self, part: Span, document: Document) -> Span:
        """Where a part of its text is written. All of a hook, if YAML spells it otherwise."""
        if self.kind is not Kind.HOOK:
            return Span(self.span.start + part.start, self.span.start + part.end)
        wanted = part.of(self.text).strip("\"'")
        start = document.text.find(wanted, *self.span)
        return Span(start, start + len(wanted)) if start >= 0 else self.span


def snippets(subject: Subject) -> list[Snippet]:
    """In the order of the file. No two overlap, and none is longer than a person would write."""
    document, kept = subject.document, list[Snippet]()
    run = [*_hooks(subject), *inline_commands(subject)]
    # An inline command is also code to Markdown, and comes before that.
    for snippet in sorted((*run, *_markdown_code(document)), key=lambda each: each.span.start):
        is_clear = not kept or snippet.span.start >= kept[-1].span.end
        if is_clear and len(snippet.text) <= _LONGEST:
            kept.append(snippet)
    return kept


def inline_commands(subject: Subject) -> list[Snippet]:
    """Those that the author meant. `accidental-command` reports the others."""
    document, runners = subject.document, dict[Span, list[Reader]]()
    text, start = document.text, document.front.end
    for reader in subject.loading():
        every = list(reader.host.inline_commands(text, start))
        meant = [found for found in every if not is_accidental_command(document, found.start())]
        if len(meant) < len(every):  # A skill that teaches the syntax has examples in its blocks.
            meant = [found for found in meant if not document.body.in_block(found.start())]
        if reader.host.command_block and "```!" in text:
            blocks = reader.host.command_block.finditer(text, start)
            meant += (found for found in blocks if document.body.in_block(found.start()))
        for found in meant:
            runners.setdefault(Span(*found.span(1)), []).append(reader)
    return [
        Snippet(Kind.INLINE_COMMAND, span.of(text), span, tuple(readers))
        for span, readers in sorted(runners.items())
        if span.end - span.start <= _LONGEST
    ]


def _hooks(subject: Subject) -> Iterator[Snippet]:
    field = subject.document.front.fields.get("hooks")
    runners = tuple(reader for reader in subject.loading() if "hook" in reader.host.variables)
    for command in _hook_commands(field.node) if field and runners else ():
        yield Snippet(Kind.HOOK, command.text, command.span, runners)


def _hook_commands(node: Node | None) -> Iterator[Scalar]:
    if isinstance(node, Sequence):
        for item in node.items:
            yield from _hook_commands(item)
    elif isinstance(node, Mapping):
        if isinstance(command := node.values.get("command"), Scalar):
            yield command
        for value in node.values.values():
            yield from _hook_commands(value)


def _markdown_code(document: Document) -> Iterator[Snippet]:
    text = document.text
    for block in document.body.blocks:
        opening = line_at(text, block.start)
        named = _LANGUAGE.match(text, *opening)
        language = named[1].lower() if named else ""
        other = Kind.OTHER_BLOCK if language else Kind.PLAIN_BLOCK
        code = Span(opening.end, min(block.end, len(text)))
        yield Snippet(Kind.SHELL_BLOCK if language in _SHELLS else other, code.of(text), code)
    for span in document.body.inline:
        inner = span.of(text).strip("`")
        start = span.start + (span.end - span.start - len(inner)) // 2
        yield Snippet(Kind.CODE_SPAN, inner, Span(start, start + len(inner)))


def words_before(document: Document, offset: int) -> str:
    """The part of a line that leads up to an offset."""
    return document.text[max(0, offset - 300) : offset].rpartition("\n")[2]
