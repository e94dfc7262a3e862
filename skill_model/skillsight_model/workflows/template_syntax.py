"""The subset of Scriban that templates are written in."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice

from lark import Lark, Token, Tree, UnexpectedToken
from lark.lexer import Lexer

from skillsight_model import limits
from skillsight_model.wording import code
from skillsight_model.workflows import bounds
from skillsight_model.workflows.bounds import StepError

Syntax = Tree[Token]

_GRAMMAR = """
block: _statement? (_END _statement?)*
_statement: text | output | assignment | choice | loop
text: TEXT
output: expression
assignment: access _IS expression
choice: _IF expression _END block (_ELSE_IF expression _END block)* (_ELSE block)? _DONE
loop: _FOR NAME _IN expression _END block _DONE

?expression: either | either _THEN expression _COLON expression -> ternary
?either: both (_OR both)*
?both: equality (_AND equality)*
?equality: comparison | comparison (EQUALS comparison)+ -> operation
?comparison: sum | sum (COMPARES sum)+ -> operation
?sum: product | product ((PLUS | MINUS) product)+ -> operation
?product: unary | unary (TIMES unary)+ -> operation
?unary: access | (NOT | MINUS) unary
?access: atom (_DOT member | _OPEN_LIST expression _CLOSE_LIST)*
member: NAME
?atom: (NUMBER | STRING | CONSTANT) -> literal
    | NAME -> variable
    | NAME _OPEN _expressions? _CLOSE -> call
    | _OPEN expression _CLOSE
    | _OPEN_LIST _expressions? _CLOSE_LIST -> items
    | _OPEN_MAP (_pair (_COMMA _pair)* _COMMA?)? _CLOSE_MAP -> entries
_expressions: expression (_COMMA expression)* _COMMA?
_pair: key _COLON expression
?key: NAME -> member | STRING -> literal
"""
_SIGNS = {
    "(": "_OPEN",
    ")": "_CLOSE",
    "[": "_OPEN_LIST",
    "]": "_CLOSE_LIST",
    ",": "_COMMA",
    "{": "_OPEN_MAP",
    "}": "_CLOSE_MAP",
    ".": "_DOT",
    "?": "_THEN",
    ":": "_COLON",
    "=": "_IS",
    "||": "_OR",
    "&&": "_AND",
    "!": "NOT",
    "+": "PLUS",
    "-": "MINUS",
    **dict.fromkeys((";", "\n"), "_END"),
    **dict.fromkeys(("==", "!="), "EQUALS"),
    **dict.fromkeys(("<", "<=", ">", ">="), "COMPARES"),
    **dict.fromkeys(("*", "/", "%"), "TIMES"),
}
_KEYWORDS = {
    "if": "_IF",
    "else": "_ELSE",
    "for": "_FOR",
    "in": "_IN",
    "end": "_DONE",
    **dict.fromkeys(("true", "false", "null"), "CONSTANT"),
}
_TERMINALS = {"TEXT", "NAME", "NUMBER", "STRING", "_ELSE_IF", *_SIGNS.values(), *_KEYWORDS.values()}
_VALUE_ENDS = ("NAME", "NUMBER", "STRING", "CONSTANT", "_CLOSE", "_CLOSE_LIST", "_CLOSE_MAP")
_TOKEN = re.compile(
    r"""(?P<_ELSE_IF>else[ \t]++if\b)|(?P<NAME>[^\W\d]\w*+)|(?P<NUMBER>[0-9]++(?:\.[0-9]++)?)
    |(?P<STRING>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")|(?P<SPACE>[^\S\n]++)|[=!<>]=|&&|\|\||.""",
    re.VERBOSE | re.DOTALL,
)
_OPENING = re.compile(r"\{\{([~-]?)|\Z")
# `-` takes all the white space beside it. `~` takes that of its own line.
_CLOSING = re.compile(r"-\}\}\s*+|~\}\}[^\S\n]*+\n?|\}\}")
_TRIMMED = {"-": None, "~": " \t", "": ""}


def _tokens(source: str) -> Iterator[Token]:
    """Lark's own lexers cannot tell the `}}` that ends code from one that ends two objects."""
    at = 0
    while opening := _OPENING.search(source, at):
        yield Token("TEXT", source[at : opening.start()].rstrip(_TRIMMED[opening[1] or ""]), at)
        if not opening[0]:
            return
        yield Token("_END", "{{", opening.start())
        at, depth, last = opening.end(), 0, "_END"
        while depth > 0 or not (closing := _CLOSING.match(source, at)):
            if not (token := _TOKEN.match(source, at)):
                raise _syntax_error(source, opening.start(), "a `{{` or a bracket is never closed")
            at, kind = token.end(), _kind(source, token, last)
            goes_on = token[0] == "\n" and (depth or last not in (*_VALUE_ENDS, "_DONE", "_ELSE"))
            if kind != "SPACE" and not goes_on:
                depth += kind.startswith("_OPEN") - kind.startswith("_CLOSE")
                yield Token(last := kind, token[0], token.start())
        yield Token("_END", "}}", at)
        at = closing.end()


def _kind(source: str, token: re.Match[str], last: str) -> str:
    if token.lastgroup == "NAME":
        is_key = last in ("_OPEN_MAP", "_COMMA") and source.startswith(":", token.end())
        return "NAME" if is_key or last == "_DOT" else _KEYWORDS.get(token[0], "NAME")
    if kind := token.lastgroup or _SIGNS.get(token[0]):
        return kind
    what = "a quote is never closed" if token[0] in "'\"" else f"{code(token[0])} is not supported"
    raise _syntax_error(source, token.start(), what)


class _Lexer(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, source: str) -> Iterator[Token]:  # type: ignore[override]
        tokens = _tokens(source)
        yield from islice(tokens, limits.NODES)
        if next(tokens, None) is not None:
            raise StepError(f"The template has more than {limits.NODES:,} words and signs.")


@cache
def _parser() -> Lark:
    grammar = f"{_GRAMMAR}%declare {' '.join(sorted(_TERMINALS))}"
    return Lark(grammar, parser="lalr", lexer=_Lexer, start="block")


def _syntax_error(source: str, offset: int, what: str) -> StepError:
    near = code(source[max(0, offset - 20) : offset + 20])
    return StepError(f"The template cannot be read: {what}, near {near}.")


@lru_cache(maxsize=256)
def parse_template(source: str) -> Syntax:
    if len(source) > bounds.TEMPLATE_CHARACTERS:
        size = bounds.TEMPLATE_CHARACTERS // limits.KIB
        raise StepError(f"The template is longer than {size} KiB.")
    try:
        tree = _parser().parse(source)
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise _syntax_error(source, len(source), "an `end` is missing") from None
        what = f"{code(error.token.strip() or 'the line break')} is not expected"
        raise _syntax_error(source, error.token.start_pos, what) from None
    level = [tree]
    for _ in range(limits.NESTING_LEVELS):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level:
        raise StepError(f"The template has more than {limits.NESTING_LEVELS} levels.")
    return tree
