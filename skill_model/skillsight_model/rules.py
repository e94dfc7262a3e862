"""Rules, and what they report. A rule's docstring is its page in the manual."""

from collections.abc import Callable
from enum import Enum, StrEnum
from functools import wraps
from textwrap import dedent
from typing import NamedTuple, ParamSpec

from skillsight_model.skills.document import Document
from skillsight_model.text import Fix, Span

P = ParamSpec("P")


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


class Rule(NamedTuple):
    code: str
    summary: str
    explanation: str


RULES: dict[str, Rule] = {}
"""Every rule by its code. Complete once `skillsight_model.checks` is imported."""


def register(code: str, docstring: str | None) -> None:
    summary, _, explanation = (docstring or "").partition("\n\n")
    RULES[code] = Rule(code, summary.strip(), dedent(explanation).strip())


class Cause(NamedTuple):
    """Something wrong with a file, whoever reads it. Both texts are clauses: no full stop."""

    span: Span
    what: str
    cure: str
    fix: Fix | None = None


class Effect(Enum):
    """What a cause does to a skill in one agent."""

    DROPS = "drop{s} the skill"
    LOSES_FIELDS = "load{s} the skill without any of its fields"
    CUTS_FIELDS = "lose{s} the fields from there on"
    LOSES_DESCRIPTION = "show{s} the first line of the body in its place"
    GUESSES_DESCRIPTION = "take{s} the first line of the body as the description"
    HIDES = "keep{s} the skill from the model"
    RENAMES = "offer{s} it to the model under the folder's name"
    UNKNOWN = "may or may not load the skill"

    @property
    def severe(self) -> bool:
        """Whether the skill, or something that its author wrote, is lost."""
        return self in (
            Effect.DROPS,
            Effect.LOSES_FIELDS,
            Effect.CUTS_FIELDS,
            Effect.LOSES_DESCRIPTION,
        )

    def phrase(self, agents: int = 1) -> str:
        return self.value.format(s="s" if agents == 1 else "")


class Fault(NamedTuple):
    code: str
    cause: Cause
    effect: Effect = Effect.DROPS

    def causing(self, effect: Effect) -> "Fault":
        return self._replace(effect=effect)


def fault(
    code: str, effect: Effect = Effect.DROPS
) -> Callable[[Callable[P, Cause]], Callable[P, Fault]]:
    """Declare a rule that dialects raise: the function describes the cause."""

    def declare(describe: Callable[P, Cause]) -> Callable[P, Fault]:
        register(code, describe.__doc__)

        @wraps(describe)
        def raised(*args: P.args, **kwargs: P.kwargs) -> Fault:
            return Fault(code, describe(*args, **kwargs), effect)

        return raised

    return declare


class Related(NamedTuple):
    document: Document
    path: str
    span: Span
    message: str


class Remark(NamedTuple):
    """What a rule says about a span."""

    span: Span
    severity: Severity
    message: str
    hosts: tuple[str, ...] = ()
    fix: Fix | None = None
    related: tuple[Related, ...] = ()


class Finding(NamedTuple):
    """A remark in its place: the file, the text that its span refers to, and the rule."""

    path: str
    document: Document
    code: str
    remark: Remark
