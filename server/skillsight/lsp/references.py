"""Finding every call of a skill, in open documents and in the Markdown on disk."""

import asyncio
import os
from collections.abc import Iterator

from lsprotocol import types as lsp

from skillsight.lsp.buffers import Buffer, to_range
from skillsight.lsp.editor import Editor
from skillsight.uris import to_uri
from skillsight.workspace.disk import read_guarded
from skillsight.workspace.markdown_files import markdown_files
from skillsight_model.editing.cursor import Mention, mention_at, references_to
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import SERVICE_FILE, Skill
from skillsight_model.text import BOM
from skillsight_model.workspace.snapshot import Snapshot


async def references(editor: Editor, params: lsp.ReferenceParams) -> list[lsp.Location]:
    if not (named := await skill_at(editor, params.text_document.uri, params.position)):
        return []
    snapshot, skill = editor.snapshot, named[0].skill
    buffers = [
        buffer
        for buffer in editor.buffers.values()
        if buffer.is_markdown or buffer.part not in ("", SERVICE_FILE)
    ]
    documents = await asyncio.to_thread(lambda: list(_documents_naming(snapshot, buffers, skill)))
    declared = [editor.declaration(skill)] if params.context.include_declaration else []
    return declared + [
        lsp.Location(uri, to_range(document, span, editor.encoding))
        for uri, document in documents
        for span in references_to(snapshot, skill, document)
    ]


async def skill_at(
    editor: Editor, uri: str, position: lsp.Position
) -> tuple[Mention, lsp.Range] | None:
    """The skill that is named at a position, and the range of its name."""
    view = await editor.view(uri)
    mention = view and mention_at(view.snapshot, view.document, view.skill, view.offset(position))
    return (mention, view.range(mention.span)) if view and mention else None


def _documents_naming(
    snapshot: Snapshot, buffers: list[Buffer], skill: Skill
) -> Iterator[tuple[str, Document]]:
    """Yield each file that may call the skill, by its URI, as the editor would show it."""
    yield from ((buffer.uri, buffer.document) for buffer in buffers)
    seen, words = {buffer.real for buffer in buffers}, (skill.name, skill.location.folder_name)
    for path in markdown_files(snapshot):
        if (real := os.path.realpath(path)) in seen:
            continue
        seen.add(real)
        known = snapshot.skills.get(real)
        saved = known.document if known else read_guarded(path, snapshot.layout.guarded)
        if isinstance(saved, Document) and any(word in saved.text for word in words):
            yield to_uri(path), Document(saved.text.removeprefix(BOM))
