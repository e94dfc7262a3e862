"""A rename that an editor carries out, and what the disk still lacks once it has.

An editor moves the folder at once, but makes the edits in buffers that it may never save, and it
cannot change a link. The move is the last thing that it does, so the folder's place tells which
name is meant. The rest of the disk is brought in line with that, also if the folder moves back.
"""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from attrs import evolve

from skillsight.changes.history import Recording
from skillsight.changes.plans import plan_change
from skillsight.changes.steps import Move, Step, Write
from skillsight.renaming.links import Relink
from skillsight.renaming.planning import Renaming, Rewrite, relinking
from skillsight.workspace.disk import read_document
from skillsight.workspace.links import is_link, link_text
from skillsight_model.machine import is_within
from skillsight_model.skills.document import Document
from skillsight_model.text import BOM, Edit, Span
from skillsight_model.wording import code
from skillsight_protocol.errors import ErrorCode, SkillsightError


class OpenDocument(Protocol):
    @property
    def document(self) -> Document: ...

    @property
    def is_markdown(self) -> bool: ...


class EditorsRename:
    def __init__(self, renaming: Renaming, documents: Mapping[str, OpenDocument]) -> None:
        """`documents` are by real path, or by URI if they were never saved."""
        self.renaming = renaming
        self.edits = {
            path: Rewrite(
                Document(rewrite.before.text.removeprefix(BOM)), _edits_without_bom(rewrite)
            )
            for path, rewrite in renaming.rewrites.items()
            if path not in documents
        }
        """What the editor is to change, in each text as the editor has it or would show it."""
        for path, opened in documents.items():
            file = path if os.path.isabs(path) else ""
            if rewrite := renaming.rewrite_of(file, opened.document, opened.is_markdown):
                self.edits[path] = rewrite
        self.change_number: int | None = None
        """Its place in the history, for as long as the disk has the new name."""
        self.asked_to_undo = False
        """Whether the editor was sent the edits that take it back."""

    @property
    def is_due(self) -> bool:
        """Whether the folder has moved since the disk was last brought in line."""
        here, there = self.renaming.folder, self.renaming.new_folder
        if self.change_number is not None:
            here, there = there, here
        return os.path.isdir(there) and not os.path.lexists(here)

    def finish(self, change: Recording) -> None:
        """Record what the editor has done, and do what it has not."""
        renaming, unsaved = self.renaming, []
        saved: list[tuple[Write, bytes]] = []
        for path in self._files():
            file, on_disk = _File.at(renaming.path_afterwards(path)), renaming.rewrites.get(path)
            if on_disk and file.text == on_disk.before.text.removeprefix(BOM):
                unsaved.append(file.write(on_disk.after))
            elif written := self._version_in(file, path):
                saved.append((file.write(file.text), file.write(written.before.text).data))
            elif on_disk:  # It was edited further, so `undo` will have to refuse.
                saved.append((file.write(on_disk.after), on_disk.before.text.encode()))
        change.adopt(Move(Path(renaming.new_folder), source=Path(renaming.folder)), saved)
        self.change_number = change.number
        links = (
            link._replace(path=renaming.path_afterwards(link.path)) for link in renaming.relinks
        )
        self._apply(change, [*unsaved, *_relink_steps(links)])

    def take_back(self, change: Recording) -> None:
        """Do for the editor's Undo what it has left undone."""
        renaming, steps = self.renaming, list[Step]()
        self.change_number = None
        for path in self._files():
            file = _File.at(path)
            if written := self._version_in(file, path):
                # VS Code undoes no edit in a file that has moved, so it has to see that one change.
                is_reverted = self.asked_to_undo or not is_within(path, renaming.folder)
                steps.append(evolve(file.write(written.before.text), keeps_time=is_reverted))
        links = (
            Relink(renaming.path_before(link.new_path), link.new_text, link.path, link.text)
            for link in renaming.relinks
        )
        self.asked_to_undo = False
        change.record_empty_part()
        self._apply(change, [*steps, *_relink_steps(links)])

    def undoes_it(self, path: str, document: Document) -> bool:
        """Whether saving this text gives the renamed skill's own file its old text back."""
        own = self.renaming.target.skill.file.real
        is_own = self.change_number is not None and path == self.renaming.path_afterwards(own)
        return is_own and own in self.edits and self.edits[own].before.same_text(document)

    def old_texts(self, documents: Mapping[str, OpenDocument]) -> dict[str, Document]:
        """What each file has to hold again, by its present path. It refuses to lose an edit."""
        texts = {}
        for path in filter(self.edits.__contains__, self._files()):
            now, rewrite = self.renaming.path_afterwards(path), self.edits[path]
            present = documents[now].document if now in documents else Document(_File.at(now).text)
            if present.same_text(Document(rewrite.after)):
                texts[now] = rewrite.before
            elif not present.same_text(rewrite.before):
                shown = code(self.renaming.target.layout.show(now), 200)
                message = (
                    f"The rest of the rename is not undone, because {shown} has changed since."
                )
                raise SkillsightError(ErrorCode.CONFLICT, message, "Redo, and rename it back.")
        return texts

    def _files(self) -> list[str]:
        return sorted(filter(os.path.isabs, {*self.renaming.rewrites, *self.edits}))

    def _version_in(self, file: "_File", path: str) -> Rewrite | None:
        """The rewrite whose result a file holds: that of its saved text, or of its typed one."""
        versions = filter(None, (self.renaming.rewrites.get(path), self.edits.get(path)))
        return next((version for version in versions if file.holds(version.after)), None)

    def _apply(self, change: Recording, steps: list[Step]) -> None:
        change.apply(plan_change(self.renaming.target.layout, change.title, steps))


class _File(NamedTuple):
    path: Path
    mark: str
    text: str
    """Without its byte order mark, which an editor keeps to itself."""

    @classmethod
    def at(cls, path: str) -> "_File":
        document = read_document(path)
        text = document.text if isinstance(document, Document) else ""
        return cls(Path(path), BOM * text.startswith(BOM), text.removeprefix(BOM))

    def holds(self, text: str) -> bool:
        """On saving, an editor may trim lines or add a last line break."""
        return Document(self.text).same_text(Document(text))

    def write(self, text: str) -> Write:
        """With a later time, the editor would refuse to save its buffer with the same edits."""
        return Write(self.path, (self.mark + text.removeprefix(BOM)).encode(), keeps_time=True)


def _relink_steps(links: Iterator[Relink]) -> Iterator[Step]:
    """Only for links that are as they were planned for, and whose new place is free."""
    for link in links:
        is_free = link.new_path == link.path or not os.path.lexists(link.new_path)
        if is_free and is_link(link.path) and link_text(link.path) == link.text:
            yield from relinking(link)


def _edits_without_bom(rewrite: Rewrite) -> list[Edit]:
    """The edits, for a text without the byte order mark that an editor keeps to itself."""
    mark = int(rewrite.before.text.startswith(BOM))
    return [Edit(Span(start - mark, end - mark), text) for (start, end), text in rewrite.edits]
