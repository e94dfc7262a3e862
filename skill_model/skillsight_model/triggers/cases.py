"""Reading a file of trigger tests, in the spellings that public repositories use."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model import limits
from skillsight_model.findings import Finding
from skillsight_model.hosts.parsers.json_tree import json_tree
from skillsight_model.json_data import JsonError, parse_json
from skillsight_model.rules import Fault
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.text import BOM, START, Span, line_at
from skillsight_model.triggers.case_paths import lists_tasks
from skillsight_model.triggers.rules import idle_trigger_case, invalid_trigger_case
from skillsight_model.wording import code, nearest, sentence
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Sequence

# Keys are compared without case, `_` or `-`.
_QUERY = ("query", "prompt", "q", "request", "input", "text")
_VERDICT = ("shouldtrigger", "shouldactivate", "shouldfire", "trigger", "expect", "expected")
_SKILL = ("skill", "skillname")
_LISTS: dict[str, bool | None] = {
    **dict.fromkeys(("queries", "cases", "evals", "tests", "testcases", "prompts", "evalset")),
    **dict.fromkeys(("triggers", "triggercases", "triggertests", "triggerevals", "triggering")),
    **dict.fromkeys(("shouldtrigger", "positive", "positives", "positiveprompts"), True),
    **dict.fromkeys(("shouldnottrigger", "negative", "negatives", "negativeprompts"), False),
}
"""The keys under which a file has its cases, with what each says of those that it holds."""
_WORDS = {
    **dict.fromkeys(("true", "yes", "1", "trigger", "shouldtrigger"), True),
    **dict.fromkeys(("false", "no", "0", "notrigger", "nottrigger", "shouldnottrigger"), False),
}
_FORM = 'Write it as `{"query": "…", "should_trigger": true}`.'


class Case(NamedTuple):
    query: str
    should_trigger: bool | None
    """None if only `expected` tells."""
    expected: str = ""
    """The skill that should take the request, if the case names one."""
    skill: str = ""
    """The skill under test, if the case or its file names one."""
    span: Span = START
    """Of the request."""


class CaseFile(NamedTuple):
    path: str
    document: Document
    cases: tuple[Case, ...]
    findings: tuple[Finding, ...]


class _Given(NamedTuple):
    """What the surroundings of a case say about it."""

    should_trigger: bool | None
    skill: str
    is_task: bool


def read_cases(path: PurePath, document: Document) -> CaseFile:
    """The cases that can be run, and a finding for each that cannot."""
    cases: dict[tuple[str, str], Case] = {}
    findings = []
    for case in _read(document, lists_tasks(path.name)):
        if isinstance(case, Finding):
            findings.append(case)
        elif (first := cases.setdefault((case.skill, case.query), case)) is not case:
            findings.append(_repeated(case, first, document))
    placed = (found._replace(path=str(path), document=document) for found in findings)
    return CaseFile(
        str(path), document, tuple(cases.values()), tuple(placed)[: limits.FINDINGS_PER_FILE]
    )


def unread(path: PurePath, fault: Fault) -> CaseFile:
    finding = invalid_trigger_case(START, f"{sentence(fault.what)} {sentence(fault.cure)}")
    return CaseFile(str(path), EMPTY, (), (finding._replace(path=str(path)),))


def why_idle(query: str) -> str:
    """Why a request would test nothing, as a sentence. Empty if it is fit to be sent."""
    if not query.strip():
        return "The request is empty."
    if len(query) > limits.REQUEST_CHARACTERS:
        return f"The request has more than {limits.REQUEST_CHARACTERS:,} characters."
    # An agent would carry out such a call by itself, before any guard on the model's tools.
    if call := re.match(r"[\s\ufeff]*(/[^\s/]*)(?!\S)", query):
        return f"{code(call[1])} is a call, which leaves the model no choice."
    return ""


def _read(document: Document, is_task: bool) -> Iterator[Case | Finding]:
    if isinstance(root := _parse(document), Finding):
        yield root
        return
    found = list(_cases_in(root, _Given(None, "", is_task)))
    yield from found
    if not found and not is_task:
        message = 'It has no cases. It should be a list of `{"query", "should_trigger"}`.'
        yield invalid_trigger_case(line_at(document.text, root.span.start), message)


def _parse(document: Document) -> Node | Finding:
    text = document.text
    if not document.utf8 or "\0" in text:
        return invalid_trigger_case(START, "The file is not UTF-8 text. Save it as that.")
    if len(data := text.encode(errors="replace")) > limits.DEFINITION_BYTES:
        size = f"{limits.DEFINITION_BYTES // limits.MIB} MiB"
        return invalid_trigger_case(START, f"The file is larger than {size}.")
    try:
        parse_json(data)
    except JsonError as error:
        cause = error.__cause__
        if not isinstance(cause, json.JSONDecodeError):
            return invalid_trigger_case(START, str(error))
        offset = cause.pos + text.startswith(BOM)
        message = f"It is not valid JSON: {_stumbled_on(text, offset) or cause.msg.lower()}."
        return invalid_trigger_case(Span(offset, line_at(text, offset).end), message)
    return json_tree(text) or invalid_trigger_case(START, "The file is empty.")


def _stumbled_on(text: str, offset: int) -> str:
    """What people type that JSON does not allow, where the parser's words would not name it."""
    rest = text[offset:]
    if not text.removeprefix(BOM).strip():
        return "the file is empty"
    if rest.startswith("```"):
        return "it stands in a Markdown fence"
    if rest.startswith(("//", "/*", "#")):
        return "it allows no comments"
    if re.match(r",?\s*[\]}]", rest) and text[: offset + 1].rstrip("]} \t\r\n").endswith(","):
        return "it allows no comma after the last item"
    if rest.startswith(("'", "“", "\u2018")):
        return 'text needs straight double quotes, `"`'
    return ""


def _cases_in(node: Node, given: _Given) -> Iterator[Case | Finding]:
    if isinstance(node, Sequence):
        yield from (_case(item, given) for item in node.items)
    elif isinstance(node, Mapping):
        fields = _fields(node)
        given = given._replace(skill=_text(fields, _SKILL) or given.skill)
        for key, inner in fields.items():
            if key in _LISTS:
                yield from _cases_in(inner, given._replace(should_trigger=_LISTS[key]))


def _case(node: Node, given: _Given) -> Case | Finding:
    fields = _fields(node)
    request = next((fields[key] for key in _QUERY if key in fields), None)
    if not (isinstance(request, Scalar) and request.style):
        what = "Its request is not text." if request else f"It has no {_missing('query', node)}."
        return invalid_trigger_case((request or node).span, f"{what} {_FORM}")
    should_trigger = _verdict(fields, given)
    if isinstance(should_trigger, Finding):
        return should_trigger
    expected = _text(fields, ("expectedskill",))
    if "expectedskill" in fields and expected.lower() in ("", "none"):
        expected, should_trigger = "", bool(should_trigger)
    if should_trigger is None and not expected:
        if not given.is_task:
            message = f"It has no {_missing('should_trigger', node)}. {_FORM}"
            return invalid_trigger_case(node.span, message)
        should_trigger = True
    if idle := why_idle(request.text):
        return idle_trigger_case(request.span, f"{idle} It is left out.")
    query = request.text.strip().encode(errors="replace").decode()
    return Case(query, should_trigger, expected, _text(fields, _SKILL) or given.skill, request.span)


def _verdict(fields: dict[str, Node], given: _Given) -> bool | Finding | None:
    for key in (*_VERDICT, "shouldnottrigger"):
        if (value := fields.get(key)) is None:
            continue
        word = _plain(value.text) if isinstance(value, Scalar) else ""
        if word in _WORDS:
            return _WORDS[word] != (key == "shouldnottrigger")
        if key.startswith("should"):  # The other keys may as well describe an answer.
            return invalid_trigger_case(value.span, "It should be `true` or `false`.")
    return given.should_trigger


def _repeated(case: Case, first: Case, document: Document) -> Finding:
    line = document.lines.position(first.span.start)[0] + 1
    if case.should_trigger == first.should_trigger:
        return idle_trigger_case(case.span, f"Line {line} has this request too. It is run once.")
    message = f"Line {line} has this request too, and expects the opposite. Remove one."
    return invalid_trigger_case(case.span, message)


def _missing(key: str, node: Node) -> str:
    near = nearest(key, node.values, edits=2) if isinstance(node, Mapping) else None
    return f"{code(key)}, only {code(near)}" if near else code(key)


def _fields(node: Node) -> dict[str, Node]:
    """A bare value stands for the request."""
    if not isinstance(node, Mapping):
        return {"query": node}
    return {_plain(key): value for key, value in node.values.items()}


def _text(fields: dict[str, Node], keys: tuple[str, ...]) -> str:
    values = (fields.get(key) for key in keys)
    texts = (value.text.strip() for value in values if isinstance(value, Scalar) and value.style)
    return next(texts, "")


def _plain(word: str) -> str:
    return re.sub(r"[\s_-]", "", word.lower())
