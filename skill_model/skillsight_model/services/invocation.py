"""A line that calls a service skill: `/id key=value key="two words" and any notes`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.services.registry import Services
from skillsight_model.services.service import Service
from skillsight_model.skills.document import Document
from skillsight_model.text import Span, line_at

_PART = re.compile(r"""(?:(\w[\w.-]*+)=(?:"((?:[^"\\]|\\.?)*+)("?)|'([^']*+)('?)|(\S*+)))|\S++""")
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
        arguments = [_argument(part) for part in parts if part[1]]
        notes = " ".join(part[0] for part in parts if not part[1])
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
    key, double, double_end, single, single_end, bare = part.groups()
    value = single if single is not None else bare
    if double is not None:  # Any other backslash is itself, as in a Windows path.
        value = re.sub(r'\\(["n\\])', lambda found: _ESCAPES[found[1]], double)
    return Argument(
        key,
        Span(*part.span(1)),
        value,
        Span(part.end(1) + 1, part.end()),
        "" not in (double_end, single_end),
    )


def written(value: str) -> str:
    """A value as it has to stand after `key=`."""
    if re.fullmatch(r"""[^\s"'`]+""", value):
        return value
    return '"{}"'.format(value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n"))
