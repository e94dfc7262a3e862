"""How an agent's own files refer to a skill, which a rename has to know."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from skillsight_model.skills.document import Document
from skillsight_model.text import Span

FindNames = Callable[[Document], Iterable[Span]]


class Anchor(Enum):
    """The folder that a variable at the start of a path holds."""

    HOME = auto()
    REPOSITORY = auto()
    ABOVE_FILE = auto()
    """A folder above the file that has the path, such as its project's or its plugin's."""
    OWN_SKILL = auto()
    """The folder of the skill whose file has the path."""


class NameSetting(NamedTuple):
    """A place in some kind of file where a value is the name of a skill."""

    names: FindNames
    files: tuple[str, ...] = ()
    """Patterns for the end of a path. Without any, the place is known in every file."""
    certain_in: tuple[str, ...] = ()
    """If it has such patterns, a name is doubtful in every other file that is not Markdown."""


class Naming(NamedTuple):
    settings: tuple[NameSetting, ...] = ()
    variables: tuple[tuple[str, Anchor], ...] = ()


def captured_by(pattern: str, within: str = r"(?s)(.+)") -> FindNames:
    """Find the first group of `pattern`, wherever it matches in the first group of `within`."""

    def find(document: Document) -> Iterator[Span]:
        for region in re.finditer(within, document.text):
            for name in re.compile(pattern).finditer(document.text, *region.span(1)):
                yield Span(*name.span(1))

    return find


def json_keys_under(key: str) -> FindNames:
    """Find the keys of a flat object. No parser for JSON with comments keeps positions."""
    return captured_by(r'"([^"\n]+)"\s*:', within=rf'"{key}"\s*:\s*\{{([^{{}}]*)\}}')


def in_front_matter(
    key: str, pattern: str = r"(?m)#.*|([^\s,\[\]\"'#-][^\s,\[\]\"']*)"
) -> FindNames:
    """Find the names in a field, by default as a list in any style or as text with commas."""

    def find(document: Document) -> Iterator[Span]:
        if field := document.front.fields.get(key):
            names = re.compile(pattern).finditer(document.text, *field.span)
            yield from (Span(*name.span(1)) for name in names if name[1])

    return find
