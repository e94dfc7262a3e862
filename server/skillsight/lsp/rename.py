"""References and rename, which both search every file that may name a skill."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from lsprotocol import types as lsp

from skillsight.lsp.buffers import Buffer, to_range
from skillsight.lsp.editor import Editor
from skillsight.uris import to_uri
from skillsight.workspace.disk import leads_outside, link_folder, read_document, real_entry
from skillsight.workspace.markdown_files import markdown_files
from skillsight_model.editing.cursor import Mention, mention_at
from skillsight_model.editing.naming import renaming_edits, uses, why_not_named, why_not_renamed
from skillsight_model.faults.fields import as_yaml
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import SERVICE_FILE, Skill
from skillsight_model.text import BOM, Edit
from skillsight_model.wording import code
from skillsight_model.workspace.explain import paths_of
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.errors import ErrorCode, SkillsightError


class _Text(NamedTuple):
    """A file as the editor has it or would show it."""

    uri: str
    path: str
    real: str
    document: Document
    version: int | None


def _texts_naming(snapshot: Snapshot, buffers: list[Buffer], skill: Skill) -> Iterator[_Text]:
    words = (skill.name, skill.location.folder_name)
    seen = {each.real for each in buffers}
    for buffer in buffers:
        yield _Text(buffer.uri, buffer.path, buffer.real, buffer.document, buffer.version)
    modes = snapshot.layout.settings.modes.values()
    settings = (each.file for mode in modes for each in mode.overrides.values())
    for path in (*markdown_files(snapshot), *settings):
        real = os.path.realpath(path)
        if real in seen or leads_outside(path, real, snapshot.layout.projects):
            continue
        seen.add(real)
        found = snapshot.skills[real].document if real in snapshot.skills else read_document(real)
        if (
            isinstance(found, Document)
            and found.utf8
            and (real == skill.file.real or any(word in found.text for word in words))
        ):
            yield _Text(to_uri(path), path, real, Document(found.text.removeprefix(BOM)), None)


async def _search(editor: Editor, snapshot: Snapshot, skill: Skill) -> list[_Text]:
    buffers = [
        each
        for each in editor.buffers.values()
        if each.is_markdown or each.path.endswith(".toml") or each.part not in ("", SERVICE_FILE)
    ]
    return await asyncio.to_thread(lambda: list(_texts_naming(snapshot, buffers, skill)))


async def _mention(
    editor: Editor, uri: str, position: lsp.Position
) -> tuple[Mention, lsp.Range] | None:
    view = await editor.view(uri)
    found = view and mention_at(view.snapshot, view.document, view.skill, view.offset(position))
    return (found, view.range(found.span)) if view and found else None


async def references(editor: Editor, params: lsp.ReferenceParams) -> list[lsp.Location]:
    if not (found := await _mention(editor, params.text_document.uri, params.position)):
        return []
    snapshot, skill = editor.snapshot, found[0].skill
    declared = [editor.declaration(skill)] if params.context.include_declaration else []
    return declared + [
        lsp.Location(text.uri, to_range(text.document, span, editor.encoding))
        for text in await _search(editor, snapshot, skill)
        for span in uses(snapshot, skill, text.document)
    ]


async def prepare_rename(
    editor: Editor, params: lsp.PrepareRenameParams
) -> lsp.PrepareRenamePlaceholder | None:
    if not (found := await _mention(editor, params.text_document.uri, params.position)):
        return None
    mention, place = found
    _refuse_if(why_not_renamed(editor.snapshot, mention.skill), mention.skill, "Rename it by hand.")
    return lsp.PrepareRenamePlaceholder(place, mention.skill.name)


async def rename(editor: Editor, params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    found = await _mention(editor, params.text_document.uri, params.position)
    return (
        await renaming(editor, found[0].skill, params.new_name.strip().lstrip("/$"))
        if found
        else None
    )


async def renaming(
    editor: Editor, skill: Skill, name: str, follow: bool = True
) -> lsp.WorkspaceEdit:
    """The edits first and the folder last, so that each edit finds its file where it was.

    Without `follow`, references by name are left alone, and go to the next copy.
    """
    snapshot = editor.snapshot
    skill = snapshot.skills.get(skill.file.real, skill)  # Others know it by its saved name.
    folder = os.path.dirname(skill.path)
    moved = os.path.join(os.path.dirname(folder), name)
    _refuse_if(why_not_renamed(snapshot, skill), skill, "Rename it by hand.")
    _refuse_if(why_not_named(snapshot, name, skill), skill, "Choose another name.")
    if moved != folder and os.path.lexists(moved) and not os.path.samefile(moved, folder):
        _refuse_if(
            f"{code(snapshot.layout.show(moved), 200)} is already there.",
            skill,
            "Choose another name.",
        )
    if not editor.renames_files:
        _refuse_if("This editor cannot rename a folder.", skill, "Rename it by hand.")

    changes: list[lsp.TextDocumentEdit | lsp.RenameFile] = []
    # Outside the project, the name of a project's skill means another one, or none.
    local = snapshot.layout.in_project(skill.path)
    for text in await _search(editor, snapshot, skill):
        if local and text.path and not snapshot.layout.in_project(text.real):
            continue
        edits = list(renaming_edits(snapshot, skill, name, text.path, text.document, follow))
        if text.real == skill.file.real and "name" in text.document.front.fields:
            edits.append(Edit(text.document.front.fields["name"].span, as_yaml(name)))
        if edits:
            converted = [
                lsp.TextEdit(to_range(text.document, each.span, editor.encoding), each.text)
                for each in sorted(edits)
            ]
            changes.append(
                lsp.TextDocumentEdit(
                    lsp.OptionalVersionedTextDocumentIdentifier(text.uri, text.version), converted
                )
            )
    if moved != folder:
        changes.append(lsp.RenameFile(to_uri(folder), to_uri(moved)))
        if links := {
            real_entry(os.path.dirname(at.path)) for at in skill.locations if at.linked_folder
        }:
            editor.links_to_follow[moved] = links
    others = (
        each
        for each in snapshot.called(skill.name)
        if each.name == skill.name and each is not skill
    )
    if follow and (left := [each for each in others if snapshot.layout.in_project(each.path)]):
        editor.warn(
            f"{paths_of(snapshot.layout, left)} keeps the old name, which the references no "
            "longer use."
        )
    return lsp.WorkspaceEdit(document_changes=changes)


def follow_renames(editor: Editor) -> set[str]:
    """Once an editor has moved a folder as we proposed, put its links right, which no edit can.

    Returns the paths that this changed.
    """
    changed = set()
    for moved, links in list(editor.links_to_follow.items()):
        if os.path.isdir(moved):
            del editor.links_to_follow[moved]
            for link in (
                each for each in links if os.path.islink(each) and not os.path.exists(each)
            ):
                new = os.path.join(os.path.dirname(link), os.path.basename(moved))
                with suppress(OSError):  # It then shows as a dangling link.
                    link_folder(new, moved)
                    os.unlink(link)
                    changed |= {link, new}
    return changed


def _refuse_if(reason: str | None, skill: Skill, hint: str) -> None:
    if reason:
        raise SkillsightError(
            ErrorCode.CONFLICT, f"{code(skill.name)} cannot be renamed. {reason}", hint
        )
