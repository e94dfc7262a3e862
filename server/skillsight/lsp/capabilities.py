"""What a client has said that it can show. LSP has a plainer form for each thing that it cannot."""

from typing import Any, NamedTuple

from lsprotocol import types as lsp

_FIRST_COMPLETION_KINDS = range(lsp.CompletionItemKind.Text, lsp.CompletionItemKind.Reference + 1)


class Capabilities(NamedTuple):
    markdown_hovers: bool
    markdown_documentation: bool
    completion_kinds: frozenset[int]
    snippets: bool
    nested_symbols: bool
    label_offsets: bool
    related_information: bool
    action_literals: bool
    applies_edits: bool
    renames_files: bool


def capabilities_of(declared: lsp.ClientCapabilities) -> Capabilities:
    def stated(path: str) -> Any:
        value: object = declared
        for name in path.split("."):
            value = getattr(value, name, None)
        return value or ()

    def for_documents(path: str) -> Any:
        return stated(f"text_document.{path}")

    parameters = "signature_help.signature_information.parameter_information"
    return Capabilities(
        "markdown" in for_documents("hover.content_format"),
        "markdown" in for_documents("completion.completion_item.documentation_format"),
        frozenset(
            for_documents("completion.completion_item_kind.value_set") or _FIRST_COMPLETION_KINDS
        ),
        bool(for_documents("completion.completion_item.snippet_support")),
        bool(for_documents("document_symbol.hierarchical_document_symbol_support")),
        bool(for_documents(f"{parameters}.label_offset_support")),
        bool(for_documents("publish_diagnostics.related_information")),
        bool(for_documents("code_action.code_action_literal_support")),
        bool(stated("workspace.apply_edit")),
        "rename" in stated("workspace.workspace_edit.resource_operations"),
    )
