"""The Agent Skills specification: the dialect of `.agents/skills` and of skills in no root."""

from collections.abc import Iterator
from unicodedata import normalize

from skillsight_model.faults import fences, fields, syntax
from skillsight_model.hosts.host import Ecosystem
from skillsight_model.hosts.parsers.js_yaml import is_text
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile
from skillsight_model.text import BOM
from skillsight_model.yaml_tree import Mapping, Scalar

ECOSYSTEM = Ecosystem("agent-skills", "Agent Skills", ".agents")

_LIMITS = {"name": fields.NAME_CHARACTERS, "description": 1024, "compatibility": 500}


def breaches(file: SkillFile, location: Location) -> Iterator[Fault]:
    """Each way in which a file breaks the specification.

    Keys that it does not list are left out, as is a `metadata` value that is not text: two skills
    in five have them, and no agent minds.
    """
    document = file.document
    front = document.front
    if document.text.startswith(BOM):
        yield fences.byte_order_mark()
    if not fences.is_tidy(document):
        yield fences.not_found(document)
    if front.opening is None:
        return
    if front.error:
        yield syntax.invalid_yaml(document, front.error)
    elif front.tree and front.tree.repeated_keys:
        yield syntax.duplicate_key(document, front.tree.repeated_keys[0])
    yield from _field_breaches(file, location)


def description(file: SkillFile) -> str | None:
    """The description, if there is only one way to read it. Missing quotes are forgiven."""
    front = file.document.front
    field = front.fields.get("description")
    if field and field.error and front.error:
        fix = syntax.invalid_yaml(file.document, front.error).fix
        if not (fix and fix.safe):
            return None
    return file.field_text("description")


def _field_breaches(file: SkillFile, location: Location) -> Iterator[Fault]:
    document = file.document
    found = document.front.fields
    texts = {key: file.field_text(key) for key in _LIMITS}
    for key in ("name", "description"):
        node = found[key].node if key in found else None
        if node and not is_text(node) and not (isinstance(node, Scalar) and node.null):
            yield fields.wrong_type(document, key, node)
        elif texts[key] is None and not _lost_in_error(document, key):
            yield fields.missing(document, key, location.folder_name)
    for key, limit in _LIMITS.items():
        if (length := len(texts[key] or "")) > limit:
            yield fields.too_long(document, key, length, limit)
    metadata = found["metadata"].node if "metadata" in found else None
    if metadata and not isinstance(metadata, Mapping) and metadata.span.start < metadata.span.end:
        yield fields.wrong_type(document, "metadata", metadata, "a map")
    if name := texts["name"]:
        if mismatch := folder_mismatch(file, location):
            yield mismatch
        elif not fields.is_valid_name(normalize("NFKC", name)):
            yield fields.name_format(document, name)


def _lost_in_error(document: Document, key: str) -> bool:
    """Whether a key seems to be there, in a part of broken YAML that could not be made out."""
    front = document.front
    return bool(front.error) and key not in front.fields and key in front.span.of(document.text)


def folder_mismatch(file: SkillFile, location: Location) -> Fault | None:
    name, folder = file.field_text("name"), location.folder_name
    # A repository that is one skill is cloned under any name. macOS decomposes accents in paths.
    if not name or location.folder == "." or normalize("NFKC", name) == normalize("NFKC", folder):
        return None
    return fields.name_folder_mismatch(file.document, name, folder)
