"""`service.yaml`, which makes a service skill of the skill beside it."""

from typing import NamedTuple

from skillsight_model.definition_files import Unreadable, parse_definition
from skillsight_model.findings import Finding
from skillsight_model.rules import Severity
from skillsight_model.services.service import Origin, Service, Trail, read_service
from skillsight_model.skills.document import Document
from skillsight_model.text import START, Span, line_at
from skillsight_model.wording import code
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Sequence


class Declared(NamedTuple):
    service: Service | None
    findings: list[Finding]
    """An error among them makes the service skill unusable."""
    id_span: Span = START
    id: str = ""
    """The id that the file claims, if that can be read, even when it is unusable."""


def read_declaration(
    document: Document, name: str, description: str, origin: Origin = Origin.LOCAL
) -> Declared:
    """Read a `service.yaml`. What it leaves out comes from the skill's name and description."""
    text = document.text
    if isinstance(tree := parse_definition(document), Unreadable):
        return Declared(None, [Finding(tree.span, Severity.ERROR, tree.reason)])
    defaults = {
        "id": name,
        "title": name,
        "summary": description,
        "category": "Local",
        "version": "1",
        "runnerType": "instant",
        "defaultExecutorBinding": "native_skill",
        "executionLocation": "client_default",
        "slotSchema": [],
    }
    service, bad_keys = read_service(_plain(tree.root) if tree.root else {}, origin, defaults)
    findings = [
        Finding(
            _span(text, tree.root, trail), Severity.ERROR if fatal else Severity.WARNING, message
        )
        for trail, message, fatal in bad_keys
    ]
    findings += [
        Finding(key.span, Severity.ERROR, f"{code(key.text)} is set twice. Keep one.")
        for key in tree.repeated_keys
    ]
    is_unusable = any(finding.severity is Severity.ERROR for finding in findings)
    id_span, claimed_id = _span(text, tree.root, ("id",)), service.id if service else ""
    return Declared(None if is_unusable else service, findings, id_span, claimed_id)


def _plain(node: Node) -> object:
    """Scalars stay text, so `version: 1.10` and `defaultValue: no` mean what they say."""
    if isinstance(node, Scalar):
        return node.text
    if isinstance(node, Sequence):
        return [_plain(item) for item in node.items]
    return {
        key: _plain(value)
        for key, value in node.values.items()
        if not (isinstance(value, Scalar) and value.null)
    }


def _span(text: str, node: Node | None, trail: Trail) -> Span:
    """Return the first line of what a trail leads to, or of the last thing on it that is there."""
    start = 0
    for step in trail:
        if isinstance(node, Sequence) and isinstance(step, int):
            node = node.items[step]
            start = node.span.start
        elif isinstance(node, Mapping) and step in node.values:
            value = node.values[str(step)]
            start, node = next(key for key, child in node.pairs if child is value).span.start, value
        else:
            break
    return Span(start, line_at(text, start).end)
