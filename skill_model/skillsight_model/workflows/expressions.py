"""`${...}`: variables, literals and function calls. Every value is text."""

import json
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from skillsight_model import limits
from skillsight_model.workflows import bounds
from skillsight_model.workflows.values import NUMBER

_TOKEN = re.compile(r"""\s*+(?:([(),])|('[^']*+'|"[^"]*+"|[^(),]++))""")
_JSON_QUOTE = re.compile(r'\\.|"', re.DOTALL)
_WORK_CHARACTERS = 16 * bounds.VALUE_CHARACTERS


class Term(NamedTuple):
    text: str
    arguments: list["Term"] | None = None
    """The arguments if the term is a call, and otherwise None."""

    @property
    def is_quoted(self) -> bool:
        return len(self.text) > 1 and self.text[0] == self.text[-1] and self.text[0] in "'\""

    @property
    def is_variable(self) -> bool:
        is_constant = NUMBER.fullmatch(self.text) or self.text.lower() in ("true", "false")
        return self.arguments is None and not (self.is_quoted or is_constant)

    def flattened(self) -> Iterator["Term"]:
        yield self
        for argument in self.arguments or ():
            yield from argument.flattened()


def is_true(text: str) -> bool:
    word = text.strip().lower()
    return word not in ("", "false") and not (NUMBER.fullmatch(word) and float(word) == 0)


def _number(text: str) -> float:
    if not NUMBER.fullmatch(text.strip()):
        raise ValueError("not a number")
    return float(text.strip())


def _equal(left: str, right: str) -> bool:
    if NUMBER.fullmatch(left.strip()) and NUMBER.fullmatch(right.strip()):
        return left == right or abs(_number(left) - _number(right)) < 1e-9
    return left == right


def _escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _numeric(operation: Callable[[float, float], object]) -> Callable[[str, str], object]:
    return lambda left, right: operation(_number(left), _number(right))


FUNCTIONS: dict[str, tuple[int | None, Callable[..., object]]] = {
    "if": (3, lambda condition, yes, no: yes if is_true(condition) else no),
    "not": (1, lambda text: not is_true(text)),
    "and": (2, lambda left, right: is_true(left) and is_true(right)),
    "or": (2, lambda left, right: is_true(left) or is_true(right)),
    "isblank": (1, lambda text: not text.strip()),
    "concat": (None, lambda *texts: "".join(texts)),
    "length": (1, len),
    "upper": (1, str.upper),
    "lower": (1, str.lower),
    "trim": (1, str.strip),
    "json": (1, _escaped),
    "add": (2, _numeric(operator.add)),
    "sub": (2, _numeric(operator.sub)),
    "mul": (2, _numeric(operator.mul)),
    "div": (2, _numeric(operator.truediv)),
    "lt": (2, _numeric(operator.lt)),
    "lte": (2, _numeric(operator.le)),
    "gt": (2, _numeric(operator.gt)),
    "gte": (2, _numeric(operator.ge)),
    "eq": (2, _equal),
}
"""By name, each function's number of arguments (None for any) and its implementation."""


def parse(source: str) -> Term | None:
    """Parse an expression. None if its brackets or commas are wrong, or nest too deeply."""
    levels: list[list[Term]] = [[]]
    due = True  # Whether a value has to come next.
    for sign, word in _TOKEN.findall(source.strip()):
        terms = levels[-1]
        if word and due:
            terms.append(Term(word.strip()))
        elif sign == "(" and not due and terms[-1].arguments is None:
            levels.append([])
            terms[-1] = Term(terms[-1].text, levels[-1])
        elif sign == ")" and len(levels) > 1 and not (due and terms):
            levels.pop()
        elif sign != "," or due or len(levels) == 1:
            return None
        if len(levels) > limits.NESTING_LEVELS:
            return None
        due = sign in ("(", ",")
    return levels[0][0] if len(levels) == 1 and levels[0] else None


def mistake_in(call: Term) -> str | None:
    if call.text.lower() not in FUNCTIONS:
        return "unknown function"
    wanted, _ = FUNCTIONS[call.text.lower()]
    return None if wanted in (None, len(call.arguments or ())) else "wrong number of arguments"


def pieces(text: str) -> Iterator[tuple[str, str | None]]:
    """Yield each stretch of plain text, with the expression that follows it."""
    kept = 0
    while (start := text.find("${", kept)) >= 0 and (end := text.find("}", start)) >= 0:
        yield text[kept:start], text[start + 2 : end]
        kept = end + 1
    yield text[kept:], None


def interpolate(text: str, variables: Mapping[str, str], is_json: bool = False) -> str:
    """In JSON, a value that lands between quotes is escaped, and so stays one string."""
    evaluator, parts, quoted = _Evaluator(variables), [], False
    for plain, source in pieces(text):
        parts.append(plain)
        if is_json:
            quoted ^= _JSON_QUOTE.findall(plain).count('"') % 2 == 1
        if source and (term := parse(source.replace('\\"', '"') if quoted else source)):
            is_escaped = term.text.lower() == "json" and term.arguments
            value = evaluator.value(term)
            parts.append(_escaped(value) if quoted and not is_escaped else value)
    bounds.within_limit(sum(map(len, parts)), "A parameter")
    return "".join(parts)


class _Evaluator:
    def __init__(self, variables: Mapping[str, str]) -> None:
        self._variables, self._work = variables, 0

    def value(self, term: Term) -> str:
        text = self._atom(term) if term.arguments is None else self._call(term)
        self._work += len(text)
        if self._work > _WORK_CHARACTERS:
            raise bounds.StepError("The expressions of one parameter handle too much text.")
        return text

    def _atom(self, term: Term) -> str:
        text = term.text
        if term.is_quoted:
            return text[1:-1]
        for name in (text, text.removeprefix("variables.")):
            if name in self._variables:
                return self._variables[name]
        return "" if term.is_variable else text.lower()

    def _call(self, call: Term) -> str:
        """Call a function. A mistake does not fail the step: its description becomes the value."""
        if wrong := mistake_in(call):
            return f"[{call.text}: {wrong}]"
        arguments = [self.value(argument) for argument in call.arguments or ()]
        try:
            result = FUNCTIONS[call.text.lower()][1](*arguments)
        except ValueError:
            return f"[{call.text}: not a number]"
        except ZeroDivisionError:
            return f"[{call.text}: division by zero]"
        if isinstance(result, float):
            return f"{result:.17G}"
        return str(result).lower() if isinstance(result, bool) else str(result)
