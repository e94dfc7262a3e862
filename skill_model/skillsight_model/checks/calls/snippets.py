"""The code in a skill's file: what an agent runs by itself, and what its model is told to run."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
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
"""Longer code is passed over."""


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


def snippets_with(subject: Subject, pieces: Iterable[str]) -> list[Snippet]:
    """Those that hold one of these pieces of text, in the order of the file. No two overlap."""
    document, kept = subject.document, list[Snippet]()
    offsets = sorted(_offsets(document.text, subject.examined(sorted(pieces))))

    def is_wanted(span: Span) -> bool:
        holds_one = bisect_left(offsets, span.start) < bisect_left(offsets, span.end)
        return holds_one and span.end - span.start <= _LONGEST

    run = (each for each in (*_hooks(subject), *inline_commands(subject)) if is_wanted(each.span))
    blocks = (_block(document, span) for span in filter(is_wanted, document.body.blocks))
    spans = (_code_span(document, span) for span in filter(is_wanted, document.body.inline))
    # An inline command is also code to Markdown, and comes before that.
    for snippet in sorted((*run, *blocks, *spans), key=lambda each: each.span.start):
        if not kept or snippet.span.start >= kept[-1].span.end:
            kept.append(snippet)
    return subject.examined(kept)


def _offsets(text: str, pieces: Iterable[str]) -> Iterator[int]:
    for piece in pieces:
        at = text.find(piece)
        while at >= 0:
            yield at
            at = text.find(piece, at + len(piece))


def inline_commands(subject: Subject) -> list[Snippet]:
    """Those that the author meant. `accidental-command` reports the others."""
    document, runners = subject.document, dict[Span, list[Reader]]()
    text, start = document.text, document.front.end
    for reader in subject.loading() if "!`" in text or "```!" in text else ():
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
        for span, readers in subject.examined(sorted(runners.items()))
        if span.end - span.start <= _LONGEST
    ]


def _hooks(subject: Subject) -> Iterator[Snippet]:
    field = subject.document.front.fields.get("hooks")
    runners = tuple(reader for reader in subject.loading() if "hook" in reader.host.variables)
    for words in _hook_commands(field.node) if field and runners else ():
        span = Span(min(word.span.start for word in words), max(word.span.end for word in words))
        yield Snippet(Kind.HOOK, " ".join(word.text for word in words), span, runners)


def _hook_commands(node: Node | None) -> Iterator[list[Scalar]]:
    """Each `command` at any depth, with its `args`."""
    if isinstance(node, Sequence):
        for item in node.items:
            yield from _hook_commands(item)
    elif isinstance(node, Mapping):
        if isinstance(command := node.values.get("command"), Scalar):
            arguments = node.values.get("args")
            items = arguments.items if isinstance(arguments, Sequence) else []
            yield [command, *(item for item in items if isinstance(item, Scalar))]
        for value in node.values.values():
            yield from _hook_commands(value)


def _block(document: Document, block: Span) -> Snippet:
    opening = line_at(document.text, block.start)
    named = _LANGUAGE.match(document.text, *opening)
    language = named[1].lower() if named else ""
    other = Kind.OTHER_BLOCK if language else Kind.PLAIN_BLOCK
    code = Span(opening.end, min(block.end, len(document.text)))
    return Snippet(Kind.SHELL_BLOCK if language in _SHELLS else other, code.of(document.text), code)


def _code_span(document: Document, span: Span) -> Snippet:
    code = span.of(document.text).strip("`")
    start = span.start + (span.end - span.start - len(code)) // 2
    return Snippet(Kind.CODE_SPAN, code, Span(start, start + len(code)))


def words_before(document: Document, offset: int) -> str:
    """The part of a line that leads up to an offset."""
    return document.text[max(0, offset - 300) : offset].rpartition("\n")[2]
