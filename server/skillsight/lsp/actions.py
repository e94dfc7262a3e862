"""Code actions: the fixes of findings, ways out of a clash, and running what a line calls."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from lsprotocol import types as lsp

from skillsight.lsp.buffers import Buffer
from skillsight.lsp.diagnostics import Publisher, to_diagnostic
from skillsight.lsp.editor import Editor, View
from skillsight.lsp.rename import renaming
from skillsight.lsp.service_calls import run_commands
from skillsight.lsp.workflow_files import workflow_view
from skillsight.operations.service_calls import calls_in
from skillsight.uris import to_uri
from skillsight_model.checks.builtin_commands import hides_builtin
from skillsight_model.checks.clashes import drifted_copy
from skillsight_model.checks.suppression import ignore_fix
from skillsight_model.editing.naming import TEMPLATE_TITLE, free_name, template_for
from skillsight_model.findings import Finding
from skillsight_model.rules import Severity
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Fix
from skillsight_model.workspace.cures import link_is_harmless, needs_copy
from skillsight_model.workspace.explain import home_for
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, link_would_help, verdict
from skillsight_model.workspace.view import standing
from skillsight_protocol.authoring import LINK, OPEN, LinkParams, OpenParams
from skillsight_protocol.checking import FIX, FixParams
from skillsight_protocol.errors import SkillsightError
from skillsight_protocol.operation import Operation, Params
from skillsight_protocol.wire import to_json

_CLASHING = (State.SHADOWED, State.CONTESTED)


async def code_actions(
    editor: Editor, publisher: Publisher, params: lsp.CodeActionParams
) -> list[lsp.CodeAction]:
    await editor.scanned.wait()
    if not (buffer := editor.buffers.get(params.text_document.uri)):
        return []
    actions: list[lsp.CodeAction] = []
    on_line: list[tuple[Finding, lsp.Diagnostic]] = []
    for finding in publisher.findings(buffer):
        diagnostic = to_diagnostic(editor, finding, buffer)
        # Editors ask for the cursor's position, and users expect the fixes of its whole line.
        if _shares_a_line(diagnostic.range, params.range):
            actions += _quick_fixes(buffer, finding, diagnostic)
            on_line.append((finding, diagnostic))
    view = await editor.view(buffer.uri)
    if view and view.skill:
        for action in await _actions_on_skill(editor, view, view.skill, params, on_line):
            # VS Code puts the actions that have no diagnostic last, and so behind Ignore.
            action.diagnostics = [diagnostic for _, diagnostic in on_line] or None
            actions.append(action)
    for call in calls_in(view.snapshot, view.document) if view else ():
        if view and not call.mistakes and _shares_a_line(view.range(call.name_span), params.range):
            actions += (
                lsp.CodeAction(command.title, "quickfix", command=command)
                for command in run_commands(editor, view, call)
            )
    if workflow := await workflow_view(editor, buffer.uri):
        actions += (
            lsp.CodeAction(lens.command.title, "quickfix", command=lens.command)
            for lens in workflow.lenses(editor.has_plugin)
            if lens.command and _shares_a_line(lens.range, params.range)
        )
    actions.sort(key=lambda action: action.title.startswith("Ignore "))
    only = params.context.only
    return [
        action
        for action in actions
        if not only or any(f"{action.kind}.".startswith(f"{kind}.") for kind in only)
    ]


def _shares_a_line(first: lsp.Range, second: lsp.Range) -> bool:
    return first.start.line <= second.end.line and second.start.line <= first.end.line


async def _actions_on_skill(
    editor: Editor,
    view: View,
    skill: Skill,
    params: lsp.CodeActionParams,
    on_line: list[tuple[Finding, lsp.Diagnostic]],
) -> list[lsp.CodeAction]:
    snapshot, findings = view.snapshot, [finding for finding, _ in on_line]
    actions = []
    if template := template_for(skill, view.document):
        edits = [lsp.TextEdit(view.range(template.span), template.text)]
        edit = lsp.WorkspaceEdit(changes={view.buffer.uri: edits})
        actions.append(lsp.CodeAction(TEMPLATE_TITLE, "quickfix", is_preferred=True, edit=edit))
    if _shares_a_line(view.range(skill.name_span), params.range):
        hides = any(finding.code == hides_builtin.code for finding in findings)
        actions += await _actions_on_name(editor, snapshot, skill, params.context, hides)
    drifts = (finding for finding in findings if finding.code == drifted_copy.code)
    for related in (related for finding in drifts for related in finding.related):
        if other := snapshot.skills.get(os.path.realpath(related.path)):
            actions.append(_open_action(snapshot, "other copy", other))
    # A description is to be mended before it is tested.
    if not on_line and (described := view.described) and _shares_a_line(described[1], params.range):
        actions += await _test_actions(editor, described[0])
    return list({action.title: action for action in actions}.values())


async def _test_actions(editor: Editor, skill: Skill) -> list[lsp.CodeAction]:
    """Not every editor shows the lens that runs them."""
    from skillsight.lsp.trigger_tests import command_to_run, command_to_start

    command = await command_to_run(editor, skill) or command_to_start(editor.snapshot, skill)
    return [lsp.CodeAction(command.title, "quickfix", command=command)] if command else []


def _open_action(snapshot: Snapshot, role: str, skill: Skill) -> lsp.CodeAction:
    title = f"Open the {role}, {snapshot.layout.show(skill.path)}"
    return command_action(title, OPEN, OpenParams(skill.key))


async def _actions_on_name(
    editor: Editor,
    snapshot: Snapshot,
    skill: Skill,
    context: lsp.CodeActionContext,
    hides_command: bool,
) -> list[lsp.CodeAction]:
    """Ways out of a clash, and into the view of an agent that misses the skill."""
    views = [view for view in snapshot.views(skill) if view.in_use]
    lost = [
        judged
        for view in views
        if (judged := verdict(snapshot, view, skill)) and judged.state in _CLASHING
    ]
    winner = standing(snapshot, skill).winner if skill.listed else None
    others = dict.fromkeys(
        [*([winner] if winner else []), *(rival for loss in lost for rival in loss.rivals[:1])]
    )
    actions = [
        _open_action(snapshot, "winner" if other is winner else "other copy", other)
        for other in others
    ]
    if winner or lost or hides_command:
        with suppress(SkillsightError):  # One that cannot be renamed is not offered.
            actions.append(await _rename_action(editor, skill, context))
    for view in views if skill.file.real in snapshot.skills else ():
        if link_would_help(snapshot, view, skill) and link_is_harmless(snapshot, view, skill):
            root = snapshot.layout.show(home_for(snapshot.layout, view, skill))
            verb = "Copy" if needs_copy(snapshot.layout, view, skill) else "Link"
            actions.append(
                command_action(
                    f"{verb} into {root}, for {view.host.label}",
                    LINK,
                    LinkParams(skill.key, view.host.id),
                )
            )
    return actions


async def _rename_action(
    editor: Editor, skill: Skill, context: lsp.CodeActionContext
) -> lsp.CodeAction:
    """A rename searches the whole project, so a cursor that merely passes by starts none."""
    name = free_name(editor.snapshot, skill)
    action = lsp.CodeAction(f"Rename this copy to {name}", "quickfix")
    documents = editor.transport.client_capabilities.text_document
    support = documents.code_action.resolve_support if documents and documents.code_action else None
    is_passing = context.trigger_kind is lsp.CodeActionTriggerKind.Automatic
    if is_passing and support and "edit" in support.properties:
        action.data = {"key": skill.key, "name": name}
    else:
        action.edit = await renaming(editor, skill, name)
    return action


async def resolve(editor: Editor, action: lsp.CodeAction) -> lsp.CodeAction:
    if action.data and (skill := editor.snapshot.by_key(action.data["key"])):
        action.edit = await renaming(editor, skill, action.data["name"])
    return action


def command_action(title: str, operation: Operation[Params, Any], params: Params) -> lsp.CodeAction:
    return lsp.CodeAction(
        title, "quickfix", command=lsp.Command(title, operation.name, arguments=[to_json(params)])
    )


def _quick_fixes(
    buffer: Buffer, finding: Finding, diagnostic: lsp.Diagnostic
) -> Iterator[lsp.CodeAction]:
    def action(fix: Fix) -> lsp.CodeAction:
        edits = [
            lsp.TextEdit(buffer.range(edit.span, finding.document), edit.text) for edit in fix.edits
        ]
        edit = lsp.WorkspaceEdit(changes={buffer.uri: edits})
        return lsp.CodeAction(fix.title, "quickfix", [diagnostic], fix.safe, edit=edit)

    fix = finding.fix
    if fix and fix.script:
        params = FixParams((buffer.uri,), only=to_uri(fix.script[0]))
        mending = command_action(fix.title, FIX, params)
        mending.diagnostics, mending.is_preferred = [diagnostic], True
        yield mending
    elif fix and fix.edits[0].span == (0, 1) and buffer.hidden(finding.document):
        # No edit reaches a mark that the editor keeps out of the text.
        title = f"{fix.title}, and apply the other safe fixes to the saved file"
        yield command_action(title, FIX, FixParams((buffer.uri,)))
    elif fix:
        yield action(fix)
    if finding.severity is not Severity.ERROR and finding.document.front.closing:
        yield action(ignore_fix(finding.document, finding.code))
