"""Which findings are shown, and how severely: settings, `ignore` comments, and the limit."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from skillsight_model import limits
from skillsight_model.findings import Finding
from skillsight_model.hosts.parsers.settings_files import bad_setting
from skillsight_model.rules import Severity, rule
from skillsight_model.settings import OFF
from skillsight_model.skills.document import Document
from skillsight_model.text import Edit, Fix, Span, newline_of
from skillsight_model.wording import code, counted, nearest

_IGNORE_COMMENT = r"(?m)(?:#|<!--)[ \t]*skillsight:[ \t]*ignore\b([\w \t,-]*?)[ \t]*(?:-->|$|\r)"


@rule("limit-reached")
def limit_reached(span: Span, severity: Severity, message: str) -> Finding:
    """There is more than Skillsight looks at or shows.

    A scan visits at most 250,000 entries under one root, and at most 500 findings are shown for one
    file. In one file, 500 each of its commands, paths, variables and preloaded skills are examined
    for failures on call. The rest of the workspace is not affected.
    """
    return Finding(span, severity, message)


def shown_findings(
    path: str, document: Document, findings: Iterable[Finding], severities: Mapping[str, str]
) -> list[Finding]:
    """What is left of one file's findings after the settings and its own comments, in order."""
    ignored = {word[0] for word in _ignored_words(document)}
    shown = [
        finding._replace(severity=Severity(severities.get(finding.code, finding.severity)))
        for finding in findings
        if finding.code not in ignored and severities.get(finding.code) != OFF
    ]
    shown.sort(key=lambda finding: (finding.span, finding.code))
    if rest := shown[limits.FINDINGS_PER_FILE :]:
        # It stands for the rest, so that an error among them still fails the check.
        worst = min((finding.severity for finding in rest), key=list(Severity).index)
        message = (
            f"{counted(len(rest), 'more finding')} from here on. Mend those above to see them."
        )
        shown[limits.FINDINGS_PER_FILE :] = [limit_reached(rest[0].span, worst, message)]
    return [finding._replace(path=path, document=document) for finding in shown]


def unknown_ignores(document: Document, codes: Collection[str]) -> Iterator[Finding]:
    """A finding for each word in an `ignore` comment that is none of the rules' codes."""
    for word in _ignored_words(document):
        if word[0] not in codes:
            meant = nearest(word[0], codes) or ""
            message = f"{code(word[0])} is no rule. The nearest is {code(meant)}."
            yield bad_setting("", document, word.start(), message)._replace(span=Span(*word.span()))


def _ignored_words(document: Document) -> Iterator[re.Match[str]]:
    text = document.text
    for comment in re.finditer(_IGNORE_COMMENT, text) if "skillsight:" in text else ():
        if not document.body.in_code(comment.start()):
            yield from re.compile(r"[\w-]+").finditer(text, *comment.span(1))


def ignore_fix(document: Document, rule_code: str) -> Fix:
    """A comment that turns a rule off for a file: in the front matter, which no model sees."""
    end, newline = len(document.text), newline_of(document.text)
    comment = f"skillsight: ignore {rule_code}"
    if closing := document.front.closing:
        edit = Edit(Span(closing.start, closing.start), f"# {comment}{newline}")
    else:
        edit = Edit(Span(end, end), f"{newline}<!-- {comment} -->{newline}")
    return Fix(f"Ignore {rule_code} in this file", (edit,), safe=False)
