"""Which files of a skill's folder go into its zip."""

import os
from contextlib import suppress
from pathlib import Path

from skillsight.git import Git, GitError
from skillsight.workspace.disk import escapes, list_folder
from skillsight.workspace.ignore import Ignores, rules_in
from skillsight.workspace.links import is_folder_entry, is_link_entry
from skillsight.workspace.repository import repository_top
from skillsight_model import limits
from skillsight_model.faults.files import upload_refused
from skillsight_model.machine import is_within
from skillsight_model.market.files import CACHES
from skillsight_model.rules import Fault
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import Skill
from skillsight_model.text import START
from skillsight_model.wording import code
from skillsight_model.workspace.layout import Layout
from skillsight_protocol.errors import SkillsightError

_NEVER_PACKED = CACHES | {".git", "Thumbs.db"}


class Contents:
    """A link stands for what it leads to, since a zip's links would lead nowhere once uploaded."""

    def __init__(self, layout: Layout, skill: Skill, personal_rules: str, output: str = "") -> None:
        """`output` is the real path of the zip, which must not go into itself."""
        self.files: dict[str, str] = {}
        """The real path of each, by its path in the folder."""
        self.left_out: list[str] = []
        """A folder has a slash at its end."""
        self.faults: list[Fault] = []
        self._layout, self._personal_rules, self._entries = layout, personal_rules, 0
        self._folder = os.path.realpath(os.path.dirname(skill.path))
        self._zips = {output, os.path.join(self._folder, f"{skill.name}.zip")}
        name = os.path.basename(skill.path)
        if name.lower() != SKILL_FILE.lower():
            self._refuse(name, "has no folder of its own", "make it the `SKILL.md` of one")
        elif not skill.file.fault:
            # Whoever packs a skill that git ignores wants it, though still not its `.env`.
            own, ignores = os.path.join(self._folder, name), rules_in(self._folder, personal_rules)
            ignores = ignores.sparing(own) if ignores.skips_file(own) else ignores
            self._add_folder("", self._folder, ignores, (self._folder,), name)
            self.files[SKILL_FILE] = skill.file.real

    @property
    def sizes(self) -> dict[str, int]:
        return {name: os.path.getsize(real) for name, real in self.files.items()}

    def _add_folder(
        self, prefix: str, folder: str, ignores: Ignores, way: tuple[str, ...], without: str = ""
    ) -> None:
        """`way` holds the real folders that it was reached through, itself included."""
        if self._entries > limits.ROOT_ENTRIES or len(way) > limits.NESTING_LEVELS:
            self.faults[:] = [upload_refused(START, "the folder is far too large", "thin it out")]
            return
        entries = list_folder(folder)
        entries.pop(without, None)
        self._entries += len(entries)
        for own_name, entry in sorted(entries.items()):
            name, is_folder = prefix + own_name, is_folder_entry(entry)
            inherited = ignores.below(entry.path) if is_folder else None
            is_ignored = inherited is None if is_folder else ignores.skips_file(entry.path)
            if is_ignored or own_name in _NEVER_PACKED or entry.path in self._zips:
                self.left_out.append(name + "/" * is_folder)
            elif inherited:
                rules = inherited.with_file_in(entry.path)
                self._add_folder(f"{name}/", entry.path, rules, (*way, entry.path))
            elif is_link_entry(entry):
                self._add_link(name, entry.path, way)
            else:
                self._add_file(name, entry.path)

    def _add_file(self, name: str, real: str) -> None:
        if os.path.isfile(real):
            self.files[name] = real
        else:  # Opening a pipe would wait for a writer.
            self._refuse(name, "is not a regular file", "remove it")

    def _add_link(self, name: str, path: str, way: tuple[str, ...]) -> None:
        real = os.path.realpath(path)
        is_folder = os.path.isdir(real)
        if not os.path.exists(real) or any(is_within(folder, real) for folder in way):
            self._refuse(name, "links to nothing, or in a circle", "mend or remove the link")
        elif not self._may_follow(path, real):
            cure = "copy in what it leads to, or run `skillsight trust` in its project"
            self._refuse(name, "links to something outside its project", cure)
        elif not _NEVER_PACKED.isdisjoint(real.split(os.sep)) or self._is_ignored(real, is_folder):
            self.left_out.append(name)
        elif is_folder:
            rules = rules_in(real, self._personal_rules)
            self._add_folder(f"{name}/", real, rules, (*way, real))
        else:
            self._add_file(name, real)

    def _may_follow(self, path: str, real: str) -> bool:
        """An installed skill at home is a stranger's too, so its own folder is its project."""
        projects = (*self._layout.guarded, repository_top(self._folder) or self._folder)
        return not escapes(path, real, projects)

    def _is_ignored(self, real: str, is_folder: bool) -> bool:
        ignores = rules_in(os.path.dirname(real), self._personal_rules)
        return ignores.below(real) is None if is_folder else ignores.skips_file(real)

    def _refuse(self, name: str, what: str, cure: str) -> None:
        self.faults.append(upload_refused(START, f"{code(name, 200)} {what}", cure))


def personal_ignore_rules(layout: Layout) -> str:
    """The patterns that the user has git ignore in every repository."""
    home, file = Path(layout.machine.home), Path(layout.machine.xdg_config(), "git/ignore")
    with suppress(GitError, SkillsightError):  # The setting is absent, or git is.
        git = Git.offline(Path(os.devnull), home)
        file = home / git.run("config", "--includes", "--path", "core.excludesFile")
    return file.read_text("utf-8", "replace") if file.is_file() else ""
