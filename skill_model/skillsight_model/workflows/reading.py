"""From a workflow's text to its definition. Whatever can be read is, along with every finding."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import NamedTuple

from skillsight_model import limits
from skillsight_model.findings import Finding
from skillsight_model.text import BOM, START, Span, line_at
from skillsight_model.wording import code, listed, nearest
from skillsight_model.workflows import rules
from skillsight_model.workflows.definition import (
    ABSENT,
    Capability,
    OnError,
    Retry,
    Role,
    Step,
    Word,
    Workflow,
)
from skillsight_model.workflows.nodes import as_json, children, is_swollen_by_aliases
from skillsight_model.workflows.validation import validate
from skillsight_model.workflows.values import whole_number
from skillsight_model.workflows.vocabulary import (
    AGENT_KEYS,
    CASE_KEYS,
    CHOICES,
    KEYS,
    LIFTED,
    TARGET_KEYS,
)
from skillsight_model.yaml_parser import parse_yaml
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Sequence, YamlError

TOO_LARGE = f"The file is larger than {limits.DEFINITION_BYTES // limits.MIB} MiB. Split it."

_LONGEST_NAME = 200
_PATH = re.compile(r"(?!.*/\.\.?(?:/|$))(?:/(?:[^\s/?#{}\\]|\{\w+\})*+)++")
_UNSUPPORTED_KEYS = ("children", "compensation")
_CURES = {
    "```": "Remove the Markdown fence around it.",
    "\t": "Indent with spaces, not tabs.",
    "\xa0": "Replace the no-break space on this line, or the one above, with a plain one.",
}
Fields = dict[str, Node]


class Reading(NamedTuple):
    workflow: Workflow
    findings: tuple[Finding, ...]
    has_strange_keys: bool = False
    """Whether a key is unknown, and not just misspelt."""

    @property
    def refusals(self) -> list[Finding]:
        return list(filter(rules.refuses_mount, self.findings))


def unread(message: str, span: Span = START) -> Reading:
    return Reading(Workflow(ABSENT, "", [], []), (rules.invalid_workflow(span, message),))


@lru_cache(maxsize=1024)
def read_workflow(text: str) -> Reading:
    if len(text.encode(errors="replace")) > limits.DEFINITION_BYTES:
        return unread(TOO_LARGE)
    tree = parse_yaml(text.removeprefix(BOM), int(text.startswith(BOM)))
    if isinstance(tree, YamlError):
        return unread(_yaml_error_message(text, tree), line_at(text, tree.offset))
    if not isinstance(tree.root, Mapping):
        return unread("The file needs the keys `name` and `steps`.", line_at(text, 0))
    if is_swollen_by_aliases(tree.root):
        return unread("Its aliases make the file too large or too deep. Write them out.")
    reader = _Reader()
    for key in tree.repeated_keys:
        reader.flag(key.span, f"{code(key.text)} is set twice. Keep one.")
    workflow = reader.workflow(tree.root)
    findings = dict.fromkeys([*reader.findings, *validate(workflow)])
    return Reading(
        workflow, tuple(sorted(findings, key=lambda finding: finding.span)), reader.has_strange_keys
    )


def _yaml_error_message(text: str, error: YamlError) -> str:
    if error.over_limit:
        return f"The file has {error.problem}."
    line = line_at(text, error.offset)
    around = text[line_at(text, max(0, line.start - 2)).start : line.end]
    cures = (cure for sign, cure in _CURES.items() if sign in around)
    cure = next(cures, "Check the indentation, and quote a value that has `: ` or `{` in it.")
    return f"The file is not valid YAML ({error.problem}). {cure}"


def _is_empty(node: Node | None) -> bool:
    return node is None or (node.null if isinstance(node, Scalar) else not children(node))


class _Reader:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.has_strange_keys = False

    def flag(
        self,
        span: Span,
        message: str,
        rule: Callable[[Span, str], Finding] = rules.invalid_workflow,
    ) -> None:
        self.findings.append(rule(span, message))

    def workflow(self, root: Mapping) -> Workflow:
        top, head = self._fields(root, ""), root.pairs[0][0].span if root.pairs else root.span
        self._fields(top.get("configuration"), "configuration")
        name = self._required(top, "name", head, "The workflow")
        if len(name.text) > _LONGEST_NAME or not name.text.isprintable():
            self.flag(name.span, f"`name` takes one line of up to {_LONGEST_NAME} characters.")
        if _is_empty(top.get("steps")):
            self.flag(head, "The workflow needs `steps`, with at least one step.")
        roles = [self._role(node) for node in self._maps(top, "roles")]
        steps = [self._step(node) for node in self._maps(top, "steps")]
        return Workflow(name, self._word(top, "description").text, roles, steps)

    def _role(self, node: Mapping) -> Role:
        fields = self._fields(node, "roles", AGENT_KEYS)
        self._note_ignored(node, AGENT_KEYS)
        name = self._word(fields, "name")
        if not (role_id := self._word(fields, "id") or name):
            self.flag(node.span, "The role needs an `id`.")
        return Role(role_id, self._word(fields, "system_prompt").text)

    def _step(self, node: Mapping) -> Step:
        fields = self._fields(node, "steps", (*LIFTED, *_UNSUPPORTED_KEYS, "allowed_tools"))
        self._note_ignored(node, ("allowed_tools",))
        for key, value in node.pairs:
            if isinstance(key, Scalar) and key.text in _UNSUPPORTED_KEYS and not _is_empty(value):
                message = f"Skillsight does not run {code(key.text)}. Write it as plain steps."
                self.flag(key.span, message, rules.unsupported_step)
        name = self._required(fields, "id", node.span, "The step")
        written = {key: fields[key] for key in LIFTED if key in fields}
        written |= self._fields(fields.get("parameters"), "parameters")
        timeout = self._number(fields, "timeout_ms", 0)
        return Step(
            name,
            self._word(fields, "type") or Word("llm_call", name.span),
            self._word(fields, "target_role") or self._word(fields, "role"),
            {key: self._parameter(value) for key, value in written.items()},
            self._capability(fields.get("capability")),
            self._word(fields, "next"),
            self._branches(fields),
            self._retry(fields.get("retry")),
            self._on_error(fields.get("on_error")),
            min(max(timeout, 100), 600_000) if timeout else None,
        )

    def _note_ignored(self, node: Mapping, keys: Collection[str]) -> None:
        if ignored := [
            key for key, _ in node.pairs if isinstance(key, Scalar) and key.text in keys
        ]:
            message = (
                f"Skillsight ignores {listed(code(key.text) for key in ignored)}. The agent in "
                "your settings answers, with its own model and tools."
            )
            self.flag(ignored[0].span, message, rules.doubtful_step)

    def _parameter(self, node: Node) -> Word:
        if isinstance(node, Scalar):
            return Word("" if node.null else node.text, node.span)
        return Word(as_json(node), node.span)

    def _branches(self, step: Fields) -> dict[str, Word]:
        if isinstance(step.get("branches"), Sequence):
            cases = [
                (self._one_of(case, CASE_KEYS).text, case) for case in self._maps(step, "branches")
            ]
            return {key: self._one_of(case, TARGET_KEYS) for key, case in cases}
        fields = self._fields(step.get("branches"), "branches")
        return {
            key: self._one_of(node, TARGET_KEYS)
            if isinstance(node, Mapping)
            else self._required(fields, key, node.span, "`branches`")
            for key, node in fields.items()
        }

    def _one_of(self, node: Mapping, keys: tuple[str, ...]) -> Word:
        key = next((spelling for spelling in keys if spelling in node.values), keys[0])
        return self._required(node.values, key, node.span, "The branch")

    def _retry(self, node: Node | None) -> Retry:
        fields = self._fields(node, "retry")
        if not isinstance(node, Mapping):
            return Retry()
        return Retry(
            min(max(self._number(fields, "max_attempts", 3), 1), 10),
            self._number(fields, "delay_ms", 1000),
            self._choice(fields, "backoff") == "exponential",
        )

    def _on_error(self, node: Node | None) -> OnError:
        fields = self._fields(node, "on_error")
        strategy = self._choice(fields, "strategy") or "fail"
        fallback = self._word(fields, "fallback_step") or self._word(fields, "fallback")
        if strategy == "fallback" and not fallback:
            self.flag(fields["strategy"].span, "This strategy needs a `fallback_step`.")
        output = self._parameter(fields["default_output"]) if "default_output" in fields else ABSENT
        for word, needed in ((fallback, "fallback"), (output, "skip")):
            if word and strategy != needed:
                message = f"This has no effect. It needs `strategy: {needed}`."
                self.flag(word.span, message, rules.doubtful_step)
        return OnError(strategy, fallback, output.text)

    def _capability(self, node: Node | None) -> Capability | None:
        kinds = self._fields(node, "capability")
        if node is None or not kinds:
            return None
        (kind, inner), *others = kinds.items()
        if others:
            self.flag(node.span, "Keep either `nyxid_request` or `nyxid_operation`.")
        fields, span = self._fields(inner, kind), inner.span
        service = self._required(fields, "user_service_id", span, "The capability").text
        if kind == "nyxid_operation":
            endpoint = self._required(fields, "endpoint_id", span, "The capability")
            return Capability(service, endpoint=endpoint)
        self._required(fields, "method", span, "The capability")
        path = self._required(fields, "path_template", span, "The capability")
        if path and not _PATH.fullmatch(path.text):
            self.flag(path.span, "`path_template` takes a plain path, such as `/items/{id}`.")
        if (mode := self._word(fields, "response_mode")) and mode.text != "text":
            self.flag(mode.span, "Skillsight takes only `text` replies.", rules.unsupported_step)
        return Capability(
            service,
            self._choice(fields, "method").upper(),
            path.text,
            self._names(fields, "query_parameters"),
            self._names(fields, "header_parameters"),
            self._choice(fields, "body_mode") == "json",
            self._choice(fields, "body_required") == "true",
        )

    def _fields(self, node: Node | None, under: str, also: tuple[str, ...] = ()) -> Fields:
        """The entries of a map that are known to stand under this key."""
        if node is None or _is_empty(node):
            return {}
        if not isinstance(node, Mapping):
            self.flag(node.span, f"{code(under)} takes a map of keys and values.")
            return {}
        known = (*KEYS[under], *also) if under in KEYS else node.values
        for key, _ in node.pairs:
            if not isinstance(key, Scalar):
                self.flag(key.span, "A key takes one word. Put a text that has `{` in quotes.")
            elif key.text not in known:
                is_shown = len(self.findings) <= limits.FINDINGS_PER_FILE
                near = is_shown and nearest(key.text[:80], known, edits=2)
                self.has_strange_keys |= not near
                advice = "Move it under `parameters`." if under == "steps" else "Remove it."
                advice = f"Did you mean {code(near)}?" if near else advice
                self.flag(key.span, f"{code(key.text)} is not a key here. {advice}")
        return {key: value for key, value in node.values.items() if key in known}

    def _items(self, fields: Fields, key: str) -> list[Node]:
        node = fields.get(key)
        if node and not _is_empty(node) and not isinstance(node, Sequence):
            self.flag(node.span, f"{code(key)} takes a list. Start each item with `- `.")
        return node.items if isinstance(node, Sequence) else []

    def _maps(self, fields: Fields, key: str) -> list[Mapping]:
        items = self._items(fields, key)
        for item in items:
            if not isinstance(item, Mapping):
                self.flag(item.span, f"An item of {code(key)} takes keys and values.")
        return [entry for entry in items if isinstance(entry, Mapping)]

    def _names(self, fields: Fields, key: str) -> tuple[str, ...]:
        return tuple(self._word({key: item}, key).text for item in self._items(fields, key))

    def _word(self, fields: Fields, key: str) -> Word:
        node = fields.get(key)
        if isinstance(node, Scalar):
            return Word("" if node.null else node.text.strip(), node.span)
        if node:
            self.flag(node.span, f"{code(key)} takes one value, not a list or a map.")
        return ABSENT

    def _required(self, fields: Fields, key: str, span: Span, who: str) -> Word:
        word = self._word(fields, key)
        if not word and not isinstance(fields.get(key), Mapping | Sequence):
            self.flag(span, f"{who} needs a value for {code(key)}.")
        return word or Word("", span)

    def _number(self, fields: Fields, key: str, default: int) -> int:
        word = self._word(fields, key)
        number = whole_number(word.text)
        if word and number is None:
            self.flag(word.span, f"{code(key)} takes a whole number.")
        return default if number is None else number

    def _choice(self, fields: Fields, key: str) -> str:
        word = self._word(fields, key)
        if word and word.text.lower() not in CHOICES[key]:
            self.flag(word.span, f"{code(key)} takes {listed(map(code, CHOICES[key]), 'or')}.")
        return word.text.lower()
