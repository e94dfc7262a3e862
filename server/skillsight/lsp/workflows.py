"""Workflow files in the editor, and the questions that a plain client is asked about them."""

import asyncio
import os
from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from skillsight.adapters.known import all_adapters
from skillsight.lsp.buffers import Buffer
from skillsight.lsp.editor import Editor
from skillsight.operations import workflow_mounts, workflows
from skillsight.store.trust import is_trusted
from skillsight.uris import to_uri
from skillsight.workflows.checking import Survey
from skillsight_model.editing.completion import Choices
from skillsight_model.text import Span
from skillsight_model.workflows.editing import callee_at, complete_workflow, declaration_at
from skillsight_model.workflows.mounting import Candidate, Shipped
from skillsight_model.workflows.vocabulary import PROXY_TOOL
from skillsight_protocol import runs
from skillsight_protocol import workflows as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.wire import to_json


class Opened(NamedTuple):
    """An open document that is a workflow."""

    survey: Survey
    buffer: Buffer
    candidate: Candidate
    ids: set[str]
    """Of the workflows that it can call."""

    @property
    def file(self) -> Shipped:
        return self.candidate.file

    def _range(self, span: Span) -> lsp.Range:
        return self.buffer.range(span, self.buffer.document)

    def choices(self, position: lsp.Position) -> Choices | None:
        offset = self.buffer.offset(position, self.buffer.document)
        others = sorted(self.ids - {self.file.workflow.id, ""})
        return complete_workflow(self.buffer.text, offset, [PROXY_TOOL, *all_adapters()], others)

    def definition(self, editor: Editor, position: lsp.Position) -> lsp.Location | None:
        offset = self.buffer.offset(position, self.buffer.document)
        if span := declaration_at(self.buffer.text, offset):
            return lsp.Location(self.buffer.uri, self._range(span))
        callee = callee_at(self.file.workflow, offset)
        if not (files := [each for each in self.survey.known if each.workflow.id == callee]):
            return None
        file = min(files, key=lambda each: each.source.skill_key != self.file.source.skill_key)
        return editor.location(file.source.path, file.document, file.workflow.name.span)

    def symbols(self) -> list[lsp.DocumentSymbol]:
        places = ((each, self._range(each.id.span)) for each in self.file.workflow.steps if each.id)
        return [
            lsp.DocumentSymbol(step.id.text, lsp.SymbolKind.Function, at, at, detail=step.type)
            for step, at in places
        ]

    def lenses(self, asks: bool) -> list[lsp.CodeLens]:
        place = self._range(self.file.workflow.name.span)
        return [lsp.CodeLens(place, each) for each in _commands(self.candidate, asks)]


def opened(survey: Survey, buffer: Buffer) -> Opened | None:
    assessed = survey.assess_file(buffer.path, buffer.document)
    return Opened(survey, buffer, *assessed) if assessed else None


def _commands(candidate: Candidate, asks: bool) -> Iterator[lsp.Command]:
    """A client that `asks` puts questions to the user itself."""
    file, newest = candidate.file, candidate.newest if candidate.is_mounted else None
    if newest:
        params = runs.RunParams(runs.Target("workflow", newest.id), revision=newest.revision)
        title = f"Run mounted revision {newest.revision}"
        yield lsp.Command(title, runs.RUN.name, arguments=[to_json(params)])
    if not newest or newest.revision != file.revision:
        mount = wire.MountParams(uri=to_uri(file.source.path), ask=not asks)
        title = "Mount the changed file" if newest else "Mount (not mounted yet)"
        yield lsp.Command(title, wire.MOUNT.name, arguments=[to_json(mount)])
    if newest and not asks and newest.source.project and not is_trusted(newest.source.project):
        yield lsp.Command("Trust this project", runs.TRUST.name, arguments=[{}])


async def _choice(editor: Editor, message: str, *titles: str) -> str | None:
    actions = [lsp.MessageActionItem(each) for each in titles]
    params = lsp.ShowMessageRequestParams(lsp.MessageType.Info, message, actions)
    try:
        chosen = await editor.transport.window_show_message_request_async(params)
    except JsonRpcException:
        return None
    return chosen.title if chosen else None


async def mount_asking(editor: Editor, params: wire.MountParams) -> wire.MountResult:
    try:
        result = await asyncio.to_thread(workflow_mounts.mount, editor.session, params)
    except SkillsightError as error:
        if error.code is not ErrorCode.NEEDS_CONFIRMATION:
            raise
        if await _choice(editor, error.message, "Mount", "Cancel") != "Mount":
            raise SkillsightError(ErrorCode.CANCELED, "Nothing was mounted.") from None
        return await mount_asking(editor, evolve(params, confirmed=True))
    for each in result.refused:
        editor.warn(f"{os.path.basename(each.uri)}, line {each.line}, is refused. {each.reason}")
    return result


async def put_question(editor: Editor, run: runs.Run, question: runs.Question) -> None:
    """LSP has buttons, and no way to ask for text."""
    asks = f"{run.target.id} asks: {question.prompt}"
    if question.kind == "input":
        answer = f"skillsight workflow answer {run.run_id} --question {question.number} --text TEXT"
        editor.tell(f"{asks} Answer with `{answer}`.")
    elif choice := await _choice(editor, f"{asks}\n\n{question.text}".strip(), "Approve", "Reject"):
        params = wire.AnswerParams(run.run_id, choice == "Approve", question=question.number)
        try:
            await asyncio.to_thread(workflows.answer, editor.session, params)
        except SkillsightError as error:
            editor.warn(error.message)
