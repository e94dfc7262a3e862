"""How OpenCode reads a file."""

import re
from collections.abc import Callable

from skillsight_model.faults import fences, fields, syntax
from skillsight_model.hosts.host import (
    Reading,
    Scan,
)
from skillsight_model.hosts.parsers.js_yaml import is_text, parse_as_js_yaml, restored
from skillsight_model.patterns import lazy_pattern
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile
from skillsight_model.yaml_tree import Mapping, Scalar, Tree, YamlError, member

_OPENING = lazy_pattern(r"\ufeff?---[^\S\n]*+(?i:ya?ml|json)?[^\S\n]*+\n")
_REPAIRABLE_OPENING = lazy_pattern(r"---\r?\n")
REPAIRABLE = lazy_pattern(
    r"""(?m)^([a-zA-Z_]\w*+)[ \t]*+:[ \t]*+(?!["'])(?=[^\n]*:)([^\n]*)""", re.ASCII
)


def _as_blocks(source: str) -> str:
    """An unquoted value that has a colon becomes a literal block."""
    return REPAIRABLE.sub(lambda line: f"{line[1]}: |-\n  {line[2].strip()}", source)


def read(
    file: SkillFile, location: Location, scan: Scan, repair: Callable[[str], str] = _as_blocks
) -> Reading:
    """`repair` gives the front matter for a second attempt, where the first has failed."""
    document = file.document
    tree = _front_matter(document, repair)
    if isinstance(tree, Fault):
        return Reading(file.field_text("name") or location.folder_name, faults=(tree,))
    texts, faults = {}, []
    for key in ("name", "description"):
        node = member(tree.root, key)
        if isinstance(node, Scalar) and is_text(node):
            texts[key] = restored(node.text)
        elif node is None and key == "description":
            faults.append(fields.missing_description(document).causing(Effect.HIDES))
        elif node is None or (isinstance(node, Scalar) and node.null):
            faults.append(fields.missing(document, key, location.folder_name))
        else:
            faults.append(fields.wrong_type(document, key, node))
    hidden = "" if "description" in texts else "it has no description"
    return Reading(
        texts.get("name", location.folder_name), texts.get("description"), tuple(faults), hidden
    )


def _front_matter(document: Document, repair: Callable[[str], str]) -> Tree | Fault:
    """As gray-matter finds it: up to the first line that starts with `---`, or to the end."""
    text = document.text
    opened = _OPENING.match(text)
    if not opened:
        return fences.not_found(document)
    start = opened.end()
    end = text.find("\n---", start - 1) + 1
    source = text[start:end] if end else text[start:] + "\n"
    if not end and len(source) > len(document.front.span.of(text)) + 4096:
        return fences.not_found(document)  # That much body is not YAML, and slow to try.
    result = first = _parse(document, source, start)
    if isinstance(first, Fault) and end and _REPAIRABLE_OPENING.match(text):
        result = _parse(document, repair(source), start)
    if isinstance(result, Tree):
        return result
    return first if fences.is_tidy(document) or document.front.error else fences.not_found(document)


def _parse(document: Document, source: str, start: int) -> Tree | Fault:
    parsed = parse_as_js_yaml(document, source, start)
    if isinstance(parsed, YamlError):
        return syntax.invalid_yaml(document, parsed)
    if parsed.repeated_keys:
        return syntax.duplicate_key(document, parsed.repeated_keys[0])
    if not isinstance(parsed.root, Mapping | None):
        return syntax.invalid_yaml(document, YamlError(start, "no `key: value` lines"))
    return parsed
