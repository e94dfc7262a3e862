"""An `evaluate` step's JavaScript: signs of writing in it, and expressions put into it as data."""

import re
from collections.abc import Callable, Iterator

from skillsight_model.adapters.expressions import PLACE, Expression
from skillsight_model.adapters.runtime import OURS
from skillsight_model.wording import code

_QUOTE = "['\"`]"
_READS = rf"\s*+{_QUOTE}(?i:get|head){_QUOTE}\s*+[,)}}]"
_INPUT = "click|submit|requestSubmit|dispatchEvent|execCommand"
_SIGNS = {
    "a request that is not GET": (
        rf"(?:\bmethod{_QUOTE}?\s*+:|(?:\.method|method{_QUOTE}\])\s*+=(?!=))(?!{_READS})"
        r"|[{,]\s*+method\s*+[,}]"
        rf"|{_QUOTE}(?:POST|PUT|PATCH|DELETE){_QUOTE}|\.open\s*+\((?!{_READS})"
    ),
    "input to the page": (
        rf"\.\s*+(?:{_INPUT})\b|\[{_QUOTE}(?:{_INPUT}){_QUOTE}\]|\.(?:value|checked)\s*+=(?!=)"
    ),
    "another way to send": r"\bsendBeacon\b|\bnew\s++(?:WebSocket|\w*Worker|WebTransport|RTC\w+)\b",
    "a change to what the browser stores": (
        r"\.cookie\s*+\+?=(?!=)|\bcookieStore\.(?:set|delete)\b|\bindexedDB\b"
        r"|Storage\.(?:setItem|removeItem|clear)\b|Storage(?:\.\w++|\[[^]\n]{0,99}+\])\s*+=(?!=)"
    ),
    "code that is made at run time, and cannot be checked": r"\b(?:eval|Function|import)\s*+\(",
}
_ANY_SIGN = re.compile("|".join(f"({sign})" for sign in _SIGNS.values()))

# An expression is one token wherever it stands, since it may hold quotes of its own.
_HOLE = r"\$\{\{.{0,2000}?\}\}"
_CODE = re.compile(
    rf"""(?P<hole>{_HOLE})|(?P<blank>\s++|//.*+|/\*(?s:.*?)(?:\*/|\Z))
    |(?P<string>'(?:{_HOLE}|\\(?s:.)|[^'\\\n])*+'?|"(?:{_HOLE}|\\(?s:.)|[^"\\\n])*+"?)
    |(?:\w|\$(?!\{{\{{))++|\+\+|--|(?s:.)""",
    re.VERBOSE,
)
_TEMPLATE = re.compile(rf"(?:{_HOLE}|\\.|\$(?!\{{)|[^`\\$])*+(`|\$\{{|\\?\Z)", re.DOTALL)
_REGEX = re.compile(r"/(?:\\.|\[(?:\\.|[^]\\\n])*+\]?|[^/\\\n])*+/?")
_BEFORE_REGEX = re.compile(r"[^\w$)\]'\"`]|return|typeof|case|of|in|else|await|void")


class ScriptError(ValueError):
    def __init__(self, offset: int, reason: str) -> None:
        super().__init__(reason)
        self.offset, self.reason = offset, reason


def _tokens(source: str) -> Iterator[tuple[str, int, str]]:
    """Yield each token's kind, offset and text, telling literals and comments from code."""
    at, last = 0, ";"
    braces: list[bool] = []  # For each open one, whether it is a template literal's.
    while token := _CODE.match(source, at):
        kind, end = token.lastgroup or "code", token.end()
        if token[0] == "`" or (token[0] == "}" and braces and braces.pop()):
            rest = _TEMPLATE.match(source, end)
            assert rest, "It matches up to the end, if nothing else."
            kind, end = "template", rest.end()
            braces += [True] if rest[1] == "${" else []
        elif token[0] == "{":
            braces.append(False)
        elif (
            token[0] == "/" and _BEFORE_REGEX.fullmatch(last) and (rest := _REGEX.match(source, at))
        ):
            kind, end = "regex", rest.end()
        yield kind, at, source[at:end]
        if kind != "blank":
            value_or_opening = "{" if source.endswith("${", at, end) else ")"
            last = token[0] if kind == "code" else value_or_opening
        at = end


def require_read_only(source: str) -> None:
    """Refuse a script that shows signs of writing. This is no sandbox: a script can hide them."""
    bare = "".join(
        " " * len(text) if kind == "blank" else text for kind, _, text in _tokens(source)
    )
    if sign := _ANY_SIGN.search(bare):
        meaning = list(_SIGNS)[(sign.lastindex or 1) - 1]
        shown = code(source[sign.start() : sign.end() + 20].partition("\n")[0], 40)
        raise ScriptError(sign.start(), f"Its script may write: {shown} is a sign of {meaning}.")


def with_expressions(source: str, translate: Callable[[str], Expression]) -> str:
    """Put the translated expressions into a script, so that no value is ever read as code."""
    parts = []
    for kind, at, text in _tokens(source):
        if kind == "blank":
            text = "\n" if "\n" in text else " "
        elif kind == "hole":
            if re.search(
                r"[\w.]", source[max(at - 1, 0) : at] + source[at + len(text) :][:1].strip(".")
            ):
                raise ScriptError(at, f"{code(text)} would be part of a name, so it is not data.")
            expression = translate(text[3:-2])
            text = f"({expression.as_code or expression.js})"
        elif kind == "string" and not text[1:].endswith(text[0]) and "${{" in source:
            # Or it stands in a regular expression that was taken for a division.
            raise ScriptError(at, "A quote is never closed, so it is unclear what is text here.")
        elif kind == "regex" and PLACE.search(text):
            raise ScriptError(at, "An expression inside a regular expression would not be data.")
        elif kind in ("string", "template") and PLACE.search(text):
            text = _literal_with_values(text, translate)
        parts.append(text)
    return "".join(parts).strip().rstrip(";")


def _literal_with_values(literal: str, translate: Callable[[str], Expression]) -> str:
    quote = literal[0]

    def value(place: re.Match[str]) -> str:
        js = f"{OURS}.text({translate(place[1]).js})"
        return f"{quote} + {js} + {quote}" if quote in "'\"" else f"${{{js}}}"

    return f"({PLACE.sub(value, literal)})" if quote in "'\"" else PLACE.sub(value, literal)


def syntax_error(expression: str) -> str | None:
    """The engine parses a whole text before it runs any, so nothing after the `throw` runs."""
    import quickjs

    try:
        quickjs.Context().eval(f"throw 'parsed'; async () => ({expression}\n);")
    except quickjs.JSException as error:
        message = str(error).partition("\n")[0]
        return None if message == "parsed" else message
    except ValueError:
        pass
    return "it holds a character that is not text"
