"""Any YAML as a tree, built from libyaml's events.

`yaml.compose` would do, but it recurses without a limit and hides how a value was written.
"""

import re
from typing import Any

import yaml

from skillsight_model import limits
from skillsight_model.text import Span
from skillsight_model.yaml_tree import UNPRINTABLE, Mapping, Node, Scalar, Sequence, Tree, YamlError

_TOO_DEEP = f"more than {limits.NESTING_LEVELS} levels"


def parse_with_libyaml(text: str, offset: int) -> Tree | YamlError:
    if found := re.search(UNPRINTABLE, text):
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


class _RefusedError(Exception):
    def __init__(self, error: YamlError) -> None:
        self.error = error


class _Builder:
    def __init__(self, text: str, offset: int) -> None:
        self._next: Any = yaml.CSafeLoader(text).get_event
        self._offset = offset
        self._tree = Tree(None)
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
