"""Hover and signature help."""

from lsprotocol import types as lsp

from skillsight.lsp.editor import Editor
from skillsight.lsp.markdown import markdown, skill_card
from skillsight.lsp.service_calls import hover_on_call
from skillsight.operations.service_calls import call_at
from skillsight_model.editing.cursor import describe_key, key_at, mention_at
from skillsight_model.editing.services import call_parameters
from skillsight_model.editing.signature import signature_at
from skillsight_model.workspace.view import traits


async def hover(editor: Editor, params: lsp.HoverParams) -> lsp.Hover | None:
    if not (view := await editor.view(params.text_document.uri)):
        return None
    offset = view.offset(params.position)
    if on_call := hover_on_call(view, offset):
        return on_call
    if mention := mention_at(view.snapshot, view.document, view.skill, offset):
        return lsp.Hover(
            markdown(skill_card(view.snapshot, mention.skill)), view.range(mention.span)
        )
    field = key_at(view.document, offset) if view.skill else None
    if field and (meaning := describe_key(view.snapshot, field.key, view.skill)):
        return lsp.Hover(markdown(meaning), view.range(field.key_span))
    return None


async def signature_help(
    editor: Editor, params: lsp.SignatureHelpParams
) -> lsp.SignatureHelp | None:
    if not (view := await editor.view(params.text_document.uri)):
        return None
    offset = view.offset(params.position)
    if (
        (call := call_at(view.snapshot, view.document, offset))
        and call.deliberate
        and call.service.slots
        and offset > call.name_span.end
    ):
        return _signature(
            f"/{call.service.id}", call.service.summary, *call_parameters(call, offset)
        )
    found = signature_at(view.snapshot, view.document, offset)
    return (
        _signature(found.head, traits(found.skill).description, found.parameters, found.active)
        if found
        else None
    )


def _signature(label: str, summary: str | None, names: list[str], active: int) -> lsp.SignatureHelp:
    parameters = []
    for name in names:
        start = _utf16_length(label) + 1
        parameters.append(lsp.ParameterInformation((start, start + _utf16_length(name))))
        label += f" {name}"
    return lsp.SignatureHelp([lsp.SignatureInformation(label, summary, parameters)], 0, active)


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2
