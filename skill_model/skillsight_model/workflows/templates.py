"""Rendering a template, within limits on its work and on the size of what it makes."""

import decimal
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from skillsight_model.wording import code, listed
from skillsight_model.workflows import bounds
from skillsight_model.workflows.bounds import StepError
from skillsight_model.workflows.template_syntax import Syntax, parse_template
from skillsight_model.workflows.values import (
    COLLECTION,
    NUMBER,
    OBJECT,
    as_text,
    dump,
    load,
    unescaped,
)

# One unit of work is one node of the syntax, or a few characters or items that it handles.
_WORK = 1_000_000
_ARITHMETIC = decimal.Context(prec=28, rounding=decimal.ROUND_HALF_UP, Emax=28, Emin=-28)
_OPERATIONS: dict[str, Callable[[Any, Any], object]] = {
    "+": _ARITHMETIC.add,
    "-": _ARITHMETIC.subtract,
    "*": _ARITHMETIC.multiply,
    "/": _ARITHMETIC.divide,
    "%": _ARITHMETIC.remainder,
}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CONSTANTS = {"true": True, "false": False, "null": None}


def _described(value: object) -> str:
    if isinstance(value, COLLECTION):
        return "a list" if isinstance(value, list) else "an object"
    return code(as_text(value), 200) if value not in (None, "") else code(dump(value))


def _number(value: object) -> Decimal:
    if isinstance(value, str) and NUMBER.fullmatch(value.strip()):
        return Decimal(value.strip())
    if isinstance(value, Decimal):
        return value
    raise StepError(f"The template needs a number, and has {_described(value)}.")


def _whole(value: object) -> int:
    number = _number(value)
    if number.adjusted() > 18 or number != number.to_integral_value():
        raise StepError(f"The template needs a whole number, and has {_described(value)}.")
    return int(number)


def _list(value: object) -> list[object]:
    if not isinstance(value, list):
        raise StepError(f"The template needs a list, and has {_described(value)}.")
    return value


def _get(holder: object, key: object, default: object = None) -> object:
    if isinstance(key, COLLECTION):
        raise StepError(f"The template needs a key, and has {_described(key)}.")
    return holder.get(as_text(key), default) if isinstance(holder, OBJECT) else default


def _round(value: object, digits: object = Decimal(0)) -> Decimal:
    number, places = _number(value), _whole(digits)
    if int(number.as_tuple().exponent) >= -places:
        return number
    return _ARITHMETIC.quantize(number, Decimal((0, (1,), -places)))


def _keys(holder: object) -> list[str]:
    if not isinstance(holder, OBJECT):
        raise StepError(f"The template needs an object, and has {_described(holder)}.")
    return sorted(holder)


def _date(value: object) -> str:
    text = as_text(value).strip()
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"-?[0-9]+", text):
            return (date(1970, 1, 1) + timedelta(milliseconds=int(text))).isoformat()
        if parts := re.fullmatch(r"([0-9]{1,4})/([0-9]{1,2})/([0-9]{1,4})", text):
            year, day = (parts[1], parts[3]) if len(parts[1]) == 4 else (parts[3], parts[1])
            return date.fromisoformat(f"{year}-{parts[2]:0>2}-{day:0>2}").isoformat()
        return datetime.fromisoformat(text).date().isoformat()
    raise StepError(f"The template needs a date, and has {_described(value)}.")


FUNCTIONS: dict[str, tuple[tuple[int, ...], Callable[..., object]]] = {
    "get": ((2, 3), _get),
    "json": ((1,), dump),
    "number": ((1,), _number),
    "round": ((1, 2), _round),
    "append": ((2,), lambda items, item: [*_list(items), item]),
    "keys": ((1,), _keys),
    "date": ((1,), _date),
}
"""By name, the numbers of arguments that each function takes, and its implementation."""


def checked_template(source: str) -> Syntax:
    """Parse a template, and raise for all that can be known to fail without an input."""
    tree = parse_template(source)
    for node in tree.iter_subtrees():
        if node.data == "call":
            name, given = str(node.children[0]), len(node.children) - 1
            if name not in FUNCTIONS:
                known = listed(map(code, FUNCTIONS))
                raise StepError(f"{code(name)} is no function of templates. There are {known}.")
            if given not in (counts := FUNCTIONS[name][0]):
                wanted = listed(map(str, counts), "or")
                raise StepError(f"The template gives {code(name)} {given}, not {wanted} values.")
    return tree


def render(source: str, given: str) -> str:
    tree, renderer = checked_template(source), _Renderer(load(given))
    try:
        renderer.visit(tree)
    except ArithmeticError:
        raise StepError("The template divides by zero, or has too large a number.") from None
    return "".join(renderer.written)


def _is_true(value: object) -> bool:
    return value is not None and value is not False


def _member(holder: object, key: object) -> object:
    if isinstance(holder, OBJECT) and as_text(key) in holder:
        return holder[as_text(key)]
    if key == "size" and isinstance(holder, (str, *COLLECTION)):
        return Decimal(len(holder))
    if isinstance(holder, list) and isinstance(key, Decimal):
        with suppress(IndexError):
            return holder[_whole(key)]
    raise StepError(
        f"The template asks for {_described(key)} of {_described(holder)} that has none."
    )


class _Renderer:
    """A method for each rule of the grammar."""

    def __init__(self, data: object) -> None:
        self.written: list[str] = []
        self._variables = {"data": data}
        self._characters = self._iterations = self._work = 0

    def visit(self, tree: Any) -> Any:
        self._spend(1)
        return getattr(self, tree.data)(*tree.children)

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _WORK:
            raise StepError("The template does too much work.")

    def _text(self, value: object) -> str:
        text = as_text(value)
        self._spend(len(text) // (500 if isinstance(value, str) else 4))
        return text

    def block(self, *statements: Syntax) -> None:
        for statement in statements:
            self.visit(statement)

    def text(self, text: str) -> None:
        self._characters += len(text)
        bounds.within_limit(self._characters, "The template's output")
        self.written.append(str(text))

    def output(self, value: Syntax) -> None:
        self.text(self._text(self.visit(value)))

    def assignment(self, target: Any, value: Syntax) -> None:
        holder: object = None
        if target.data == "variable" and target.children != ["data"]:
            holder, key = self._variables, target.children[0]
        elif target.data == "access":
            holder, key = self.access(*target.children[:-1]), self.visit(target.children[-1])
        if not isinstance(holder, dict):
            raise StepError("A template can set only its own variables and objects, not `data`.")
        holder[str(self._text(key))] = self.visit(value)

    def choice(self, *parts: Syntax) -> None:
        for condition, block in zip(parts[::2], parts[1::2], strict=False):
            if _is_true(self.visit(condition)):
                return self.block(block)
        return self.block(*parts[len(parts) // 2 * 2 :])

    def loop(self, name: str, items: Syntax, block: Syntax) -> None:
        for item in _list(self.visit(items)):
            self._variables[str(name)] = item
            self._iterations += 1
            if self._iterations > bounds.TEMPLATE_ITERATIONS:
                raise StepError(f"The template loops over {bounds.TEMPLATE_ITERATIONS:,} times.")
            self.visit(block)

    def ternary(self, condition: Syntax, yes: Syntax, no: Syntax) -> object:
        return self.visit(yes if _is_true(self.visit(condition)) else no)

    def either(self, *operands: Syntax) -> bool:
        return any(_is_true(self.visit(operand)) for operand in operands)

    def both(self, *operands: Syntax) -> bool:
        return all(_is_true(self.visit(operand)) for operand in operands)

    def operation(self, first: Syntax, *rest: Any) -> object:
        value = self.visit(first)
        for sign, operand in zip(rest[::2], rest[1::2], strict=True):
            value = self._apply(str(sign), value, self.visit(operand))
        return value

    def _apply(self, sign: str, left: object, right: object) -> object:
        if sign in ("==", "!="):
            return self._equal(left, right) == (sign == "==")
        if sign == "+" and (isinstance(left, str) or isinstance(right, str)):
            joined = self._text(left) + self._text(right)
            bounds.within_limit(len(joined), "A text in the template")
            return joined
        if sign in _COMPARISONS and isinstance(left, str) and isinstance(right, str):
            return _COMPARISONS[sign](self._text(left), self._text(right))
        self._weigh(left, right)
        return (_COMPARISONS.get(sign) or _OPERATIONS[sign])(_number(left), _number(right))

    def _equal(self, left: object, right: object) -> bool:
        """Compare numbers by value, and all else as it would be written."""
        if left is None or right is None or type(left) is type(right) is Decimal:
            return left == right
        return self._text(left) == self._text(right)

    def _weigh(self, *values: object) -> None:
        self._spend(sum(len(value) for value in values if isinstance(value, str)) // 100)

    def unary(self, sign: str, operand: Syntax) -> object:
        value = self.visit(operand)
        return not _is_true(value) if sign == "!" else self._apply("-", Decimal(0), value)

    def access(self, holder: Syntax, *keys: Syntax) -> object:
        value = self.visit(holder)
        for written_key in keys:
            key = self.visit(written_key)
            value = _member(value, key if isinstance(key, Decimal) else self._text(key))
        return value

    def member(self, name: str) -> str:
        return str(name)

    def literal(self, text: str) -> object:
        self._weigh(text)
        if text[0] in "'\"":
            return re.sub(r"\\(?:u[0-9A-Fa-f]{4}|.)", _character, text[1:-1], flags=re.DOTALL)
        return _CONSTANTS[text] if text in _CONSTANTS else Decimal(text)

    def variable(self, name: str) -> object:
        if name not in self._variables:
            raise StepError(f"The template has no variable {code(name)}. The input is `data`.")
        return self._variables[name]

    def call(self, name: str, *arguments: Syntax) -> object:
        values = [self.visit(argument) for argument in arguments]
        self._weigh(*values)
        result = FUNCTIONS[name][1](*values)
        if name != "get" and isinstance(result, str | list):
            self._spend(len(result) // (100 if name == "append" else 4))
        return result

    def items(self, *items: Syntax) -> list[object]:
        return [self.visit(item) for item in items]

    def entries(self, *parts: Syntax) -> dict[str, object]:
        values = self.items(*parts)
        return dict(zip(map(str, values[::2]), values[1::2], strict=True))


def _character(escape: re.Match[str]) -> str:
    if len(escape[0]) > 2:
        return chr(int(escape[0][2:], 16))
    return unescaped(escape[0])[-1]
