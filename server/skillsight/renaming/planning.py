"""Working out a rename from what is on the disk now. Nothing here writes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from skillsight.changes.plans import Plan, plan_change, require_writable
from skillsight.changes.steps import Link, Move, Remove, Step, Write
from skillsight.renaming.ignored import changes_in_ignoring
from skillsight.renaming.links import Relink, relinks
from skillsight.renaming.search import search
from skillsight.workspace.disk import DiskFiles
from skillsight.workspace.installed import LOCK_NAMES, Locks
from skillsight.workspace.markdown_files import SUFFIXES
from skillsight_model.editing.naming import why_not_named
from skillsight_model.hosts.owning_plugin import plugin_name
from skillsight_model.machine import is_within
from skillsight_model.renaming.calls import spells_route
from skillsight_model.renaming.mentions import Mention, rewriting
from skillsight_model.renaming.refusals import restriction_that_would_lapse, why_not_movable
from skillsight_model.renaming.target import Certainty, Judgement, Target
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Edit, apply_edits
from skillsight_model.wording import code, first_few
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.errors import ErrorCode, SkillsightError

_SECRETS_FILE = re.compile(r"\.env(?:rc|\..+)?|.+\.env")


class Rewrite(NamedTuple):
    before: Document
    edits: list[Edit]

    @property
    def after(self) -> str:
        return apply_edits(self.before.text, self.edits)


class UnchangedMention(NamedTuple):
    """A mention that the rename does not change."""

    path: str
    document: Document
    mention: Mention


class Renaming:
    """All that one rename would do. Making it raises if the skill cannot have that name."""

    def __init__(self, snapshot: Snapshot, skill: Skill, new_name: str) -> None:
        self.target, self.new_name = _target_of(snapshot, skill), new_name
        self.folder = self.target.folder
        self.new_folder = os.path.join(os.path.dirname(self.folder), new_name)
        self.title = f"Rename {code(skill.name)} to {code(new_name)}"
        self.rewrites: dict[str, Rewrite] = {}
        """By the real path that each file has before the folder moves."""
        self.left: list[UnchangedMention] = []
        self._locks = Locks(snapshot.layout)
        self._require_allowed()

        texts, links, self.unread = search(self.target)
        sources = (text for path, text in texts.items() if not _is_markdown(path))
        self.target.has_route = any(spells_route(self.target, source.text) for source in sources)
        for path, document in sorted(texts.items()):
            self._take_in(path, document)
        self.left.sort(key=lambda left: -left.mention.judgement.certainty)
        self.relinks = list(relinks(links, self.folder, new_name)) if self.moves else []
        self._require_room()
        self.newly_ignored = self._compare_ignoring()
        self.plan: Plan = plan_change(snapshot.layout, self.title, self._steps())

    @property
    def moves(self) -> bool:
        """False if the folder has the new name already, and only `name` differs."""
        return self.new_folder != self.folder

    def path_afterwards(self, path: str) -> str:
        return self.new_folder + path[len(self.folder) :] if is_within(path, self.folder) else path

    def path_before(self, path: str) -> str:
        return (
            self.folder + path[len(self.new_folder) :] if is_within(path, self.new_folder) else path
        )

    def rewrite_of(self, path: str, document: Document, is_markdown: bool) -> Rewrite | None:
        """What the rename does to some text in place of a file's, such as an editor's."""
        if path and self._why_kept(path, document):
            return None
        edits = rewriting(self.target, self.new_name, path, document, is_markdown).edits
        return Rewrite(document, edits) if edits else None

    def _take_in(self, path: str, document: Document) -> None:
        edits, left = rewriting(self.target, self.new_name, path, document, _is_markdown(path))
        if reason := self._why_kept(path, document) if edits else None:
            left += (Mention(edit.span, Judgement(Certainty.CERTAIN, reason)) for edit in edits)
        elif edits:
            self.rewrites[path] = Rewrite(document, edits)
        quotable = (
            Document(re.sub(r"[^\r\n]", " ", document.text)) if _holds_secrets(path) else None
        )
        self.left += (
            UnchangedMention(path, quotable or document, mention) for mention in sorted(left)
        )

    def _why_kept(self, path: str, document: Document) -> str | None:
        """Why a file is not edited, even where it certainly means the skill."""
        if self.target.is_project_skill and not self.target.in_project(path):
            return "not changed, since the file is outside the project"
        if _holds_secrets(path):
            return "not changed, since the file may hold secrets"
        if os.path.basename(path) in LOCK_NAMES:
            return "not changed, since the file is a lock"
        if not document.utf8:
            return "not changed, since the file is not UTF-8"
        skills = self.target.snapshot.skills
        holders = (skills.get(str(folder / SKILL_FILE)) for folder in Path(path).parents)
        if any(holder and self._locks.owner(holder) for holder in holders):
            return "not changed, since the file belongs to an installed skill"
        return None

    def _require_allowed(self) -> None:
        snapshot, skill = self.target.snapshot, self.target.skill
        require_renamable(snapshot, skill)
        if reason := why_not_named(snapshot, self.new_name, skill):
            raise refusal(skill, reason, "Choose another name.")
        if reason := restriction_that_would_lapse(snapshot, skill, self.new_name):
            raise refusal(skill, reason, "Lift that first, and set it again for the new name.")

    def _require_room(self) -> None:
        taken = [self.new_folder] * self.moves
        taken += (link.new_path for link in self.relinks if link.new_path != link.path)
        for path in filter(os.path.lexists, taken):
            reason = f"{code(self.target.layout.show(path), 200)} is already there."
            raise refusal(self.target.skill, reason, "Choose another name.")

    def _compare_ignoring(self) -> list[str]:
        """Refuse if git would stop ignoring a file. Return those that it would begin to ignore."""
        rewritten = {path: rewrite.after for path, rewrite in self.rewrites.items()}
        changes = dict(changes_in_ignoring(self.target, self.new_folder, rewritten))
        if exposed := [path for path, was_ignored in changes.items() if was_ignored]:
            names = [code(self.target.layout.show(path), 200) for path in sorted(exposed)]
            reason = f"Git would no longer ignore {first_few(names, 3)}."
            hint = f"First add a pattern to `.gitignore` that covers {code(self.new_name)}."
            raise refusal(self.target.skill, reason, hint)
        return list(changes)

    def _steps(self) -> Iterator[Step]:
        for path, rewrite in self.rewrites.items():
            yield Write(Path(path), rewrite.after.encode(), based_on=rewrite.before.text.encode())
        if self.moves:
            yield Move(Path(self.new_folder), source=Path(self.folder))
        for link in self.relinks:
            yield from relinking(link._replace(path=self.path_afterwards(link.path)))


def relinking(link: Relink) -> Iterator[Step]:
    if link.new_path != link.path:
        yield Remove(Path(link.path))
    yield Link(Path(link.new_path), link.new_text)


def _target_of(snapshot: Snapshot, skill: Skill) -> Target:
    """Other files know a skill by its saved name, whatever is being typed in its own."""
    saved = snapshot.skills.get(skill.file.real, skill)
    files = DiskFiles(snapshot.layout.guarded)
    plugins = (plugin_name(files, folder) for folder in Path(saved.file.real).parents)
    return Target(snapshot, saved, _real_path, next(filter(None, plugins), None))


def _real_path(path: str) -> str | None:
    return os.path.realpath(path) if os.path.exists(path) else None


def require_renamable(snapshot: Snapshot, skill: Skill) -> None:
    """Refuse a skill that cannot be given any other name."""
    if reason := why_not_movable(snapshot, skill):
        raise refusal(skill, reason, "Rename it by hand.")
    require_writable(snapshot.layout, skill.path, skill.file.real)
    if lock := Locks(snapshot.layout).owner(skill):
        shown = code(snapshot.layout.show(str(lock)), 200)
        reason = f"It was installed, and an update would bring it back under the name in {shown}."
        raise refusal(skill, reason, "To make it your own, first remove its entry from that file.")


def refusal(skill: Skill, reason: str, hint: str) -> SkillsightError:
    message = f"{code(skill.name)} cannot be renamed. {reason}"
    return SkillsightError(ErrorCode.CONFLICT, message, hint)


def _is_markdown(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


def _holds_secrets(path: str) -> bool:
    return bool(_SECRETS_FILE.fullmatch(os.path.basename(path)))
