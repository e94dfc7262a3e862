"""Findings in the formats that CI services read."""

import os
from urllib.parse import quote

from skillsight import __version__
from skillsight.uris import to_path
from skillsight.workspace.paths import links_on_the_way
from skillsight.workspace.repository import repository_top
from skillsight_model.machine import is_within
from skillsight_protocol.checking import CheckResult, Finding, RulesResult


def _in_checkout(uri: str) -> str | None:
    """The path that git knows, from the repository's top. No service shows one through a link.

    For a link that leads nowhere or out of the repository, that is the link itself.
    """
    top, path = repository_top(os.getcwd()) or os.getcwd(), to_path(uri)
    real = os.path.realpath(path)
    if not (is_within(real, top) and os.path.exists(real)):
        links = (link for link in links_on_the_way(path) if is_within(link, top))
        real = max(links, key=len, default=real)
    return os.path.relpath(real, top).replace(os.sep, "/") if is_within(real, top) else None


def sarif(result: CheckResult, rules: RulesResult) -> dict[str, object]:
    driver = {
        "name": "Skillsight",
        "version": __version__,
        "rules": [
            {
                "id": rule.code,
                "shortDescription": {"text": rule.summary},
                "help": {"text": rule.explanation, "markdown": rule.explanation},
            }
            for rule in rules.rules
        ],
    }
    results = [_sarif_result(finding) for finding in result.findings]
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


def _sarif_result(finding: Finding) -> dict[str, object]:
    end = {"endLine": finding.end_line, "endColumn": finding.end_column}
    return {
        "ruleId": finding.code,
        "level": "note" if finding.severity == "hint" else finding.severity,
        "message": {"text": finding.message},
        "locations": [_sarif_location(finding.uri, finding.line, finding.column, **end)],
        "relatedLocations": [
            {"id": index, "message": {"text": related.message}}
            | _sarif_location(related.uri, related.line, related.column)
            for index, related in enumerate(finding.related)
        ],
    }


def _sarif_location(uri: str, line: int, column: int, **end: int) -> dict[str, object]:
    relative = _in_checkout(uri)
    artifact = {"uri": quote(os.fsencode(relative)) if relative else uri}
    return {
        "physicalLocation": {
            "artifactLocation": artifact,
            "region": {"startLine": line, "startColumn": column, **end},
        }
    }


def github_annotation(finding: Finding) -> str:
    """A workflow command. Its escapes keep a skill's text from starting another."""

    def escaped(text: object, also: str = "") -> str:
        return "".join(
            f"%{ord(char):02X}" if char in f"%\r\n{also}" else char for char in str(text)
        )

    properties = {
        "file": _in_checkout(finding.uri) or to_path(finding.uri),
        "line": finding.line,
        "endLine": finding.end_line,
    }
    if finding.line == finding.end_line:
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    written = ",".join(
        f"{key}={escaped(value, ':,')}"
        for key, value in (properties | {"title": finding.code}).items()
    )
    level = "notice" if finding.severity == "hint" else finding.severity
    return f"::{level} {written}::{escaped(finding.message)}"
