"""How a rule is declared, and the faults that agents' dialects report.

Declaring a rule registers nothing. The one table of them is `checks.table`.
"""

from collections.abc import Callable, Iterator
from enum import Enum, StrEnum
from textwrap import dedent
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, cast

from skillsight_model.text import Fix, Span

Inputs = ParamSpec("Inputs")
Reported = TypeVar("Reported")


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


class Rule(Generic[Inputs, Reported]):
    """A function that returns a fault or a finding, or yields findings, all under one code.

    The function's docstring is the rule's page in the manual.
    """

    def __init__(self, code: str, function: Callable[Inputs, Reported]) -> None:
        self.code, self.function = code, function

    def __call__(self, *args: Inputs.args, **kwargs: Inputs.kwargs) -> Reported:
        reported: Any = self.function(*args, **kwargs)
        if isinstance(reported, Iterator):
            return cast(Reported, (finding._replace(code=self.code) for finding in reported))
        return cast(Reported, reported._replace(code=self.code))

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").partition("\n\n")[0].strip()

    @property
    def explanation(self) -> str:
        return dedent((self.function.__doc__ or "").partition("\n\n")[2]).strip()


AnyRule = Rule[..., Any]


def rule(code: str) -> Callable[[Callable[Inputs, Reported]], Rule[Inputs, Reported]]:
    return lambda function: Rule(code, function)


fault = rule  # Release 0.1 documented this name.


class Effect(Enum):
    """What a fault does to a skill in one agent."""

    DROPS = "drop{s} the skill"
    LOSES_FIELDS = "load{s} the skill without any of its fields"
    CUTS_FIELDS = "lose{s} the fields from there on"
    LOSES_DESCRIPTION = "show{s} the first line of the body in its place"
    GUESSES_DESCRIPTION = "take{s} the first line of the body as the description"
    TAKES_FIRST_LINES = "take{s} the first lines of the body as the description"
    NO_DESCRIPTION = "offer{s} the skill without a description"
    MISREADS = "fall{s} back on reading line by line, and get{s} a field wrong"
    EMPTIES_MENU = "then offer{s} an editor no skill at all as a command"
    HIDES = "keep{s} the skill from the model"
    RENAMES = "offer{s} it to the model under the folder's name"
    IGNORES_FILE = "ignore{s} the whole file, policy included"
    IGNORES_VALUE = "ignore{s} this value"
    UNKNOWN = "may or may not load the skill"

    @property
    def severe(self) -> bool:
        """Whether the skill, or something that its author wrote, is lost."""
        return self in (
            Effect.DROPS,
            Effect.LOSES_FIELDS,
            Effect.CUTS_FIELDS,
            Effect.LOSES_DESCRIPTION,
            Effect.IGNORES_FILE,
        )

    def phrase(self, agents: int = 1) -> str:
        return self.value.format(s="s" if agents == 1 else "")


class Fault(NamedTuple):
    """Something wrong with a file, and its effect in the agent that reads the file.

    `what` and `cure` are clauses, without a full stop.
    """

    span: Span
    what: str
    cure: str
    fix: Fix | None = None
    effect: Effect = Effect.DROPS
    code: str = ""

    def causing(self, effect: Effect) -> "Fault":
        return self._replace(effect=effect)
