"""The documentation of one completion item, which the editor asks for when it shows it."""

from lsprotocol import types as lsp

from skillsight.lsp.editor import Editor
from skillsight.lsp.markdown import markdown, skill_card
from skillsight.lsp.service_calls import service_card
from skillsight.operations.service_calls import service_with_id
from skillsight_model.editing.cursor import describe_key
from skillsight_model.editing.services import SERVICE_TOPIC
from skillsight_model.workspace.snapshot import Snapshot


async def resolve(editor: Editor, item: lsp.CompletionItem) -> lsp.CompletionItem:
    await editor.scanned.wait()
    if isinstance(item.data, str):
        text = _documentation(editor.snapshot, item.data)
        item.documentation = markdown(text) if text else None
    return item


def _documentation(snapshot: Snapshot, topic: str) -> str | None:
    if topic.startswith(SERVICE_TOPIC):
        service = service_with_id(snapshot, topic.removeprefix(SERVICE_TOPIC))
        return service_card(service) if service else None
    skill = snapshot.by_key(topic) if ":" in topic else None
    return skill_card(snapshot, skill) if skill else describe_key(snapshot, topic)
