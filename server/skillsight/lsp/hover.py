"""Hover."""

from lsprotocol import types as lsp

from skillsight.lsp.editor import Editor
from skillsight.lsp.markdown import skill_card


async def hover(editor: Editor, params: lsp.HoverParams) -> lsp.Hover | None:
    view = await editor.view(params.text_document.uri)
    if not view or not view.skill or not view.skill.name_span.touches(view.offset(params.position)):
        return None
    contents = lsp.MarkupContent(lsp.MarkupKind.Markdown, skill_card(view.snapshot, view.skill))
    return lsp.Hover(contents, view.range(view.skill.name_span))
