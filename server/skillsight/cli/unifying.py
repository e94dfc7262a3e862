"""The `unify` command."""

import sys
from argparse import Namespace

from attrs import evolve

from skillsight.cli.changes import consent_of, diff_lines, run_change, show_report
from skillsight.cli.layout import hanging
from skillsight.cli.output import Output, here
from skillsight.cli.questions import ask, can_ask
from skillsight.operations import unifying
from skillsight_protocol.unifying import DriftedSkill, UnifyParams

_SHORT_DIFF_LINES = 40


def unify(arguments: Namespace, out: Output) -> int:
    params = UnifyParams(
        "user" if arguments.at_home else "project",
        tuple(arguments.arguments),
        tuple(arguments.keep),
        arguments.copy,
        **consent_of(arguments, out),
    )
    looking = evolve(params, dry_run=True)
    if arguments.check or arguments.dry_run:
        report = unifying.unify(here(), looking)
        show_report(report, out)
        for skill in report.drifted if params.names and not out.as_json else ():
            _show_versions(skill, out)
        if arguments.check and not report.unified:
            sys.stdout.flush()
            command = "skillsight unify --global" if arguments.at_home else "skillsight unify"
            out.note(f"skillsight: The skills are not unified. Run `{command}`.")
            return 1
        return 0
    if can_ask(out) and not arguments.yes:
        chosen = (_choose(skill, out) for skill in unifying.unify(here(), looking).drifted)
        params = evolve(params, keep=(*params.keep, *filter(None, chosen)))
    return run_change(unifying.unify, params, arguments, out)


def _choose(skill: DriftedSkill, out: Output) -> str | None:
    """The key of the version that the user keeps."""
    keys = {str(number): version.key for number, version in enumerate(skill.versions, 1)}
    _show_versions(skill, out, _SHORT_DIFF_LINES)
    question = f"Keep which? [{'/'.join(keys)}, d for the whole diff, Enter to leave them] "
    while (answer := ask(question).strip().lower()) not in (*keys, ""):
        if answer == "d":
            _show_versions(skill, out)
    return keys.get(answer)


def _show_versions(skill: DriftedSkill, out: Output, most_lines: int | None = None) -> None:
    out.lines([[], [(f"The copies of {skill.name} differ", "bold")]])
    for number, version in enumerate(skill.versions, 1):
        out.lines(hanging([(f"  {number}  ", "bold")], f"{version.label}: {version.detail}"))
    for number, version in enumerate(skill.versions[1:], 2):
        lines = diff_lines(version.diff)
        out.lines([[], [(f"From 1 to {number}:", "bold")], *lines[:most_lines]])
        if most_lines and len(lines) > most_lines:
            out.lines([[(f"… and {len(lines) - most_lines:,} more lines", "dim")]])
    sys.stdout.flush()
