"""Where the npm package `yaml` parts from libyaml. Like Bun's parser, it holds to YAML 1.2."""

import re
from collections.abc import Iterator

from skillsight_model.hosts.parsers.js_yaml import parse_as_bun
from skillsight_model.skills.document import Document
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Tree, YamlError


def parse_as_npm_yaml(document: Document, source: str, offset: int) -> Tree | YamlError:
    """The package also refuses a repeated key, which is left in the tree for the caller to name."""
    source = source if source.endswith("\n") else f"{source}\n"
    parsed = parse_as_bun(document, source, offset)
    if isinstance(parsed, YamlError) and "\t" in source:
        # A tab is harmless before a comment and on a line that is otherwise empty.
        spaced = re.sub(r"(?m)^[ \t]+(?=#|\r?$)", lambda lead: " " * len(lead[0]), source)
        parsed = parse_as_bun(document, spaced, offset)
    if isinstance(parsed, YamlError) or not isinstance(parsed.root, Mapping):
        return parsed
    return next(_flow_errors(parsed.root, source, offset), parsed)


def _flow_errors(mapping: Mapping, source: str, offset: int) -> Iterator[YamlError]:
    for _, value in mapping.pairs:
        if not _is_flow(value, source, offset):
            continue
        start, end = value.span.start - offset, value.span.end - offset
        if unindented := re.search(r"\n[^\s#\]}]", source[start:end]):
            at = value.span.start + unindented.start() + 1
            yield YamlError(at, "a list or map in brackets goes on without indentation")
        if source.startswith("#", end):
            yield YamlError(value.span.end, "no space before a comment")


def _is_flow(node: Node, source: str, offset: int) -> bool:
    return not isinstance(node, Scalar) and source.startswith(("[", "{"), node.span.start - offset)
