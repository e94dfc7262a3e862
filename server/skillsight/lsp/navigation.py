"""Definitions, symbols and links."""

import os
from itertools import islice

from lsprotocol import types as lsp

from skillsight.lsp.editor import Editor, View
from skillsight.lsp.workflow_files import workflow_view
from skillsight.uris import to_uri
from skillsight_model.editing.cursor import link_at, mention_at, mentions
from skillsight_model.editing.outline import Section, sections
from skillsight_model.editing.search import matching
from skillsight_model.skills.body import local_target
from skillsight_model.skills.document import EMPTY
from skillsight_model.text import START, Span

_MOST_SYMBOLS = 200


async def definition(editor: Editor, params: lsp.DefinitionParams) -> lsp.Location | None:
    if workflow := await workflow_view(editor, params.text_document.uri):
        return workflow.definition(editor, params.position)
    if not (view := await editor.view(params.text_document.uri)):
        return None
    offset = view.offset(params.position)
    if mention := mention_at(view.snapshot, view.document, view.skill, offset):
        return editor.declaration(mention.skill)
    link = link_at(view.document, offset)
    path = _linked_file(view, link) if link else None
    return editor.location(path, EMPTY, START) if path else None


async def document_links(editor: Editor, params: lsp.DocumentLinkParams) -> list[lsp.DocumentLink]:
    if not (view := await editor.view(params.text_document.uri)):
        return []
    targets = [
        (mention.span, mention.skill.path) for mention in mentions(view.snapshot, view.document)
    ]
    targets += [
        (span, path) for span in view.document.body.links if (path := _linked_file(view, span))
    ]
    return [lsp.DocumentLink(view.range(span), to_uri(path)) for span, path in sorted(targets)]


def _linked_file(view: View, link: Span) -> str | None:
    """The file that a skill's link leads to. Links in other Markdown are left to the editor."""
    target = local_target(link.of(view.document.text)) if view.skill else None
    path = os.path.normpath(os.path.join(os.path.dirname(view.buffer.path), target or ""))
    return path if target and os.path.isfile(path) else None


async def document_symbols(
    editor: Editor, params: lsp.DocumentSymbolParams
) -> list[lsp.DocumentSymbol]:
    if workflow := await workflow_view(editor, params.text_document.uri):
        return workflow.symbols()
    view = await editor.view(params.text_document.uri)
    if not view or not view.skill:
        return []

    def symbol(
        name: str, kind: lsp.SymbolKind, whole: Span, head: Span, children: list[lsp.DocumentSymbol]
    ) -> lsp.DocumentSymbol:
        return lsp.DocumentSymbol(
            name.strip() or '""', kind, view.range(whole), view.range(head), children=children
        )

    def section(heading: Section) -> lsp.DocumentSymbol:
        return symbol(
            heading.title,
            lsp.SymbolKind.String,
            heading.whole,
            heading.heading,
            [*map(section, heading.children)],
        )

    document = view.document
    fields = [
        symbol(
            field.key,
            lsp.SymbolKind.Property,
            Span(field.key_span.start, max(field.span.end, field.key_span.end)),
            field.key_span,
            [],
        )
        for field in document.front.fields.values()
    ]
    children = [*fields, *map(section, sections(document))]
    return [
        symbol(
            view.skill.name,
            lsp.SymbolKind.Function,
            Span(0, len(document.text)),
            view.skill.name_span,
            children,
        )
    ]


async def workspace_symbols(
    editor: Editor, params: lsp.WorkspaceSymbolParams
) -> list[lsp.SymbolInformation]:
    await editor.scanned.wait()
    return [
        lsp.SymbolInformation(
            editor.declaration(skill), skill.name, lsp.SymbolKind.Function, container_name=skill.key
        )
        for skill in dict.fromkeys(islice(matching(editor.snapshot, params.query), _MOST_SYMBOLS))
    ]
