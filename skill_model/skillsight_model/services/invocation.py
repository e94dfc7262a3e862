"""A line that calls a service skill: `/id key=value key="two words" and any notes`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.services.registry import Services
from skillsight_model.services.service import Service
from skillsight_model.skills.document import Document
from skillsight_model.text import Span, line_at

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
_ESCAPES = {"n": "\n", '"': '"', "\\": "\\"}


class Argument(NamedTuple):
    key: str
    key_span: Span
    value: str
    span: Span
    """The value as written, quotes included."""
    closed: bool = True


class Invocation(NamedTuple):
    service: Service
    name_span: Span
    end: int
    """Where its line, or the inline code that it stands in, ends."""
    arguments: list[Argument]
    notes: str
    deliberate: bool
    """Whether it is a call, as opposed to a mention in a sentence."""

    @property
    def given(self) -> dict[str, str]:
        return {each.key: each.value for each in self.arguments}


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
        parts = list(_PART.finditer(text, span.end, end))
        arguments = [_argument(part) for part in parts if part["key"]]
        notes = " ".join(part[0] for part in parts if not part["key"])
        deliberate = (
            bool(arguments) or _OPENS_LINE.fullmatch(text, line.start, span.start - 1) is not None
        )
        taken = end
        yield Invocation(service, span, end, arguments, notes, deliberate)


def invocation_at(services: Services, document: Document, offset: int) -> Invocation | None:
    return next(
        (
            each
            for each in invocations(services, document)
            if each.name_span.start - 1 <= offset <= each.end
        ),
        None,
    )


def _argument(part: re.Match[str]) -> Argument:
    value = part["single"] or part["curly"] or part["bare"] or ""
    if part["double"]:  # Any other backslash is itself, as in a Windows path.
        value = re.sub(r'\\(["n\\])', lambda found: _ESCAPES[found[1]], part["double"])
    closed = "" not in part.group("double_end", "single_end", "curly_end")
    written_at = Span(part.end("key") + 1, part.end())
    return Argument(part["key"], Span(*part.span("key")), value, written_at, closed)


def written(value: str) -> str:
    """A value as it has to stand after `key=`."""
    if re.fullmatch(r"""[^\s"'`\u201c]+""", value):
        return value
    return '"{}"'.format(value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n"))
