"""A YAML node as a whole, with its aliases written out."""

import json

from skillsight_model import limits
from skillsight_model.workflows.values import JSON_NUMBER
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Sequence

_BOOLEANS = ("true", "True", "TRUE", "false", "False", "FALSE")


def children(node: Node) -> list[Node]:
    if isinstance(node, Mapping):
        return [child for pair in node.pairs for child in pair]
    return node.items if isinstance(node, Sequence) else []


def is_swollen_by_aliases(root: Node) -> bool:
    """Whether aliases make it deeper, or much longer, than a file may be."""
    level, characters = [root], 0
    for _ in range(limits.NESTING_LEVELS + 1):
        characters += sum(len(node.text) for node in level if isinstance(node, Scalar))
        level = [child for node in level for child in children(node)]
    return bool(level) or characters > 2 * limits.DEFINITION_BYTES


def as_json(node: Node) -> str:
    """A plain scalar is a string, unless it is null, a boolean of YAML 1.2 or a number of JSON."""
    if isinstance(node, Mapping):
        pairs = (
            f"{json.dumps(key, ensure_ascii=False)}:{as_json(value)}"
            for key, value in node.values.items()
        )
        return f"{{{','.join(pairs)}}}"
    if isinstance(node, Sequence):
        return f"[{','.join(map(as_json, node.items))}]"
    if node.implicit and node.text in _BOOLEANS:
        return node.text.lower()
    if node.implicit and JSON_NUMBER.fullmatch(node.text):
        return node.text
    return json.dumps(None if node.null else node.text, ensure_ascii=False)
