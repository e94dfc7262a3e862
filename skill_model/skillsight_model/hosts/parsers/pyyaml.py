"""The values that PyYAML makes of a text. It follows YAML 1.1, in which `no` is a boolean."""

import yaml

from skillsight_model.yaml_parser import parse_yaml
from skillsight_model.yaml_tree import YamlError


def python_value(source: str, offset: int = 0) -> object:
    """A `YamlError` for what PyYAML refuses, and for what is past our own limits."""
    if isinstance(parsed := parse_yaml(source, offset), YamlError):
        return parsed
    try:
        return yaml.load(source, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        index = error.problem_mark.index if error.problem_mark else 0
        return YamlError(offset + index, error.problem or "bad syntax")
    except (ValueError, LookupError, AttributeError):  # A 13th month, or a tag that does not fit.
        return YamlError(offset, "a value that is not of the type that it looks like")
