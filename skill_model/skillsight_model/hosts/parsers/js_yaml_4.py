"""Where version 4 of js-yaml parts from version 3."""

import re

from skillsight_model.hosts.parsers.js_yaml import parse_as_js_yaml
from skillsight_model.skills.document import Document
from skillsight_model.yaml_tree import Tree, YamlError


def parse_as_js_yaml_4(document: Document, source: str, offset: int) -> Tree | YamlError:
    """It also refuses a repeated key, which is left in the tree for the caller to name."""
    source = source if source.endswith("\n") else f"{source}\n"
    if "\t" in source and isinstance(document.yaml(source, offset), YamlError):
        key_or_item = re.search(r"(?m)^ *\t[ \t]*(?:-\s|[^\s#][^\n]*:\s)", source)
        if key_or_item:
            return YamlError(offset + key_or_item.start(), "a tab is used for indentation")
    return parse_as_js_yaml(document, source, offset)
