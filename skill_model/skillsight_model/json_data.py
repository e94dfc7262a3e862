"""Parsing JSON from a file or a server that may send anything."""

import json
from typing import Any

from skillsight_model import limits


class JsonError(ValueError):
    """Why a text cannot be taken as JSON, as a sentence."""


def parse_json(data: bytes, most_values: int | None = limits.NODES) -> Any:
    """Parse JSON within the limits. A catalog has no `most_values`, since its size bounds it."""
    if len(data) > limits.CATALOG_BYTES:
        raise JsonError(f"It is larger than {limits.CATALOG_BYTES // limits.MIB} MiB.")
    too_deep = JsonError(f"It has more than {limits.NESTING_LEVELS} levels.")
    try:
        value = json.loads(data)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise JsonError(f"It is not valid JSON ({error}).") from error
    level, nodes = [value], 0
    for _ in range(limits.NESTING_LEVELS + 1):
        if most_values and (nodes := nodes + len(level)) > most_values:
            raise JsonError(f"It has more than {most_values:,} values.")
        containers = (node for node in level if isinstance(node, dict | list))
        level = [
            child
            for node in containers
            for child in (node.values() if isinstance(node, dict) else node)
        ]
    if level:
        raise too_deep
    return value
