"""The little that Skillsight needs of a shell: which programs a line starts, and with what words.

It takes any text, runs and expands nothing, and needs time in line with the text.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.text import Span

_PLACEHOLDER = r"<\w[\w./ -]{0,60}+(?<! )>"
_QUOTED = r""""(?:[^"\\]|\\[\s\S])*+"?|'[^']*+'?"""
_SUM = r"\$\(\([^()]{0,200}+\)\)"
_WORD = rf"""(?:{_PLACEHOLDER}|{_QUOTED}|{_SUM}|[^\s"'\\;&|()<>$]|\$(?!\()|\\.)++"""
_TOKEN = re.compile(
    r"(?P<blank>\\\r?\n|#[^\n]*+)"
    r"""|<<-?[ \t]*+["']?(?P<heredoc>\w++)["']?"""
    rf"|(?!{_PLACEHOLDER})(?P<redirect>[\d&]?(?:>>?|<)&?)[ \t]*+(?P<file>{_WORD})?"
    rf"|(?!{_SUM})(?P<separator>[\n;&|()]|\$\()"
    rf"|(?P<word>{_WORD})"
)
_ASSIGNMENT = re.compile(r"\w+=")
_KEYWORDS = frozenset({"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!"})


class Word(NamedTuple):
    span: Span
    written: str

    @property
    def text(self) -> str:
        """Without its quotes."""
        return self.written.replace('"', "").replace("'", "")

    @property
    def is_assignment(self) -> bool:
        return _ASSIGNMENT.match(self.written) is not None


class Command(NamedTuple):
    """One program with its words, as they stand between `&&`, `|`, `;` and the like."""

    assignments: tuple[Word, ...]
    words: tuple[Word, ...]
    """The program, then its arguments. Never empty."""
    outputs: tuple[Word, ...]
    """The files that `>` writes."""
    after: str
    """The sign that comes before it, such as `|` or `$(`."""


def commands(text: str) -> Iterator[Command]:
    words: list[Word] = []
    outputs: list[Word] = []
    after = ""
    for token in _tokens(f"{text}\n"):
        if token["word"] and (words or token["word"] not in _KEYWORDS):
            words.append(Word(Span(*token.span()), token[0]))
        elif token["file"] and token["redirect"].endswith(">"):
            outputs.append(Word(Span(*token.span("file")), token["file"]))
        elif token["separator"]:
            start = next((at for at, word in enumerate(words) if not word.is_assignment), None)
            if start is not None and after != ")":  # There the words go on from before a `$(`.
                yield Command(tuple(words[:start]), tuple(words[start:]), tuple(outputs), after)
            words, outputs, after = [], [], token[0]


def _tokens(text: str) -> Iterator[re.Match[str]]:
    """Without the lines of a here-document, which are no commands."""
    at, last_line = 0, ""
    while token := _TOKEN.search(text, at):
        yield token
        at, last_line = token.end(), token["heredoc"] or last_line
        if last_line and token[0] == "\n":
            while at < len(text):
                start, at = at, text.index("\n", at) + 1
                if text[start:at].strip() == last_line:
                    break
            last_line = ""
