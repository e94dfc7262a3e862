"""Rename, as an edit that the editor applies, and what the server does once it has.

The operations are imported where they are used, which keeps them off the server's start.
"""

import asyncio
import os

from lsprotocol import types as lsp

from skillsight.lsp.buffers import Buffer
from skillsight.lsp.editor import Editor
from skillsight.lsp.references import skill_at
from skillsight.lsp.rename_edits import (
    Folder,
    buffers_by_real_path,
    folder_of,
    to_text_edits,
    workspace_edit,
)
from skillsight_model import limits
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code
from skillsight_protocol.errors import ErrorCode, SkillsightError

_EVERYTHING = lsp.Range(lsp.Position(0, 0), lsp.Position(limits.FILE_BYTES, 0))


async def prepare_rename(
    editor: Editor, params: lsp.PrepareRenameParams
) -> lsp.PrepareRenamePlaceholder | None:
    if not (named := await skill_at(editor, params.text_document.uri, params.position)):
        return None
    mention, place = named
    _require_renamable(editor, mention.skill, "NEW")
    return lsp.PrepareRenamePlaceholder(place, mention.skill.name)


def _require_renamable(editor: Editor, skill: Skill, new_name: str) -> None:
    """Refuse what no new name would help, so that the user need not type one first."""
    from skillsight.operations.editor_renames import require_renamable

    folder, buffers = folder_of(editor, skill), editor.buffers.values()
    stranded = {buffer.path: buffer.document for buffer in buffers if folder.strands(buffer)}
    require_renamable(editor.session, skill, stranded)
    if not editor.can.renames_files:
        # A plain client shows no hint, so the way out is part of the message.
        way_out = f"Run {code(f'skillsight rename {skill.name} {new_name}', 200)}."
        message = f"This editor cannot rename a folder. {way_out}"
        raise SkillsightError(ErrorCode.CONFLICT, message, way_out)


async def rename(editor: Editor, params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    if not (named := await skill_at(editor, params.text_document.uri, params.position)):
        return None
    return await renaming(editor, named[0].skill, params.new_name.strip().lstrip("/$"))


async def renaming(editor: Editor, skill: Skill, new_name: str) -> lsp.WorkspaceEdit:
    """Work out the edit, and watch for the editor to apply it. Until then, nothing is written."""
    from skillsight.operations.editor_renames import plan_for_editor

    _require_renamable(editor, skill, new_name)
    folder = folder_of(editor, skill)
    buffers = buffers_by_real_path(editor, folder)
    planned = await asyncio.to_thread(plan_for_editor, editor.session, skill, new_name, buffers)
    if planned.renaming.moves:
        editor.renames[planned.renaming.new_folder] = planned
    edits = {path: to_text_edits(editor, *rewrite) for path, rewrite in planned.edits.items()}
    return workspace_edit(editor, edits, buffers, folder, new_name)


def follow_renames(editor: Editor) -> None:
    """Make the disk whole wherever the editor has moved a folder as proposed, or moved it back."""
    for new_folder, planned in list(editor.renames.items()):
        if not planned.is_due:
            continue
        from skillsight.operations.editor_renames import follow_editor, page_to_judge

        try:
            if not follow_editor(editor.session, planned):
                del editor.renames[new_folder]
            elif planned.change_number and (page := page_to_judge(planned.renaming)):
                editor.show_page(page)
        except SkillsightError as error:
            del editor.renames[new_folder]
            editor.warn(f"The rename is not whole on disk. Save all files. {error.with_hint}")


def follow_undo(editor: Editor, saved: Buffer) -> None:
    """Take back the rest of a rename once its SKILL.md is saved as it was before.

    In Neovim and Helix, Undo reaches only the current document, and moves no folder.
    """
    for planned in editor.renames.values():
        if not planned.undoes_it(saved.real, saved.document):
            continue
        folder = Folder(os.path.dirname(saved.real), os.path.dirname(saved.path))
        buffers = buffers_by_real_path(editor, folder)
        try:
            old_texts = planned.old_texts(buffers)
        except SkillsightError as error:
            editor.warn(error.with_hint)
            return
        # Whole texts, since the user may have undone the edits in a document that we do not see.
        edits = {path: [lsp.TextEdit(_EVERYTHING, old.text)] for path, old in old_texts.items()}
        edit = workspace_edit(editor, edits, buffers, folder, planned.renaming.target.folder_name)
        planned.asked_to_undo = True
        editor.transport.workspace_apply_edit(lsp.ApplyWorkspaceEditParams(edit, "Undo the rename"))
