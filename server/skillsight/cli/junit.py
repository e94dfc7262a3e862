"""The result of trigger tests as JUnit XML, which CI systems show."""

import re
from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from skillsight.cli.output import printable, shown
from skillsight_protocol.triggers import EvalResult, TriggerCase


def junit(result: EvalResult) -> str:
    top = _element(None, "testsuites", name="skillsight eval", **_counts(result.cases))
    for skill, cases in result.by_skill():
        name = skill.name if skill else "query"
        suite = _element(top, "testsuite", name=name, **_counts(cases))
        for case in cases:
            place = {"file": shown(case.uri), "line": str(case.line)} if case.uri else {}
            entry = _element(suite, "testcase", classname=name, name=case.query, **place)
            if tag := {"failed": "failure", "error": "error", None: "skipped"}.get(case.outcome):
                _element(entry, tag, message=case.message).text = _in_xml(case.message)
        said = (
            [skill.score.text if skill.score else "", skill.change, *skill.notes] if skill else []
        )
        _element(suite, "system-out").text = _in_xml(
            "\n".join(filter(None, (*said, *result.notes)))
        )
    if errors := [problem for problem in result.problems if problem.severity == "error"]:
        count = str(len(errors))
        suite = _element(top, "testsuite", name="case files", tests=count, errors=count)
        for problem in errors:
            place_name = f"{shown(problem.uri)}:{problem.line}"
            entry = _element(suite, "testcase", classname="case files", name=place_name)
            _element(entry, "error", message=problem.message)
        for key in ("tests", "errors"):
            top.set(key, str(int(top.attrib[key]) + len(errors)))
    ElementTree.indent(top)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(top, "unicode")}'


def _counts(cases: Sequence[TriggerCase]) -> dict[str, str]:
    outcomes = Counter(case.outcome for case in cases)
    counts = len(cases), outcomes["failed"], outcomes["error"], outcomes[None]
    return dict(zip(("tests", "failures", "errors", "skipped"), map(str, counts), strict=True))


def _element(parent: ElementTree.Element | None, tag: str, **values: str) -> ElementTree.Element:
    element = ElementTree.Element(tag, {key: _in_xml(value) for key, value in values.items()})
    if parent is not None:
        parent.append(element)
    return element


def _in_xml(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))
