"""What the user is told about a place in a file."""

from typing import NamedTuple

from skillsight_model.rules import Severity
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.text import Fix, Span


class Related(NamedTuple):
    """Another place that bears on a finding."""

    document: Document
    path: str
    span: Span
    message: str


class Finding(NamedTuple):
    """Its rule adds the code, and `checks.check` adds the file that the span refers to."""

    span: Span
    severity: Severity
    message: str
    hosts: tuple[str, ...] = ()
    fix: Fix | None = None
    related: tuple[Related, ...] = ()
    code: str = ""
    path: str = ""
    document: Document = EMPTY
