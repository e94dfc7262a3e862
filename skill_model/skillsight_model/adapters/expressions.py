"""The subset of `${{ }}` expressions, translated to JavaScript. No source text is passed on."""

import json
import re
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from lark import Lark, Token, Transformer_NonRecursive, UnexpectedInput, v_args
from lark.exceptions import VisitError

from skillsight_model.adapters.runtime import OURS
from skillsight_model.wording import code, nearest

LONGEST_EXPRESSION = 2000
PLACE = re.compile(rf"\$\{{\{{(.{{0,{LONGEST_EXPRESSION}}}?)\}}\}}")
"""Matches an expression in a text, and captures what is between its braces."""
LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?")
"""Text without quotes that stands for a value of another type."""

FILTERS = {
    "default": 1, "json": 0, "urlencode": 0, "urldecode": 0, "join": 1, "upper": 0, "lower": 0,
    "trim": 0, "replace": 2, "truncate": 1, "keys": 0, "length": 0, "first": 0, "last": 0,
}  # fmt: skip
"""The filters, with the most arguments that each takes."""
FUNCTIONS = (
    "Boolean", "Number", "String", "parseFloat", "parseInt", "encodeURIComponent",
    "Math.abs", "Math.ceil", "Math.floor", "Math.max", "Math.min", "Math.round",
)  # fmt: skip
METHODS = (
    "endsWith", "includes", "join", "slice", "split", "startsWith", "toFixed", "toISOString",
    "toLowerCase", "toUpperCase", "trim",
)  # fmt: skip
_CONSTANTS = ("true", "false", "null", "undefined")
_INTERNALS = ("constructor", "prototype", "__proto__")
_GLOBALS = ("globalThis", "process", "eval", "this", "window", "document", "Infinity", "NaN")
_VARIABLE = r"(?:args|data|item|index)\b"

_GRAMMAR = rf"""
?start: choice | start "|" NAME ["(" texts ")"] -> filter
texts: (text ("," text)*)? -> values
?text: STRING -> string | BARE -> bare
?choice: either | either "?" choice ":" choice -> choice
?either: both | either OR both -> binary
?both: equal | both AND equal -> binary
?equal: order | equal EQUAL order -> binary
?order: sum | order ORDER sum -> binary
?sum: product | sum (PLUS | MINUS) product -> binary
?product: unary | product TIMES unary -> binary
?unary: chain | (NOT | MINUS) unary -> unary
?chain: atom | chain MEMBER -> member | chain "[" (NUMBER | STRING) "]" -> element
    | chain "(" values ")" -> call
?atom: NUMBER -> number | STRING -> string | NAME -> name | "(" choice ")"
    | "new" "Date" "(" values ")" -> date
values: (choice ("," choice)*)?
OR: "||" | "??"
AND: "&&"
EQUAL: /[=!]==?/
ORDER: /[<>]=?/
PLUS: "+"
MINUS: "-"
TIMES: "*" | "/" | "%"
NOT: "!"
MEMBER: /\??\.\w+(-(?!{_VARIABLE})[^\W\d]\w*)*/
BARE: /[^\s'",()][^'",()]*/
NUMBER: /[0-9]{{1,15}}(\.[0-9]+)?/
NAME: /[^\W\d]\w*/
STRING: /'([^'\\]|\\['"\\nt])*'|"([^"\\]|\\['"\\nt])*"/
%ignore /\s+/
"""


class ExpressionError(ValueError):
    """Why an expression is outside the subset, as a clause."""


class Scope(NamedTuple):
    arguments: Collection[str]
    has_row: bool = False


class Expression(NamedTuple):
    js: str
    in_url: str = ""
    """If it can give an argument's value: the same, but with that value percent-encoded."""
    uses_row: bool = False
    as_code: str = ""
    """If it ends in `json`: the value itself, which is what that text means in a script."""
    path: str = ""
    """If it is only names and dots."""
    method: tuple[str, str] | None = None
    """If it ends in a member: the JavaScript of what comes before, and the member's name."""

    @property
    def url(self) -> str:
        return self.in_url or self.js


def _composed_of(js: str, *parts: Expression) -> Expression:
    in_url = f"{OURS}.part({js})" if any(part.in_url for part in parts) else ""
    return Expression(js, in_url, any(part.uses_row for part in parts))


def _argument_list(parts: list[Expression]) -> str:
    return ", ".join(part.js for part in parts)


def _require(word: str, known: Collection[str], kind: str) -> None:
    if word not in known:
        near = nearest(word, known, edits=2)
        raise ExpressionError(
            f"{code(word)} is not {kind}" + f" (but {code(near or '')} is)" * bool(near)
        )


@v_args(inline=True)
class _ToJavaScript(Transformer_NonRecursive[Token, Expression]):
    def __init__(self, scope: Scope) -> None:
        super().__init__(visit_tokens=False)
        self._scope = scope

    def number(self, token: Token) -> Expression:
        return Expression(str(float(token) if "." in token else int(token)))

    def string(self, token: Token) -> Expression:
        escapes = {"n": "\n", "t": "\t"}
        text = re.sub(r"\\(.)", lambda escape: escapes.get(escape[1], escape[1]), token[1:-1])
        return Expression(json.dumps(text))

    def bare(self, token: Token) -> Expression:
        """A filter's argument is text even without quotes, as in OpenCLI."""
        text = token.strip()
        if re.match(_VARIABLE, text):
            raise ExpressionError(f"a filter takes plain text or a number, not {code(text)}")
        return Expression(text if LITERAL.fullmatch(text) else json.dumps(text))

    def name(self, token: Token) -> Expression:
        if token in _CONSTANTS:
            return Expression(str(token))
        if token in ("args", "data"):
            js = f"{OURS}.{token}"
            return Expression(js, f"{OURS}.part({js})" if token == "args" else "", path=str(token))
        if any(token == function.partition(".")[0] for function in FUNCTIONS):
            return Expression("undefined", path=str(token))
        if not self._scope.has_row or token in _GLOBALS:
            raise ExpressionError(f"{code(token)} is not known in this step")
        if token in ("item", "index"):
            return Expression(str(token), uses_row=True, path=str(token))
        return self._access(Expression("item", uses_row=True), token)._replace(path=str(token))

    def member(self, whole: Expression, token: Token) -> Expression:
        return self._access(whole, token.lstrip("?."))

    def element(self, whole: Expression, token: Token) -> Expression:
        return self._access(
            whole, json.loads(self.string(token).js) if token.type == "STRING" else token
        )

    def _access(self, whole: Expression, key: str) -> Expression:
        if key in _INTERNALS:
            raise ExpressionError(f"{code(key)} is not data")
        if whole.path == "args":
            _require(key, self._scope.arguments, "one of its `args`")
        if whole.path == "Math":
            _require(f"Math.{key}", FUNCTIONS, "a function of the subset")
        access = _composed_of(f"({whole.js})?.[{json.dumps(key)}]", whole)
        return access._replace(path=whole.path and f"{whole.path}.{key}", method=(whole.js, key))

    def call(self, callee: Expression, arguments: list[Expression]) -> Expression:
        if callee.path in FUNCTIONS:
            called = _composed_of(f"{callee.path}({_argument_list(arguments)})", *arguments)
            return called._replace(in_url="") if callee.path == "encodeURIComponent" else called
        whole, name = callee.method or ("", callee.path)
        _require(name, METHODS, "a function or method of the subset")
        return _composed_of(f"({whole})?.{name}?.({_argument_list(arguments)})", callee, *arguments)

    def date(self, arguments: list[Expression]) -> Expression:
        return _composed_of(f"new Date({_argument_list(arguments)})", *arguments)

    def unary(self, operator: Token, operand: Expression) -> Expression:
        return _composed_of(f"({operator}{operand.js})", operand)

    def binary(self, left: Expression, operator: Token, right: Expression) -> Expression:
        return _composed_of(f"({left.js} {operator} {right.js})", left, right)

    def choice(self, test: Expression, yes: Expression, no: Expression) -> Expression:
        """An argument that only picks between two texts does not get them encoded."""
        chosen = _composed_of(f"({test.js} ? {yes.js} : {no.js})", test, yes, no)
        return chosen._replace(in_url=chosen.in_url and f"({test.js} ? {yes.url} : {no.url})")

    def filter(self, value: Expression, name: Token, given: list[Expression] | None) -> Expression:
        _require(name, FILTERS, "a filter of the subset")
        if len(arguments := given or []) > FILTERS[name]:
            raise ExpressionError(f"{code(name)} takes fewer arguments")
        filtered = _composed_of(
            f"{OURS}.filters.{name}({_argument_list([value, *arguments])})", value, *arguments
        )
        if name == "json":
            return filtered._replace(as_code=f"({value.js} ?? null)")
        return filtered._replace(in_url="") if name == "urlencode" else filtered

    def values(self, *items: Expression) -> list[Expression]:
        return [*items]


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def translate(text: str, scope: Scope) -> Expression:
    if len(text) > LONGEST_EXPRESSION:
        raise ExpressionError(f"it is longer than {LONGEST_EXPRESSION:,} characters")
    try:
        return _ToJavaScript(scope).transform(_parser().parse(text))
    except UnexpectedInput as error:
        ended = getattr(error, "token", None) == ""
        rest = code(text[error.pos_in_stream or 0 :], 30)
        raise ExpressionError(
            "it ends too soon" if ended else f"{rest} is not understood"
        ) from None
    except VisitError as error:
        raise error.orig_exc from None
