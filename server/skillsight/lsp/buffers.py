"""The documents that are open in the editor. They affect diagnostics and editing, nothing else."""

import os
from functools import cached_property

from lsprotocol import types as lsp

from skillsight.uris import is_file, to_path
from skillsight.workspace.markdown_files import SUFFIXES
from skillsight_model.hosts import COMPANION_NAMES
from skillsight_model.hosts.table import folder_of_manifest
from skillsight_model.machine import is_within
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.roots import SKILL_FILE, Location, RootKind
from skillsight_model.skills.skill import Companion, Skill, SkillFile, assemble
from skillsight_model.text import BOM, Encoding, Span
from skillsight_model.workspace.layout import loose_root
from skillsight_model.workspace.snapshot import Snapshot

_MARKDOWN = frozenset({"markdown", "skill", "prompt", "instructions", "chatagent"})


class Buffer:
    """One version of an open document."""

    def __init__(
        self,
        uri: str,
        language: str,
        text: str,
        version: int,
        encoding: Encoding,
        previous: "Buffer | None" = None,
    ) -> None:
        self.language = language
        self.uri, self.text, self.version, self.encoding = uri, text, version, encoding
        self.path = to_path(uri) if is_file(uri) else ""
        self.real: str = previous.real if previous else self.path and os.path.realpath(self.path)
        # Most editors keep a file's byte order mark to themselves, and write it back on saving.
        self.shows_mark: bool = text.startswith(BOM) or bool(previous and previous.shows_mark)
        self._skill: tuple[Skill | None, Skill] | None = None

    @cached_property
    def document(self) -> Document:
        return Document(self.text)

    @property
    def is_markdown(self) -> bool:
        """A buffer that was never saved has no name to tell by, and counts too."""
        if not self.path:
            return not self.is_yaml
        return self.path.lower().endswith(SUFFIXES) or self.language in _MARKDOWN

    @property
    def is_yaml(self) -> bool:
        return self.language == "yaml" or self.uri.lower().endswith((".yaml", ".yml"))

    @cached_property
    def is_manifest(self) -> bool:
        """Whether it has the name of a plugin's manifest or a marketplace."""
        return folder_of_manifest(self.real) is not None

    @property
    def part(self) -> str:
        """Which of the files beside a SKILL.md it is, if any."""
        return part_of(self.path)

    @property
    def skill_real(self) -> str:
        """The real path of the skill that it is a part of, if it is."""
        return (
            os.path.realpath(self.path[: -len(self.part)] + SKILL_FILE) if self.part else self.real
        )

    def skill(self, snapshot: Snapshot) -> Skill | None:
        """That skill, with this text in place of the saved one."""
        saved = snapshot.skills.get(self.skill_real)
        if self._skill is None or self._skill[0] is not saved or saved is None:
            base = saved or _unsaved_skill(snapshot, self.path)
            if base is None:
                return None
            self._skill = saved, self.applied_to(base)
        return self._skill[1]

    def applied_to(self, skill: Skill) -> Skill:
        if self.part:
            saved = skill.file.companion(self.part) or Companion(self.part, self.path, EMPTY)
            document = Document(self._text_as_saved(saved.document))
            return skill.with_companion(Companion(saved.name, saved.path, document))
        if skill.file.fault or skill.document.garbled:
            return skill  # The editor's text says nothing of what is wrong with the file.
        return skill.with_text(skill.path, self._text_as_saved(skill.document))

    def _text_as_saved(self, saved: Document) -> str:
        return BOM + self.text if saved.text.startswith(BOM) and not self.shows_mark else self.text

    def offset(self, position: lsp.Position, within: Document) -> int:
        """A position as an offset in this text, or in a skill's version of it."""
        plain = self.document.lines.offset(position.line, position.character, self.encoding)
        return plain + self.hidden(within)

    def range(self, span: Span, within: Document) -> lsp.Range:
        hidden, length = self.hidden(within), len(self.text)
        start, end = (min(max(0, edge - hidden), length) for edge in span)
        return to_range(self.document, Span(start, end), self.encoding)

    def hidden(self, within: Document) -> int:
        return int(within.text.startswith(BOM) and not self.text.startswith(BOM))


def part_of(path: str) -> str:
    """Which of the files beside a SKILL.md a path is, if any."""
    names = (name for name in COMPANION_NAMES if path.endswith(os.sep + os.path.normpath(name)))
    return next(names, "")


def to_range(document: Document, span: Span, encoding: Encoding) -> lsp.Range:
    start, end = (lsp.Position(*document.lines.position(edge, encoding)) for edge in span)
    return lsp.Range(start, end)


def _unsaved_skill(snapshot: Snapshot, path: str) -> Skill | None:
    """A SKILL.md that is not on disk yet."""
    folder, name = os.path.split(path)
    if name != SKILL_FILE:
        return None
    layout = snapshot.layout
    around = (
        root for root in layout.roots if root.kind is RootKind.SKILLS and is_within(path, root.path)
    )
    root = next(around, None) or loose_root(layout.machine.path(folder).parent, layout.folders[0])
    below = os.path.relpath(folder, root.path).replace(os.sep, "/")
    location = Location(root, path, path, below, os.path.basename(folder))
    return assemble(SkillFile(os.path.realpath(path), location.folder_name, EMPTY), [location])
