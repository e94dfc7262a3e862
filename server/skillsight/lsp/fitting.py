"""Fitting an answer, written for a client that can show everything, to the client at hand."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from attrs import evolve
from lsprotocol import types as lsp

from skillsight.lsp.capabilities import Capabilities

APPLY_EDIT = "skillsight.applyEdit"
"""Carries a fix for a client whose code actions can only be commands."""


def fitted(can: Capabilities, method: str, params: Any, answer: Any) -> Any:
    fit = _FITTERS.get(method)
    return fit(can, params, answer) if fit and answer else answer


def _hover(can: Capabilities, _: object, hover: lsp.Hover) -> lsp.Hover:
    if can.markdown_hovers or not isinstance(hover.contents, lsp.MarkupContent):
        return hover
    text = _plain_text(hover.contents.value)
    return evolve(hover, contents=lsp.MarkupContent(lsp.MarkupKind.PlainText, text))


def _completions(can: Capabilities, _: object, found: lsp.CompletionList) -> lsp.CompletionList:
    for item in found.items:
        if item.kind not in can.completion_kinds:
            item.kind = lsp.CompletionItemKind.Value
    return found


def _resolved(can: Capabilities, _: object, item: lsp.CompletionItem) -> lsp.CompletionItem:
    if can.markdown_documentation or not isinstance(item.documentation, lsp.MarkupContent):
        return item
    return evolve(item, documentation=_plain_text(item.documentation.value))


def _plain_text(markdown: str) -> str:
    from markdown_it import MarkdownIt  # Few clients need it.

    text = ""
    for block in MarkdownIt().parse(markdown):
        if block.type == "inline":
            parts = block.children or ()
            text += "".join("\n" if "break" in part.type else part.content for part in parts) + "\n"
        elif block.type == "list_item_open":
            text += f"{'  ' * (block.level // 2)}- "
        else:
            text += block.content + "\n" * (block.level == 0 and block.nesting <= 0)
    return text.strip()


def _signatures(can: Capabilities, _: object, found: lsp.SignatureHelp) -> lsp.SignatureHelp:
    for signature in () if can.label_offsets else found.signatures:
        units = signature.label.encode("utf-16-le", "replace")
        for parameter in signature.parameters or ():
            if not isinstance(parameter.label, str):
                start, end = parameter.label
                parameter.label = units[2 * start : 2 * end].decode("utf-16-le")
    return found


def _symbols(
    can: Capabilities, params: lsp.DocumentSymbolParams, symbols: list[lsp.DocumentSymbol]
) -> list[lsp.DocumentSymbol] | list[lsp.SymbolInformation]:
    return symbols if can.nested_symbols else list(_flat(params.text_document.uri, symbols))


def _flat(
    uri: str, symbols: Iterable[lsp.DocumentSymbol], container: str | None = None
) -> Iterator[lsp.SymbolInformation]:
    for symbol in symbols:
        place = lsp.Location(uri, symbol.range)
        yield lsp.SymbolInformation(place, symbol.name, symbol.kind, container_name=container)
        yield from _flat(uri, symbol.children or (), symbol.name)


def _actions(
    can: Capabilities, _: object, actions: list[lsp.CodeAction]
) -> list[lsp.CodeAction] | list[lsp.Command]:
    if can.action_literals:
        return actions
    return [
        action.command or lsp.Command(action.title, APPLY_EDIT, arguments=[action.edit])
        for action in actions
        if action.command or (action.edit and can.applies_edits)
    ]


_FITTERS: dict[str, Callable[[Capabilities, Any, Any], Any]] = {
    lsp.TEXT_DOCUMENT_HOVER: _hover,
    lsp.TEXT_DOCUMENT_COMPLETION: _completions,
    lsp.COMPLETION_ITEM_RESOLVE: _resolved,
    lsp.TEXT_DOCUMENT_SIGNATURE_HELP: _signatures,
    lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL: _symbols,
    lsp.TEXT_DOCUMENT_CODE_ACTION: _actions,
}
