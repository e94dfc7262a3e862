"""JSON, with or without comments, as a tree with positions. No library for it keeps those."""

import re
from collections.abc import Iterator

from skillsight_model import limits
from skillsight_model.hosts.parsers.settings_files import parse_settings
from skillsight_model.text import Span
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Sequence

STRING = r""""(?:[^"\\]|\\[\s\S])*+"|'(?:[^'\\]|\\[\s\S])*+'"""
COMMENT = r"//[^\r\n]*|/\*[\s\S]*?\*/"
_TOKEN = re.compile(rf"{COMMENT}|({STRING}|[\[\]{{}}]|[^\s\ufeff\[\]{{}},:/\"']+)")

_Tokens = Iterator[re.Match[str]]


def json_tree(text: str) -> Node | None:
    """For a text that parses. Commas and colons then tell nothing, and are passed over."""
    tokens = (token for token in _TOKEN.finditer(text) if token[1])
    first = next(tokens, None)
    return _node(first, tokens, 1) if first else None


def _node(token: re.Match[str], tokens: _Tokens, depth: int) -> Node:
    if token[0] not in ("[", "{"):
        quote = token[0][0] if token[0][0] in "\"'" else ""
        return Scalar(Span(*token.span()), _unquoted(token[0]), quote)
    if depth > limits.NESTING_LEVELS:
        raise ValueError(f"it has more than {limits.NESTING_LEVELS} levels")
    items = []
    while (inner := next(tokens))[0] not in ("]", "}"):
        items.append(_node(inner, tokens, depth + 1))
    span = Span(token.start(), inner.end())
    if token[0] == "[":
        return Sequence(span, items)
    pairs = list(zip(items[::2], items[1::2], strict=True))
    return Mapping(span, pairs, {key.text: at for key, at in pairs if isinstance(key, Scalar)})


def _unquoted(token: str) -> str:
    if token[0] not in "\"'":
        return token
    return str(parse_settings(token, "JSONC")) if "\\" in token else token[1:-1]
