"""Lines that call a service skill: their hover, their lens, and the commands that run them."""

from contextlib import suppress

from attrs import evolve
from lsprotocol import types as lsp

from skillsight.lsp.editor import Editor, View
from skillsight.lsp.markdown import markdown
from skillsight.lsp.workflow_files import workflow_view
from skillsight.operations.service_calls import call_at, calls_in
from skillsight_model.editing.services import argument_at, slot_of
from skillsight_model.forms import Slot
from skillsight_model.services.invocation import Invocation
from skillsight_model.services.service import Origin, Service
from skillsight_model.wording import as_plain_text, code, escaped
from skillsight_protocol.errors import SkillsightError
from skillsight_protocol.runs import RUN, TRUST, DryRun, RunParams, Target, TrustParams
from skillsight_protocol.services import READ_CALL, ReadCallParams
from skillsight_protocol.wire import to_json

_ORIGINS = {Origin.CATALOG: "from the catalog", Origin.BUILTIN: "built in", Origin.LOCAL: "local"}


def service_card(service: Service) -> str:
    runs = "runs in the cloud" if service.in_cloud else service.runner
    parts = [
        f"**{escaped(service.title)}** · {runs} · {_ORIGINS[service.origin]} · version "
        f"{escaped(service.version)}",
        escaped(service.summary),
    ]
    parts += [f"Delivers: {escaped(service.output_hint)}"] if service.output_hint else []
    return "\n\n".join([*parts, "\n".join(f"- {slot_line(slot)}" for slot in service.slots)])


def slot_line(slot: Slot) -> str:
    need = (
        f"by default {code(slot.default)}"
        if slot.default
        else "required"
        if slot.required
        else "optional"
    )
    takes = ", ".join(code(option.value) for option in slot.options[:20]) or slot.type.replace(
        "_", " "
    )
    return (
        f"{code(slot.key)}: {escaped(slot.label)} ({takes}; {need}). {escaped(slot.help)}".strip()
    )


def hover_on_call(view: View, offset: int) -> lsp.Hover | None:
    if not (call := call_at(view.snapshot, view.document, offset)):
        return None
    if offset <= call.name_span.end:
        return lsp.Hover(markdown(service_card(call.service)), view.range(call.name_span))
    argument = argument_at(call, offset)
    slot = slot_of(call, argument)
    return (
        lsp.Hover(markdown(slot_line(slot)), view.range(argument.key_span))
        if argument and slot
        else None
    )


def run_commands(editor: Editor, view: View, call: Invocation) -> list[lsp.Command]:
    """Our plug-in gets one command, and puts any question to the user itself.

    For any other client, a command's title has the question, and choosing the command agrees.
    """
    service = call.service
    if call.mistakes:  # The command gives the whole reason, and runs nothing.
        words = view.document.text[call.name_span.end : call.end]
        title = f"Cannot run: {as_plain_text(call.mistakes[0].message)}"
        arguments = [to_json(ReadCallParams(service.id, words))]
        return [lsp.Command(title, READ_CALL.name, arguments=arguments)]
    params = RunParams(Target("service", service.id), call.given, call.notes)
    title = f"{'Schedule' if service.makes_job else 'Run'} {service.title}"
    commands = []
    if not editor.has_plugin and (preview := _dry_run(editor, params)):
        if preview.confirm:
            title = f"{title}: {as_plain_text(preview.confirm)}"
            params = evolve(params, confirmed=True, mount=False)  # The title shows no diff.
        if any(lack.need == "trust" for lack in preview.missing):
            arguments = [to_json(TrustParams())]
            commands.append(lsp.Command("Trust this project", TRUST.name, arguments=arguments))
    return [lsp.Command(title, RUN.name, arguments=[to_json(params)]), *commands]


def _dry_run(editor: Editor, params: RunParams) -> DryRun | None:
    """Return None for a call that would be refused. Running it says what is wrong."""
    from skillsight.operations.running import run  # The server starts without the planner.

    with suppress(SkillsightError):
        preview = run(editor.session, evolve(params, dry_run=True, mount=False))
        return preview if isinstance(preview, DryRun) else None
    return None


async def code_lenses(editor: Editor, params: lsp.CodeLensParams) -> list[lsp.CodeLens]:
    if workflow := await workflow_view(editor, params.text_document.uri):
        return workflow.lenses(editor.has_plugin)
    if not (view := await editor.view(params.text_document.uri)):
        return []
    lenses = [
        lsp.CodeLens(view.range(call.name_span), run_commands(editor, view, call)[0])
        for call in calls_in(view.snapshot, view.document)
    ]
    if described := view.described:
        from skillsight.lsp.trigger_tests import command_to_run  # The server starts without it.

        skill, place = described
        if command := await command_to_run(editor, skill):
            editor.shows_scores = True
            lenses.insert(0, lsp.CodeLens(place, command))
    return lenses
