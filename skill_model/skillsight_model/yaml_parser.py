"""Parsing YAML by the quickest way that can read it."""

from skillsight_model.yaml_tree import Tree, YamlError, parse_plain


def parse_yaml(text: str, offset: int = 0) -> Tree | YamlError:
    """Parse one document. Spans count from `offset`, the place of `text` in its file."""
    if plain := parse_plain(text, offset):
        return plain
    # Most workspaces have plain front matter only, and `check` then never imports PyYAML.
    from skillsight_model.yaml_events import parse_with_libyaml

    return parse_with_libyaml(text, offset)
