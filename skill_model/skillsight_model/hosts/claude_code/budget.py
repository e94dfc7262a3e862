"""The room in Claude Code's listing, which follows the context window of the model."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from skillsight_model.hosts.listing import Budget
from skillsight_model.wording import code

FIXED_BUDGET = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
_MODEL = "ANTHROPIC_MODEL"
_DEFAULT_MODEL = "ANTHROPIC_DEFAULT_MODEL"
_NO_LONG_CONTEXT = "CLAUDE_CODE_DISABLE_1M_CONTEXT"
_CONTEXT_TOKENS = "CLAUDE_CODE_MAX_CONTEXT_TOKENS"
_NO_COMPACTING = "DISABLE_COMPACT"
_FAMILIES = {
    "opus": "claude-opus-5-6",
    "sonnet": "claude-sonnet-5-6",
    "haiku": "claude-haiku-5-5",
    "fable": "claude-fable-5-2",
}
_ALIASES = {"best": "opus", "opusplan": "sonnet"}
_FAMILY_VARIABLES = {family: f"ANTHROPIC_DEFAULT_{family.upper()}_MODEL" for family in _FAMILIES}
_MOST_ADVISED = 0.1
"""A listing that takes more of the context window costs more than it gives."""
_LONG = "[1m]"
# These have 200,000 tokens of four characters. Any other model has a million of three.
_OLDER = r"claude-(?:3|haiku-4|sonnet-4|opus-4[-.][56](?!\d))"

VARIABLES = (
    FIXED_BUDGET,
    _MODEL,
    _DEFAULT_MODEL,
    _NO_LONG_CONTEXT,
    _CONTEXT_TOKENS,
    _NO_COMPACTING,
    *_FAMILY_VARIABLES.values(),
)
"""All that bear on the budget. No other is kept, as many hold secrets."""


class BudgetRule(NamedTuple):
    variables: Mapping[str, str]
    model: str
    """The `model` setting, or empty."""
    fraction: float
    fraction_file: str
    """Where to set the fraction, quoted for a message."""

    def __call__(self, named: str | None) -> Budget:
        if fixed := _whole_number(self.variables.get(FIXED_BUDGET, "")):
            return Budget(fixed, None, f"that `{FIXED_BUDGET}` is set to {fixed}", _raise_variable)
        model, origin = self._model(named)
        window = self._window(model) * (4 if re.search(_OLDER, model.lower()) else 3)

        def raise_fraction(characters: int) -> str:
            fraction = math.ceil(1000 * (characters + 1) / window) / 1000
            advice = f"set `skillListingBudgetFraction` to {fraction} in {self.fraction_file}"
            return advice if fraction <= _MOST_ADVISED else ""

        characters = max(1, int(window * self.fraction))
        return Budget(characters, model, f"the model {code(model)}, {origin}", raise_fraction)

    def _model(self, named: str | None) -> tuple[str, str]:
        """The model's id, and why it is taken to be the one."""
        for written, origin in (
            (named, "as you asked"),
            (self.variables.get(_MODEL), f"from `{_MODEL}`"),
            (self.model, "from its settings"),
            (self.variables.get(_DEFAULT_MODEL), f"from `{_DEFAULT_MODEL}`"),
        ):
            if written:
                return self._resolved(written.strip()), origin
        return self._resolved("default"), "its default"

    def _resolved(self, written: str) -> str:
        alias = written.lower().removesuffix(_LONG)
        family = "opus" if alias == "default" else _ALIASES.get(alias, alias)
        if family not in _FAMILIES:
            return written
        if not (model := self.variables.get(_FAMILY_VARIABLES[family])):
            return _FAMILIES[family]
        is_long = alias == "default" or written.lower().endswith(_LONG)
        return model.removesuffix(_LONG) + _LONG if is_long else model

    def _window(self, model: str) -> int:
        """In tokens."""
        model = model.lower()
        is_foreign = "claude" not in model and _LONG not in model
        tokens = _whole_number(self.variables.get(_CONTEXT_TOKENS, ""))
        if tokens and (is_foreign or is_on(self.variables.get(_NO_COMPACTING))):
            return tokens
        is_long = _LONG in model or not re.search(_OLDER, model)
        return 1_000_000 if is_long and not is_on(self.variables.get(_NO_LONG_CONTEXT)) else 200_000


def is_on(value: str | None) -> bool:
    return (value or "").strip().lower() in ("1", "true", "yes", "on")


def _raise_variable(characters: int) -> str:
    return f"raise `{FIXED_BUDGET}` to {characters}"


def _whole_number(text: str) -> int:
    try:
        return max(0, int(float(text)))
    except (ValueError, OverflowError):
        return 0
