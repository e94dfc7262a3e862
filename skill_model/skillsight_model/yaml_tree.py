"""YAML as a tree with positions.

Scalars stay text here: each agent's parser has its own idea of a number or a boolean.
"""

import re
from typing import NamedTuple

from skillsight_model import limits
from skillsight_model.text import Span

UNPRINTABLE = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]"
CORE_TAG = "tag:yaml.org,2002:"
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})

_KEY, _VALUE = r"[a-zA-Z][\w-]{0,99}+", r"""\w[^\n:#]*+(?<! )|"[^\n"\\]*+["]"""
_PLAIN = re.compile(rf"(?:{_KEY}:(?: (?:{_VALUE})\n|\n(?:  {_KEY}: (?:{_VALUE})\n)++))++")


# Nodes are never changed once built, and are equal only to themselves. `check` starts a sixth
# sooner if nothing that it needs imports attrs.
class Scalar:
    __slots__ = ("span", "style", "tag", "text")

    def __init__(self, span: Span, text: str, style: str = "", tag: str | None = None) -> None:
        self.span, self.text, self.tag = span, text, tag
        self.style = style
        """The quote or block indicator; empty for a plain scalar."""

    @property
    def implicit(self) -> bool:
        """Whether the parser guesses the type from the text."""
        return not self.style and self.tag is None

    @property
    def null(self) -> bool:
        return self.text in _NULLS and self.implicit


class Sequence:
    __slots__ = ("items", "span")

    def __init__(self, span: Span, items: list["Node"]) -> None:
        self.span, self.items = span, items


class Mapping:
    __slots__ = ("pairs", "span", "values")

    def __init__(
        self, span: Span, pairs: list[tuple["Node", "Node"]], values: dict[str, "Node"]
    ) -> None:
        self.span, self.pairs = span, pairs
        self.values = values
        """By key. Of two equal keys, the last."""


Node = Scalar | Sequence | Mapping


class Tree:
    """A document, with the features on which parsers disagree set out for a quick look."""

    __slots__ = ("quoted", "repeated_keys", "root", "tags")

    def __init__(self, root: Node | None) -> None:
        self.root = root
        self.repeated_keys: list[Scalar] = []
        self.tags: list[tuple[str, Span]] = []
        self.quoted: list[Scalar] = []


class YamlError(NamedTuple):
    offset: int
    problem: str
    over_limit: bool = False


def parse_plain(text: str, offset: int) -> Tree | None:
    """Most front matter is `key: words` lines, two deep at most, and needs no parser.

    This is quicker than libyaml and spares its import. A test holds the two against each other.
    """
    if len(text) > limits.FRONT_MATTER_BYTES or not _PLAIN.fullmatch(text):
        return None
    if not text.replace("\n", "").isprintable():
        return None
    tree = Tree(top := Mapping(Span(offset, offset + len(text) - 1), [], {}))
    inner = top
    for line in text[:-1].split("\n"):
        head, _, written = line.partition(":")
        name, colon, end = head.lstrip(), offset + len(head), offset + len(line)
        mapping = top if name == head else inner
        value: Node
        if not written:
            value = inner = Mapping(Span(end + 3, end), [], {})
        elif written[1] == '"':
            tree.quoted.append(value := Scalar(Span(colon + 2, end), written[2:-1], '"'))
        else:
            value = Scalar(Span(colon + 2, end), written[1:])
        if name in mapping.values:
            return None
        mapping.pairs.append((Scalar(Span(colon - len(name), colon), name), value))
        mapping.values[name] = value
        if mapping is not top:
            mapping.span = Span(mapping.span.start, end)
        offset = end + 1
    return tree


def scalar_text(node: Node | None) -> str | None:
    """A scalar as it was written; None for a null, a collection or nothing."""
    return node.text if isinstance(node, Scalar) and not node.null else None


def member(node: Node | None, key: str) -> Node | None:
    return node.values.get(key) if isinstance(node, Mapping) else None


def quote(text: str) -> str:
    """Put text in the quotes that change it least. Line breaks fold as in a plain scalar."""
    awkward = re.compile(f"{UNPRINTABLE}|[\x85\u2028\u2029]")
    if ('"' in text or "\\" in text) and not awkward.search(text):
        return "'{}'".format(text.replace("'", "''"))
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"{}"'.format(awkward.sub(lambda found: f"\\u{ord(found[0]):04x}", escaped))
