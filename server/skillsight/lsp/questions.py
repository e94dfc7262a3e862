"""Asking the user through `window/showMessageRequest`, for an editor without our plug-in."""

import asyncio
import os

from attrs import evolve
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from skillsight.lsp.editor import Editor
from skillsight.operations import workflow_mounts, workflows
from skillsight_model.wording import as_plain_text
from skillsight_protocol import runs
from skillsight_protocol import workflows as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


async def mount_asking(editor: Editor, params: wire.MountParams) -> wire.MountResult:
    try:
        result = await asyncio.to_thread(workflow_mounts.mount, editor.session, params)
    except SkillsightError as error:
        if not (preview := error.preview):
            raise
        question = f"{as_plain_text(preview.text)}\n{preview.diff}"
        if await choice_of(editor, question, "Mount", "Cancel") != "Mount":
            raise SkillsightError(ErrorCode.CANCELED, "Nothing was mounted.") from None
        return await mount_asking(editor, evolve(params, confirmed=True, token=preview.token))
    for refused in result.refused:
        file = os.path.basename(refused.uri)
        editor.warn(f"{file}, line {refused.line}, is refused. {refused.reason}")
    return result


async def put_question(editor: Editor, run: runs.Run, question: runs.Question) -> None:
    """LSP has buttons, and no way to ask for text."""
    asks = f"{run.target.id} asks: {question.prompt}"
    if question.kind == "input":
        answer = f"skillsight workflow answer {run.run_id} --question {question.number} --text TEXT"
        editor.tell(f"{asks} Answer with `{answer}`.")
    elif choice := await choice_of(
        editor, f"{asks}\n\n{question.text}".strip(), "Approve", "Reject"
    ):
        params = wire.AnswerParams(run.run_id, choice == "Approve", question=question.number)
        try:
            await asyncio.to_thread(workflows.answer, editor.session, params)
        except SkillsightError as error:
            editor.warn(error.message)


async def choice_of(editor: Editor, message: str, *titles: str) -> str | None:
    actions = [lsp.MessageActionItem(title) for title in titles]
    params = lsp.ShowMessageRequestParams(lsp.MessageType.Info, message, actions)
    try:
        chosen = await editor.transport.window_show_message_request_async(params)
    except JsonRpcException:
        return None
    return chosen.title if chosen else None
