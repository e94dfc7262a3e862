"""JSON as a tree with positions, made of the same nodes as YAML's."""

import json
import re
from collections.abc import Iterator

from skillsight_model.text import Span
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Sequence

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[\[\]{}]|[\w.+-]+')


def json_tree(text: str) -> Node:
    """The text must have passed `parse_json`. Only a string's scalar has a `style`."""
    tokens = _TOKEN.finditer(text)
    return _node(next(tokens), tokens)


def _node(first: re.Match[str], rest: Iterator[re.Match[str]]) -> Node:
    if first[0][0] == '"':
        return Scalar(Span(*first.span()), json.loads(first[0]), '"')
    if first[0] not in ("[", "{"):
        return Scalar(Span(*first.span()), first[0])
    children = []
    while (token := next(rest))[0] not in ("]", "}"):
        children.append(_node(token, rest))
    span = Span(first.start(), token.end())
    if first[0] == "[":
        return Sequence(span, children)
    pairs = list(zip(children[::2], children[1::2], strict=True))
    return Mapping(
        span, pairs, {key.text: value for key, value in pairs if isinstance(key, Scalar)}
    )
