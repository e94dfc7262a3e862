"""Completion. Items are short; their documentation comes when the editor resolves one."""

from lsprotocol import types as lsp

from skillsight.lsp.editor import Editor
from skillsight.lsp.markdown import markdown, skill_card
from skillsight_model.editing.completion import Kind, complete
from skillsight_model.editing.cursor import describe_key

OPTIONS = lsp.CompletionOptions(trigger_characters=["/", "$", "("], resolve_provider=True)

_KINDS = {
    Kind.SKILL: lsp.CompletionItemKind.Function,
    Kind.KEY: lsp.CompletionItemKind.Property,
    Kind.VALUE: lsp.CompletionItemKind.EnumMember,
    Kind.FILE: lsp.CompletionItemKind.File,
}


async def completion(editor: Editor, params: lsp.CompletionParams) -> lsp.CompletionList | None:
    view = await editor.view(params.text_document.uri)
    found = view and complete(
        view.snapshot, view.document, view.skill, view.offset(params.position)
    )
    if not view or not found:
        return None
    replaced = view.range(found.span)
    items = [
        lsp.CompletionItem(
            label=choice.label,
            kind=_KINDS[choice.kind],
            detail=choice.detail or None,
            sort_text=f"{rank:03}",
            filter_text=choice.matches,
            text_edit=lsp.TextEdit(replaced, choice.insert or choice.label),
            data=choice.topic or None,
        )
        for rank, choice in enumerate(found.items)
    ]
    # The server filters, so each further letter has to be asked for.
    return lsp.CompletionList(is_incomplete=True, items=items)


async def resolve(editor: Editor, item: lsp.CompletionItem) -> lsp.CompletionItem:
    await editor.scanned.wait()
    if isinstance(item.data, str):
        skill = editor.snapshot.by_key(item.data) if ":" in item.data else None
        text = skill_card(editor.snapshot, skill) if skill else describe_key(item.data)
        item.documentation = markdown(text) if text else None
    return item
