"""Code actions."""

from collections.abc import Iterator

from lsprotocol import types as lsp

from skillsight.lsp.buffers import Buffer
from skillsight.lsp.diagnostics import Publisher, to_diagnostic
from skillsight.lsp.editor import Editor
from skillsight_model.checks.check import ignore_fix
from skillsight_model.rules import Finding, Severity
from skillsight_model.text import Fix
from skillsight_protocol.checking import FIX


async def code_actions(
    editor: Editor, publisher: Publisher, params: lsp.CodeActionParams
) -> list[lsp.CodeAction]:
    view = await editor.view(params.text_document.uri)
    if not view:
        return []
    actions: list[lsp.CodeAction] = []
    for finding in publisher.findings(view.buffer):
        diagnostic = to_diagnostic(editor, finding, view.buffer)
        # Editors ask for the cursor's position, and users expect the fixes of its whole line.
        if (
            diagnostic.range.start.line <= params.range.end.line
            and params.range.start.line <= diagnostic.range.end.line
        ):
            actions += _quick_fixes(view.buffer, finding, diagnostic)
    actions.sort(key=lambda action: action.title.startswith("Ignore "))
    only = params.context.only
    return [
        each
        for each in actions
        if not only or any(f"{each.kind}.".startswith(f"{kind}.") for kind in only)
    ]


def _quick_fixes(
    buffer: Buffer, finding: Finding, diagnostic: lsp.Diagnostic
) -> Iterator[lsp.CodeAction]:
    def action(fix: Fix) -> lsp.CodeAction:
        edits = [
            lsp.TextEdit(buffer.range(each.span, finding.document), each.text) for each in fix.edits
        ]
        edit = lsp.WorkspaceEdit(changes={buffer.uri: edits})
        return lsp.CodeAction(fix.title, "quickfix", [diagnostic], fix.safe, edit=edit)

    fix = finding.remark.fix
    if fix and fix.edits[0].span == (0, 1) and buffer.hidden(finding.document):
        # No edit reaches a mark that the editor keeps out of the text.
        title = f"{fix.title}, and apply the other safe fixes to the saved file"
        command = lsp.Command(title, FIX.name, arguments=[{"uris": [buffer.uri]}])
        yield lsp.CodeAction(title, "quickfix", [diagnostic], True, command=command)
    elif fix:
        yield action(fix)
    if finding.remark.severity is not Severity.ERROR and finding.document.front.closing:
        yield action(ignore_fix(finding.document, finding.code))
