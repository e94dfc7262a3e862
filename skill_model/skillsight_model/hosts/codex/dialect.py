"""How Codex reads a file."""

import re

from skillsight_model.faults import fences, fields, syntax
from skillsight_model.hosts.host import (
    Reading,
    Scan,
)
from skillsight_model.hosts.parsers import sidecar
from skillsight_model.patterns import lazy_pattern
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile
from skillsight_model.text import BOM, on_one_line
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Tree, YamlError, member, scalar_text

_OPENING = lazy_pattern(r"[^\S\n]*+---[^\S\n]*+\n")
_CLOSING = lazy_pattern(r"(?m)^[^\S\n]*+---[^\S\n]*+$")
_KEY_AND_VALUE = lazy_pattern(r"(?P<head>\s*+[^:]++:\s++)(?P<rest>.*)")
_COMMENT = lazy_pattern(r"(?:^|\s)#")


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    document = file.document
    front, faults = _front_matter(document)
    name = _one_line(member(front, "name")) or on_one_line(file.real_folder_name)
    description = _one_line(member(front, "description"))
    if len(name) > fields.NAME_CHARACTERS:
        faults.append(fields.too_long(document, "name", len(name), fields.NAME_CHARACTERS))
    if not description and (front or not faults):
        # Where the front matter ended early, that is why the description is missing.
        cut = faults.pop(0) if faults and faults[0].effect is Effect.CUTS_FIELDS else None
        faults.append(cut.causing(Effect.DROPS) if cut else fields.missing_description(document))
    policy, off = sidecar.sidecar_of(file), ""
    hidden = "" if policy.implicit else sidecar.HIDDEN_REASON
    if policy.products and "codex" not in policy.products:
        off = "`policy.products` in agents/openai.yaml leaves Codex out"
    if plugin := scan.namespace or file.plugin:
        name = f"{plugin}:{name}"
    return Reading(name, description or None, tuple(faults), hidden, off)


def _one_line(node: Node | None) -> str:
    return on_one_line(scalar_text(node) or "")


def _front_matter(document: Document) -> tuple[Node | None, list[Fault]]:
    text = document.text
    if text.startswith(BOM):
        return None, [fences.byte_order_mark()]
    opened = _OPENING.match(text)
    closed = opened and _CLOSING.search(text, opened.end())
    if not opened or not closed or not document.utf8:
        return None, [fences.not_found(document)]
    source, start = text[opened.end() : closed.start()], opened.end()
    cut = fences.early_end(document, closed.start())
    result = first = _deserialise(document, source, start)
    if isinstance(first, Fault):
        result = _deserialise(document, _repair(document, source), start)
        if isinstance(result, Fault):
            return None, [cut or first]
    assert not isinstance(result, Fault)
    return result, [cut.causing(Effect.CUTS_FIELDS)] if cut else []


def _deserialise(document: Document, source: str, start: int) -> Node | Fault | None:
    parsed = document.yaml(source, start)
    if isinstance(parsed, YamlError):
        return syntax.invalid_yaml(document, parsed)
    root = parsed.root
    if root is not None and not isinstance(root, Mapping):
        return syntax.invalid_yaml(document, YamlError(start, "no `key: value` lines"))
    metadata = member(root, "metadata")
    if isinstance(metadata, Scalar) and not metadata.text and not metadata.style:
        metadata = None
    if metadata and not isinstance(metadata, Mapping):
        return fields.wrong_type(document, "metadata", metadata, "a map")
    return (
        _misfit(document, parsed, root, ("name", "description", "metadata"))
        or _misfit(document, parsed, metadata, ("short-description",))
        or root
    )


def _misfit(
    document: Document, tree: Tree, node: Node | None, keys: tuple[str, ...]
) -> Fault | None:
    """The keys that Codex reads may stand once only, and hold no collection unless `metadata`."""
    for key, value in node.pairs if isinstance(node, Mapping) else ():
        if not isinstance(key, Scalar):
            return syntax.invalid_yaml(
                document, YamlError(key.span.start, "a key that is not text")
            )
        if key.text in keys and key in tree.repeated_keys:
            return syntax.duplicate_key(document, key)
        if key.text in keys and key.text != "metadata" and not isinstance(value, Scalar):
            return fields.wrong_type(document, key.text, value)
    return None


def _repair(document: Document, source: str) -> str:
    """Quote values that hold `: ` or only look like a list. Blocks and comments are respected."""
    lines, block_indent = [], None
    for line in re.split(r"\r?\n", source):
        indent = len(line) - len(line.lstrip(" "))
        if block_indent is not None and (indent > block_indent or not line.strip()):
            lines.append(line)
            continue
        found = _KEY_AND_VALUE.fullmatch(line)
        head, rest = (found["head"], found["rest"]) if found else (line, "")
        value = _COMMENT.split(rest, maxsplit=1)[0].rstrip()
        block_indent = indent if value.startswith(("|", ">")) else None
        if value and value[0] not in "|>'\"" and _needs_quotes(document, value):
            line = "{}'{}'{}".format(head, value.replace("'", "''"), rest[len(value) :])
        lines.append(line)
    return "\n".join(lines)


def _needs_quotes(document: Document, value: str) -> bool:
    if re.search(r":\s", value):
        return True
    return value[0] in "[{@`" and isinstance(document.yaml(value, 0), YamlError)
