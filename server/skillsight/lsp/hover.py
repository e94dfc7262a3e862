"""Hover and signature help."""

from lsprotocol import types as lsp

from skillsight.lsp.editor import Editor
from skillsight.lsp.markdown import markdown, skill_card
from skillsight_model.editing.cursor import describe_key, key_at, mention_at
from skillsight_model.editing.signature import signature_at
from skillsight_model.workspace.standing import traits


async def hover(editor: Editor, params: lsp.HoverParams) -> lsp.Hover | None:
    if not (view := await editor.view(params.text_document.uri)):
        return None
    offset = view.offset(params.position)
    if mention := mention_at(view.snapshot, view.document, view.skill, offset):
        return lsp.Hover(
            markdown(skill_card(view.snapshot, mention.skill)), view.range(mention.span)
        )
    field = key_at(view.document, offset) if view.skill else None
    if field and (meaning := describe_key(field.key)):
        return lsp.Hover(markdown(meaning), view.range(field.key_span))
    return None


async def signature_help(
    editor: Editor, params: lsp.SignatureHelpParams
) -> lsp.SignatureHelp | None:
    view = await editor.view(params.text_document.uri)
    found = view and signature_at(view.snapshot, view.document, view.offset(params.position))
    if not found:
        return None
    label, parameters = found.head, []
    for parameter in found.parameters:
        start = _utf16_length(label) + 1
        parameters.append(lsp.ParameterInformation((start, start + _utf16_length(parameter))))
        label += f" {parameter}"
    signature = lsp.SignatureInformation(label, traits(found.skill).description, parameters)
    return lsp.SignatureHelp([signature], 0, found.active)


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2
