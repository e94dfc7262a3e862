"""Completion. Items are short; their documentation comes when the editor resolves one."""

from lsprotocol import types as lsp

from skillsight.lsp.editor import Editor
from skillsight.lsp.workflow_files import workflow_view
from skillsight.operations.service_calls import complete_markdown
from skillsight_model.editing.completion import Choice, Choices, Kind
from skillsight_model.editing.services import complete_declaration
from skillsight_model.skills.skill import SERVICE_FILE
from skillsight_model.text import Span

OPTIONS = lsp.CompletionOptions(trigger_characters=["/", "$", "(", "="], resolve_provider=True)

_KINDS = {
    Kind.SKILL: lsp.CompletionItemKind.Function,
    Kind.KEY: lsp.CompletionItemKind.Property,
    Kind.VALUE: lsp.CompletionItemKind.EnumMember,
    Kind.FILE: lsp.CompletionItemKind.File,
    Kind.TEXT: lsp.CompletionItemKind.Text,
}
# An editor asks after a `=` that is typed, but not after one that a completion brought.
_COMPLETE_AGAIN = lsp.Command("Offer the values", "editor.action.triggerSuggest")
_LINE_BREAK = Choice(Kind.TEXT, "New line", "or type a skill's name", insert="\n", matches=" ")


async def completion(editor: Editor, params: lsp.CompletionParams) -> lsp.CompletionList | None:
    buffer = editor.buffers.get(params.text_document.uri)
    if buffer and buffer.part == SERVICE_FILE:
        document, choices = (
            buffer.document,
            complete_declaration(buffer.text, buffer.offset(params.position, buffer.document)),
        )
    elif buffer and buffer.is_manifest:
        from skillsight.operations.manifests import complete_manifest

        await editor.scanned.wait()
        document, offset = buffer.document, buffer.offset(params.position, buffer.document)
        choices = complete_manifest(editor.snapshot, buffer.real, buffer.text, offset)
    elif workflow := await workflow_view(editor, params.text_document.uri):
        buffer, document = workflow.buffer, workflow.buffer.document
        choices = workflow.choices(params.position)
    elif view := await editor.view(params.text_document.uri):
        buffer, document, choices = (
            view.buffer,
            view.document,
            complete_markdown(
                view.snapshot, view.document, view.skill, view.offset(params.position)
            ),
        )
    else:
        return None
    if not choices:
        return None
    is_unasked = params.context and params.context.trigger_kind != lsp.CompletionTriggerKind.Invoked
    if choices.may_be_prose and is_unasked:
        # Enter takes the first item. VS Code would not ask again after an empty list.
        keeps_asking = editor.is_vscode and choices.items
        choices = choices._replace(items=[_LINE_BREAK, *choices.items] if keeps_asking else [])
    if editor.client_name == "Eglot":
        choices = _with_sigil(choices, document.text)
    replaced = buffer.range(choices.span, document)
    items = [
        lsp.CompletionItem(
            label=choice.label,
            kind=_KINDS[choice.kind],
            detail=choice.detail or None,
            sort_text=f"{rank:03}",
            preselect=choice is _LINE_BREAK or None,
            filter_text=choice.matches,
            text_edit=lsp.TextEdit(replaced, choice.insert or choice.label),
            data=choice.topic or None,
            command=_COMPLETE_AGAIN if choice.leads_on and editor.has_plugin else None,
        )
        for rank, choice in enumerate(choices.items)
    ]
    # The server filters, so each further letter has to be asked for.
    return lsp.CompletionList(is_incomplete=True, items=items)


def _with_sigil(choices: Choices, text: str) -> Choices:
    """Emacs counts `/` and `$` as part of the word, and drops the items that lack them."""
    start, end = choices.span
    if (sigil := text[start - 1 : start]) not in ("/", "$"):
        return choices
    items = [
        choice._replace(
            label=sigil + choice.label,
            insert=sigil + (choice.insert or choice.label),
            matches=sigil + (choice.matches or choice.label),
        )
        for choice in choices.items
    ]
    return choices._replace(span=Span(start - 1, end), items=items)
