"""What a model is told of a skill's workflows: ids and revisions, and never their text."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from skillsight_model.assistant.listing import attribute
from skillsight_model.workflows.mounting import Candidate
from skillsight_model.workflows.revisions import command

State = Literal["mounted", "changed", "unmounted", "refused"]


class Handed(NamedTuple):
    id: str
    revision: str | None
    """The revision that runs, if one does."""
    state: State


def handed(candidate: Candidate, approved: bool = False) -> Handed:
    """Describe a workflow to a model. With `approved`, as it is once its change is mounted."""
    file, newest = candidate.file, candidate.newest
    running = newest.revision if newest and candidate.is_mounted else None
    if candidate.refusals:
        return Handed(file.workflow.id, running, "refused")
    if candidate.changes and not approved:
        return Handed(file.workflow.id, running, "changed" if running else "unmounted")
    return Handed(file.workflow.id, file.revision, "mounted")


def handover_text(skill_key: str, workflows: Iterable[Handed]) -> str:
    named = [workflow for workflow in workflows if workflow.id]
    if not named:
        return ""
    lines = [
        "\n<skill_workflows>",
        "Start a workflow by its id and revision, with the tool `start_workflow` or with "
        f"{command('run', 'ID', '--revision', 'REVISION', '--input', 'TEXT')}. One without a "
        "revision cannot run. Never read or carry out a workflow's file in its place.",
    ]
    for name, revision, state in named:
        runs = f' revision="{revision}"' if revision else ""
        lines.append(f'<workflow id="{attribute(name)}"{runs} state="{state}"/>')
    if any(workflow.state != "mounted" for workflow in named):
        lines.append(
            "Not every file is mounted as it stands. Only the user may approve that, so ask them "
            f"to run {attribute(command('mount', skill_key))}."
        )
    return "\n".join([*lines, "</skill_workflows>"]) + "\n"
