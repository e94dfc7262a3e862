"""YAML as a tree with positions, built from libyaml's events.

`yaml.compose` would do, but it recurses without a limit and hides how a value was written.
Scalars stay text here: each agent's parser has its own idea of a number or a boolean.
"""

import re
from typing import Any

import yaml
from attrs import Factory, define, frozen

from skillsight_model import limits
from skillsight_model.text import Span

UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
CORE_TAG = "tag:yaml.org,2002:"
_TOO_DEEP = f"more than {limits.NESTING_LEVELS} levels"
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


# Nodes are never changed once built. They are not `frozen`, which takes thrice as long to create.
@define(eq=False)
class Scalar:
    span: Span
    text: str
    style: str = ""
    """The quote or block indicator; empty for a plain scalar."""
    tag: str | None = None

    @property
    def implicit(self) -> bool:
        """Whether the parser guesses the type from the text."""
        return not self.style and self.tag is None

    @property
    def null(self) -> bool:
        return self.implicit and self.text in _NULLS


@define(eq=False)
class Sequence:
    span: Span
    items: list["Node"]


@define(eq=False)
class Mapping:
    span: Span
    pairs: list[tuple["Node", "Node"]]
    values: dict[str, "Node"]
    """By key. Of two equal keys, the last."""


Node = Scalar | Sequence | Mapping


@define(eq=False)
class Tree:
    """A document, with the features on which parsers disagree set out for a quick look."""

    root: Node | None = None
    repeated_keys: list[Scalar] = Factory(list)
    tags: list[tuple[str, Span]] = Factory(list)
    quoted: list[Scalar] = Factory(list)


@frozen
class YamlError:
    offset: int
    problem: str
    over_limit: bool = False


def parse_yaml(text: str, offset: int = 0) -> Tree | YamlError:
    """Parse one document. Spans count from `offset`, the place of `text` in its file."""
    if found := UNPRINTABLE.search(text):
        return YamlError(offset + found.start(), f"control character U+{ord(found[0]):04X}")
    try:
        return _Builder(text, offset).document()
    except _RefusedError as refused:
        return refused.error
    except yaml.MarkedYAMLError as error:
        index = error.problem_mark.index if error.problem_mark else 0
        at, problem = offset + min(index, len(text.rstrip())), error.problem or "bad syntax"
        # libyaml looks ahead, and may meet a limit of its own before ours is counted.
        return YamlError(at, _TOO_DEEP, True) if "depth" in problem else YamlError(at, problem)


@define
class _RefusedError(Exception):
    error: YamlError


class _Builder:
    def __init__(self, text: str, offset: int) -> None:
        self._next: Any = yaml.CSafeLoader(text).get_event
        self._offset = offset
        self._tree = Tree()
        self._nodes = 0
        # For each anchor its node and size; None while the node is still being read.
        self._anchors: dict[str, tuple[Node, int] | None] = {}

    def document(self) -> Tree:
        self._next()
        if isinstance(self._next(), yaml.DocumentStartEvent):
            self._tree.root = self._node(self._next(), depth=1)
            self._next()
            if not isinstance(event := self._next(), yaml.StreamEndEvent):
                raise self._refuse(event, "a second document")
        return self._tree

    def _span(self, event: Any) -> Span:
        return Span(self._offset + event.start_mark.index, self._offset + event.end_mark.index)

    def _refuse(self, event: Any, problem: str, over_limit: bool = False) -> _RefusedError:
        return _RefusedError(YamlError(self._span(event).start, problem, over_limit))

    def _count(self, event: Any, nodes: int) -> None:
        self._nodes += nodes
        if self._nodes > limits.NODES:
            raise self._refuse(event, f"more than {limits.NODES:,} nodes after aliases", True)

    def _node(self, event: Any, depth: int) -> Node:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        before = self._nodes
        self._count(event, 1)
        span = self._span(event)
        if event.anchor:
            self._anchors[event.anchor] = None
        if event.tag:
            self._tree.tags.append((event.tag, span))
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = Scalar(span, event.value, event.style or "", event.tag)
            if node.style in ("'", '"'):
                self._tree.quoted.append(node)
        else:
            node = self._collection(event, span.start, depth)
        if event.anchor:
            self._anchors[event.anchor] = node, self._nodes - before
        return node

    def _alias(self, event: Any) -> Node:
        if event.anchor not in self._anchors:
            raise self._refuse(event, "an alias without an anchor")
        target = self._anchors[event.anchor]
        if target is None:
            raise self._refuse(event, "an alias that contains itself", True)
        self._count(event, target[1])
        return target[0]

    def _collection(self, opening: Any, start: int, depth: int) -> Node:
        if depth > limits.NESTING_LEVELS:
            raise self._refuse(opening, _TOO_DEEP, True)
        items = []
        while not isinstance(event := self._next(), yaml.CollectionEndEvent):
            items.append(self._node(event, depth + 1))
        # A block's end mark lies at the next token, past blank lines and comments.
        closed = opening.flow_style or not items
        end = self._span(event).end if closed else items[-1].span.end
        span = Span(start, max(start, end))
        if isinstance(opening, yaml.SequenceStartEvent):
            return Sequence(span, items)
        mapping = Mapping(span, list(zip(items[::2], items[1::2], strict=True)), {})
        for key, value in mapping.pairs:
            if isinstance(key, Scalar):
                if key.text in mapping.values:
                    self._tree.repeated_keys.append(key)
                mapping.values[key.text] = value
        return mapping


def scalar_text(node: Node | None) -> str | None:
    """A scalar as it was written; None for a null, a collection or nothing."""
    return node.text if isinstance(node, Scalar) and not node.null else None


def member(node: Node | None, key: str) -> Node | None:
    return node.values.get(key) if isinstance(node, Mapping) else None


def quote(text: str) -> str:
    """Put text in the quotes that change it least. Line breaks fold as in a plain scalar."""
    awkward = re.compile(f"{UNPRINTABLE.pattern}|[\x85\u2028\u2029]")
    if ('"' in text or "\\" in text) and not awkward.search(text):
        return "'{}'".format(text.replace("'", "''"))
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"{}"'.format(awkward.sub(lambda found: f"\\u{ord(found[0]):04x}", escaped))
