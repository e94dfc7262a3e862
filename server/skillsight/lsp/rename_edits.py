"""Writing a rename as a workspace edit that VS Code, Neovim and Helix each apply whole."""

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from lsprotocol import types as lsp

from skillsight.lsp.buffers import Buffer, to_range
from skillsight.lsp.editor import Editor
from skillsight.uris import to_uri
from skillsight_model.machine import is_within
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Edit


class Folder(NamedTuple):
    real: str
    opened: str
    """The path by which the editor knows it, which may lead through a linked root."""

    def as_opened(self, real: str) -> str:
        return self.opened + real[len(self.real) :] if is_within(real, self.real) else real

    def below(self, paths: Iterable[str]) -> list[str]:
        """For each real path in the folder, what follows the folder's own path."""
        return [path[len(self.real) :] for path in paths if is_within(path, self.real)]

    def strands(self, buffer: Buffer) -> bool:
        """Whether a move leaves a document behind, since it was opened by some other path."""
        return is_within(buffer.real, self.real) and not is_within(buffer.path, self.opened)

    def renamed(self, name: str) -> "Folder":
        return Folder(*(os.path.join(os.path.dirname(path), name) for path in self))


def folder_of(editor: Editor, skill: Skill) -> Folder:
    real, paths = (
        os.path.dirname(skill.file.real),
        [buffer.path for buffer in editor.buffers.values()],
    )
    folders = (os.path.dirname(place.path) for place in skill.locations if not place.linked_folder)
    opened = (folder for folder in folders if any(is_within(path, folder) for path in paths))
    return Folder(real, next(opened, real))


def buffers_by_real_path(editor: Editor, folder: Folder) -> dict[str, Buffer]:
    """One that was never saved goes by its URI."""
    buffers = (buffer for buffer in editor.buffers.values() if not folder.strands(buffer))
    return {buffer.real or buffer.uri: buffer for buffer in buffers}


def to_text_edits(editor: Editor, document: Document, edits: list[Edit]) -> list[lsp.TextEdit]:
    return [lsp.TextEdit(to_range(document, span, editor.encoding), text) for span, text in edits]


def workspace_edit(
    editor: Editor,
    edits: Mapping[str, list[lsp.TextEdit]],
    buffers: Mapping[str, Buffer],
    folder: Folder,
    new_name: str,
) -> lsp.WorkspaceEdit:
    """The folder moves last, so that each edit finds its file, and the move shows them all made."""
    changes: list[lsp.TextDocumentEdit | lsp.RenameFile] = []
    for path, text_edits in edits.items():
        buffer = buffers.get(path)
        uri = buffer.uri if buffer else to_uri(folder.as_opened(path))
        document = lsp.OptionalVersionedTextDocumentIdentifier(
            uri, buffer.version if buffer else None
        )
        changes.append(lsp.TextDocumentEdit(document, text_edits))
    if (moved := folder.renamed(new_name)) != folder:
        changes.append(lsp.RenameFile(to_uri(folder.opened), to_uri(moved.opened)))
        if editor.client_name == "helix":
            changes += _document_moves(sorted({*edits, *buffers}), folder, moved)
        elif editor.is_vscode:
            changes += _empty_edits(edits, folder, moved)
    return lsp.WorkspaceEdit(document_changes=changes)


def _empty_edits(paths: Iterable[str], folder: Folder, moved: Folder) -> list[lsp.TextDocumentEdit]:
    """VS Code saves the files that a rename edits, but misses those that have moved since.

    An edit of nothing at the new path has it save them too.
    """
    nothing = [lsp.TextEdit(lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0)), "")]
    uris = (to_uri(moved.opened + rest) for rest in folder.below(paths))
    documents = (lsp.OptionalVersionedTextDocumentIdentifier(uri, None) for uri in uris)
    return [lsp.TextDocumentEdit(document, nothing) for document in documents]


def _document_moves(paths: Iterable[str], folder: Folder, moved: Folder) -> list[lsp.RenameFile]:
    """Helix leaves the documents of a moved folder at their old paths, where it cannot save them.

    Told to rename a file that has moved already, it changes just the document's path.
    """
    return [
        lsp.RenameFile(to_uri(folder.opened + rest), to_uri(moved.opened + rest))
        for rest in folder.below(paths)
    ]
