"""Front matter as an agent cuts it out and parses it, and why a value in it will not do."""

import re
from collections.abc import Callable
from typing import NamedTuple

from skillsight_model.faults import fences, fields, syntax
from skillsight_model.hosts.fields import boolean
from skillsight_model.hosts.host import Reading
from skillsight_model.hosts.parsers.js_values import JsValue, core_value, js_yaml_4_value
from skillsight_model.hosts.parsers.js_yaml_4 import parse_as_js_yaml_4
from skillsight_model.hosts.parsers.npm_yaml import parse_as_npm_yaml
from skillsight_model.hosts.parsers.repeated_keys import fields_or_fault
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile
from skillsight_model.text import BOM, LINE_BREAK
from skillsight_model.yaml_tree import Node, Scalar, Tree, YamlError

Fields = dict[str, JsValue]
BOOLEAN = "true or false"


class Block(NamedTuple):
    """What lies between the fences."""

    document: Document
    source: str
    offset: int
    body_start: int

    @property
    def body(self) -> str:
        return self.document.text[self.body_start :].strip()

    @property
    def with_line_feeds(self) -> str:
        return LINE_BREAK.sub("\n", self.source)

    def by_npm_yaml(self) -> Fields | Fault:
        """Several agents use this parser and share the answer, so none may change it."""
        return self.document.once(Block._by_npm_yaml, self)

    def _by_npm_yaml(self) -> Fields | Fault:
        return self._values(parse_as_npm_yaml(self.document, self.source, self.offset), core_value)

    def by_js_yaml_4(self) -> Fields | Fault:
        parsed = parse_as_js_yaml_4(self.document, self.source, self.offset)
        return self._values(parsed, js_yaml_4_value)

    def refusal(self, error: YamlError) -> Fault:
        """Where the YAML that the author meant is sound, the fences are to blame."""
        if self.document.front.error or fences.is_tidy(self.document):
            return syntax.invalid_yaml(self.document, error)
        return fences.not_found(self.document)

    def _values(
        self, parsed: Tree | YamlError, value_of: Callable[[Node], JsValue]
    ) -> Fields | Fault:
        if isinstance(parsed, YamlError):
            return self.refusal(parsed)
        nodes = fields_or_fault(self.document, parsed)
        if isinstance(nodes, Fault):
            return nodes
        return {key: value_of(node) for key, node in nodes.items()}


def between(document: Document, fence_pair: re.Pattern[str]) -> Block | Fault:
    """The pattern matches from the start of the file to the body, and its group is the YAML."""
    text = document.text
    if matched := fence_pair.match(text):
        return Block(document, matched[1], matched.start(1), matched.end())
    if text.startswith(BOM) and fence_pair.match(text, len(BOM)):
        return fences.byte_order_mark()
    return fences.not_found(document)


def unread(file: SkillFile, location: Location, fault: Fault) -> Reading:
    """The reading of a file whose front matter the agent cannot get at."""
    return Reading(file.field_text("name") or location.folder_name, faults=(fault,))


def wrong_type(document: Document, key: str, wanted: str = "text") -> Fault:
    field = document.front.fields.get(key)
    node = field.node if field else None
    if wanted == BOOLEAN:
        return fields.not_boolean(document, key, boolean(node))
    if node is None or (isinstance(node, Scalar) and node.null):
        return fields.empty(document, key)
    return fields.wrong_type(document, key, node, wanted)


def not_text(document: Document, key: str, values: Fields, folder: str) -> Fault | None:
    """Why `name` or `description` is no use to an agent that insists on some text there."""
    value = values.get(key)
    if value is None or (isinstance(value, str) and not value.strip()):
        return fields.missing(document, key, folder)
    return None if isinstance(value, str) else wrong_type(document, key)


def text_of(value: JsValue) -> str:
    """Without blanks around it. Empty for a value of any other type."""
    return value.strip() if isinstance(value, str) else ""
