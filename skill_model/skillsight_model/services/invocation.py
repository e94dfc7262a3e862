"""A line that calls a service skill: `/id key=value key="two words" and any notes`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from skillsight_model.services.registry import Services
from skillsight_model.services.service import Service
from skillsight_model.services.slots import unknown_slot
from skillsight_model.skills.document import Document
from skillsight_model.text import Span, line_at
from skillsight_model.wording import code, nearest

_PART = re.compile(
    r"""(?P<key>\w[\w.-]*+)=
    (?: "(?P<double>(?:[^"\\]|\\.?)*+)(?P<double_end>"?)
      | '(?P<single>[^']*+)(?P<single_end>'?)
      | \u201c(?P<curly>[^\u201d]*+)(?P<curly_end>\u201d?)  # As an input method types them.
      | (?P<bare>\S*+) )
    | \S++""",
    re.VERBOSE,
)
_OPENS_LINE = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]++)?")
_LOOSE_SLOT = re.compile(r"-{0,2}(\w[\w.-]*+)\s*+([=\uff1d:])(?!//)")
_ESCAPES = {"n": "\n", '"': '"', "\\": "\\"}


class Argument(NamedTuple):
    key: str
    key_span: Span
    value: str
    span: Span
    """The value as written, quotes included."""
    closed: bool = True


class Mistake(NamedTuple):
    """Something in a call that leaves it unclear which values were meant."""

    span: Span
    message: str


class CallWords(NamedTuple):
    """What follows the id in a call."""

    arguments: list[Argument]
    notes: str
    mistakes: list[Mistake]


class Invocation(NamedTuple):
    service: Service
    name_span: Span
    end: int
    """Where its line, or the inline code that it stands in, ends."""
    arguments: list[Argument]
    notes: str
    mistakes: list[Mistake]
    deliberate: bool
    """Whether it is a call, as opposed to a mention in a sentence."""

    @property
    def given(self) -> dict[str, str]:
        return {argument.key: argument.value for argument in self.arguments}


def invocations(services: Services, document: Document) -> Iterator[Invocation]:
    text, taken = document.text, 0
    for word, span in document.references:
        service = services.get(word)
        if (
            not service
            or not service.enabled
            or span.start < taken
            or document.body.in_block(span.start)
        ):
            continue
        line = line_at(text, span.start)
        in_code = document.body.in_code(span.start)
        end = (
            closing
            if in_code and (closing := text.find("`", span.end, line.end)) >= 0
            else line.end
        )
        words = read_words([slot.key for slot in service.slots], text, Span(span.end, end))
        opens_line = _OPENS_LINE.fullmatch(text, line.start, span.start - 1) is not None
        taken = end
        yield Invocation(service, span, end, *words, opens_line or bool(words.arguments))


def invocation_at(services: Services, document: Document, offset: int) -> Invocation | None:
    calls = invocations(services, document)
    return next((call for call in calls if call.name_span.start - 1 <= offset <= call.end), None)


def read_words(keys: Collection[str], text: str, span: Span) -> CallWords:
    """Sort a stretch of text into arguments and notes, for a service skill with these slots."""
    arguments, notes, mistakes = list[Argument](), list[str](), list[Mistake]()
    for part in _PART.finditer(text, *span):
        argument = _argument(part) if part["key"] else None
        if argument and (not argument.closed or is_slot(argument.key, keys, bool(notes))):
            arguments.append(argument)
            continue
        if message := loose_slot(text[part.start() : span.end], keys, bool(notes)):
            mistakes.append(Mistake(Span(*part.span()), message))
        elif arguments and (mistake := _stray_value(arguments[-1], part)):
            mistakes.append(mistake)
        notes.append(part[0])
    mistakes += _mistaken_arguments(keys, arguments)
    return CallWords(arguments, " ".join(notes), sorted(mistakes))


def is_slot(key: str, keys: Collection[str], is_in_notes: bool) -> bool:
    """Whether `key=…` is meant as a slot. Amid notes, only one that is nearly a slot's key is."""
    return key in keys or not is_in_notes or bool(nearest(key, keys, min(len(key) // 3, 2)))


def loose_slot(text: str, keys: Collection[str], is_in_notes: bool) -> str | None:
    """Say so if a text starts with a slot in another form, such as `key = value` or `--key=`."""
    loose = _LOOSE_SLOT.match(text)
    if loose and loose[1] in keys and not (is_in_notes and loose[2] == ":"):
        return f"Write a slot as {code(f'{loose[1]}=value')}, with no blank or other sign."
    return None


def _stray_value(argument: Argument, note: re.Match[str]) -> Mistake | None:
    """Catch a note that was surely meant as a part of the value before it."""
    between = note.string[argument.span.end : note.start()]
    if not between and re.match(r"""[\w"']""", note[0]):
        message = 'Text follows the closing quote. Inside quotes, write a quote as `\\"`.'
        return Mistake(Span(*note.span()), message)
    if between.isspace() and argument.span.start == argument.span.end:
        empty = code(f'{argument.key}=""')
        return Mistake(argument.key_span, f"Put the value right after `=`, or write {empty}.")
    return None


def _mistaken_arguments(keys: Collection[str], arguments: list[Argument]) -> Iterator[Mistake]:
    counts = Counter(argument.key for argument in arguments)
    for argument in arguments:
        if not argument.closed:
            span = argument.span if argument.key in keys else argument.key_span
            yield Mistake(span, "The quote is never closed.")
        elif counts[argument.key] > 1:
            yield Mistake(argument.key_span, f"{code(argument.key)} is given twice. Keep one.")
        elif argument.key not in keys:
            yield Mistake(argument.key_span, unknown_slot(argument.key, keys))


def _argument(part: re.Match[str]) -> Argument:
    value = part["single"] or part["curly"] or part["bare"] or ""
    if part["double"]:  # Any other backslash is itself, as in a Windows path.
        value = re.sub(r'\\(["n\\])', lambda escape: _ESCAPES[escape[1]], part["double"])
    closed = "" not in part.group("double_end", "single_end", "curly_end")
    written_at = Span(part.end("key") + 1, part.end())
    return Argument(part["key"], Span(*part.span("key")), value, written_at, closed)


def written(value: str) -> str:
    """Return a value as it has to stand after `key=`."""
    if re.fullmatch(r"""[^\s"'`\u201c]+""", value):
        return value
    return '"{}"'.format(value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n"))
