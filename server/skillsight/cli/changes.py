"""The command line's one loop for a request that asks first, and `undo`."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from skillsight.cli.layout import Line, hanging
from skillsight.cli.output import Output, here
from skillsight.cli.questions import agrees, can_ask
from skillsight.operations import undo as undoing
from skillsight.operations.session import Handler
from skillsight_protocol.changes import LABEL_WIDTH, ChangeReport, Consent, Preview
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.wire import from_json, to_json

Params = TypeVar("Params")
Result = TypeVar("Result")

_LABEL_STYLES = {
    "error": "bold red",
    "warning": "bold yellow",
    "left": "yellow",
    "scripts": "yellow",
    "hint": "cyan",
}
_DIFF_STYLES = {"+": "green", "-": "red"}


def show_preview(preview: Preview, out: Output) -> None:
    out.lines(styled(preview.text))
    if preview.diff:
        out.lines([[], *diff_lines(preview.diff)])


def diff_lines(diff: str) -> list[Line]:
    lines = diff.replace("\r\n", "\n").split("\n")[:-1]
    return [[(line, _DIFF_STYLES.get(line[:1], ""))] for line in lines]


def with_consent(
    request: Callable[[Params], Result],
    params: Params,
    out: Output,
    yes: bool = False,
    show: Callable[[Preview, Output], None] | None = show_preview,
) -> Result:
    """Make a request, and again with the token once the user has agreed to its preview.

    `yes` agrees to the first preview, after it is shown. Without `show`, stdout is kept for the
    command's own output, and the preview is part of the question. In JSON nothing is asked.
    """
    while True:
        try:
            return request(params)
        except SkillsightError as error:
            preview = error.preview
            if out.as_json or not (preview and preview.token and (show or can_ask(out))):
                raise
            if show:
                show(preview, out)
                sys.stdout.flush()  # What follows on stderr speaks of it.
            if not (yes or can_ask(out)):
                unshown = error.message.removeprefix(preview.text)
                raise SkillsightError(error.code, unshown, error.hint) from None
        if not (yes or agrees(preview.question if show else whole_question(preview))):
            raise SkillsightError(ErrorCode.CANCELED, "Nothing was changed.")
        params, yes = approving(params, preview), False


def whole_question(preview: Preview) -> str:
    parts = preview.text.strip(), preview.diff.rstrip("\n"), preview.question
    return "\n\n".join(filter(None, parts))


def approving(params: Params, preview: Preview) -> Params:
    return from_json(to_json(params) | preview.choices[0].params, type(params))


def consent_of(arguments: Namespace, out: Output) -> dict[str, Any]:
    """The params for `--dry-run` and `--yes`. In text, `--yes` answers the preview instead."""
    return {"dry_run": arguments.dry_run, "confirmed": arguments.yes and out.as_json}


def run_change(
    operation: Handler[Params, ChangeReport], params: Params, arguments: Namespace, out: Output
) -> int:
    """All of a command whose params have `consent_of`, and whose result is a report."""
    session = here()
    report = with_consent(lambda asked: operation(session, asked), params, out, arguments.yes)
    show_report(report, out)
    return 0


def show_report(report: ChangeReport, out: Output) -> None:
    if out.as_json:
        out.json(report)
    elif report.preview:
        show_preview(report.preview, out)
    else:
        out.lines([*[[]] * report.done, *styled(report.text)])


def styled(text: str) -> Iterator[Line]:
    """A preview or a result: headlines, and below each its labelled lines."""
    for line in text.splitlines():
        label, rest = line[:LABEL_WIDTH], line[LABEL_WIDTH:]
        if line.startswith(" ") and label.endswith(" "):
            yield from hanging([(label, _LABEL_STYLES.get(label.strip(), "dim"))], rest)
        else:
            yield [(line, "" if line.startswith(" ") else "bold")]


def undo(arguments: Namespace, out: Output) -> int:
    return run_change(undoing.undo, Consent(**consent_of(arguments, out)), arguments, out)
