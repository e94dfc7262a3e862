"""Trigger tests in the editor: the lens and the actions on `description`, and running the tests."""

import asyncio
from functools import partial

from lsprotocol import types as lsp

from skillsight.lsp.editor import Editor
from skillsight.lsp.progress import with_progress
from skillsight.lsp.questions import choice_of
from skillsight.operations import triggers
from skillsight.operations.trigger_results import has_cases, last_scores
from skillsight.operations.trust import trust
from skillsight_model.checks.check import is_checked
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import as_plain_text
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import triggers as wire
from skillsight_protocol.authoring import START_CASES, OpenParams
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.runs import TrustParams
from skillsight_protocol.wire import from_json, to_json


async def command_to_run(editor: Editor, skill: Skill) -> lsp.Command | None:
    """Its title has the last score. None for a skill that has no cases."""
    if not await asyncio.to_thread(has_cases, editor.snapshot, skill):
        return None
    score = (await asyncio.to_thread(last_scores, editor.session, [skill])).get(skill.file.real)
    title = f"{score.label} · Run trigger tests" if score else "Run trigger tests"
    params = wire.EvalParams(names=(skill.key,), ask=not editor.has_plugin)
    return lsp.Command(title, wire.EVAL.name, arguments=[to_json(params)])


def command_to_start(snapshot: Snapshot, skill: Skill) -> lsp.Command | None:
    """Only for a project's skill that has a folder to keep the file in."""
    if skill.location.misnamed or not is_checked(snapshot, skill):
        return None
    arguments = [to_json(OpenParams(skill.key))]
    return lsp.Command("Start trigger tests", START_CASES.name, arguments=arguments)


async def evaluate(editor: Editor, params: wire.EvalParams) -> wire.EvalResult:
    try:
        return await (_evaluate_asking if params.ask else _evaluate)(editor, params)
    finally:  # A cancel keeps the runs that are done.
        editor.refresh_lenses()


async def _evaluate(editor: Editor, params: wire.EvalParams) -> wire.EvalResult:
    return await with_progress(editor, partial(triggers.evaluate, editor.session, params))


async def _evaluate_asking(editor: Editor, params: wire.EvalParams) -> wire.EvalResult:
    """For an editor without our plug-in: it asks for trust and for consent, and tells the score."""
    try:
        result = await _evaluate(editor, params)
    except SkillsightError as error:
        if error.code is ErrorCode.NEEDS_TRUST:
            await _require_agreement(editor, error.message, "Trust this project")
            await asyncio.to_thread(trust, editor.session, TrustParams())
        elif preview := error.preview:
            await _require_agreement(editor, preview.text, preview.choices[0].label)
            params = from_json(to_json(params) | preview.choices[0].params, wire.EvalParams)
        else:
            raise
        return await _evaluate_asking(editor, params)
    for skill in result.skills:
        said = skill.blocked or (skill.score.text if skill.score else "No case was run.")
        editor.tell(f"{skill.name}: {said}")
    if result.stopped:
        editor.warn(result.stopped)
    return result


async def _require_agreement(editor: Editor, question: str, answer: str) -> None:
    if await choice_of(editor, as_plain_text(question), answer, "Cancel") != answer:
        hint = "`skillsight eval` runs the tests from a terminal."
        raise SkillsightError(ErrorCode.CANCELED, "No test was run.", hint)
