"""Workflow files in the editor."""

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types as lsp

from skillsight.lsp.buffers import Buffer
from skillsight.lsp.editor import Editor
from skillsight.operations.open_workflow import OpenWorkflow, open_workflow
from skillsight.uris import to_uri
from skillsight_model.editing.completion import Choices
from skillsight_model.text import Span
from skillsight_model.workflows.editing import declaration_at
from skillsight_protocol import runs
from skillsight_protocol import workflows as wire
from skillsight_protocol.wire import to_json


class Opened(NamedTuple):
    """An open document that is a workflow."""

    workflow: OpenWorkflow
    buffer: Buffer

    def _range(self, span: Span) -> lsp.Range:
        return self.buffer.range(span, self.buffer.document)

    def choices(self, position: lsp.Position) -> Choices | None:
        return self.workflow.choices(self.buffer.offset(position, self.buffer.document))

    def definition(self, editor: Editor, position: lsp.Position) -> lsp.Location | None:
        offset = self.buffer.offset(position, self.buffer.document)
        if span := declaration_at(self.buffer.text, offset):
            return lsp.Location(self.buffer.uri, self._range(span))
        if not (file := self.workflow.callee_file(offset)):
            return None
        return editor.location(file.source.path, file.document, file.workflow.name.span)

    def symbols(self) -> list[lsp.DocumentSymbol]:
        steps = self.workflow.file.workflow.steps
        places = ((step, self._range(step.id.span)) for step in steps if step.id)
        return [
            lsp.DocumentSymbol(step.id.text, lsp.SymbolKind.Function, at, at, detail=step.type)
            for step, at in places
        ]

    def lenses(self, asks: bool) -> list[lsp.CodeLens]:
        place = self._range(self.workflow.file.workflow.name.span)
        return [lsp.CodeLens(place, command) for command in _commands(self.workflow, asks)]


def opened(editor: Editor, buffer: Buffer) -> Opened | None:
    workflow = open_workflow(editor.snapshot, buffer.path, buffer.document)
    return Opened(workflow, buffer) if workflow else None


def _commands(workflow: OpenWorkflow, asks: bool) -> Iterator[lsp.Command]:
    """A client that `asks` puts questions to the user itself."""
    file, newest = workflow.file, workflow.mounted
    if newest:
        params = runs.RunParams(runs.Target("workflow", newest.id), revision=newest.revision)
        title = f"Run mounted revision {newest.revision}"
        yield lsp.Command(title, runs.RUN.name, arguments=[to_json(params)])
    if not newest or newest.revision != file.revision:
        mount = wire.MountParams(uri=to_uri(file.source.path), ask=not asks)
        title = "Mount the changed file" if newest else "Mount (not mounted yet)"
        yield lsp.Command(title, wire.MOUNT.name, arguments=[to_json(mount)])
    if not asks and workflow.lacks_trust:
        yield lsp.Command("Trust this project", runs.TRUST.name, arguments=[{}])
