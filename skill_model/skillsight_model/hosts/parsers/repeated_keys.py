"""What the parsers that refuse a repeated key have in common."""

from skillsight_model.faults import syntax
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.yaml_tree import Mapping, Node, Tree, YamlError


def fields_or_fault(document: Document, parsed: Tree | YamlError) -> dict[str, Node] | Fault:
    """The fields of parsed front matter by their keys, or why the parser gives none."""
    if isinstance(parsed, YamlError):
        return syntax.invalid_yaml(document, parsed)
    if parsed.repeated_keys:
        return syntax.duplicate_key(document, parsed.repeated_keys[0])
    if parsed.root is None:
        return {}
    if not isinstance(parsed.root, Mapping):
        error = YamlError(parsed.root.span.start, "no `key: value` lines")
        return syntax.invalid_yaml(document, error)
    return parsed.root.values
