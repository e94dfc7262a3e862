"""Finding and reading the case files of skills."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path, PurePath

from skillsight.workspace.disk import read_guarded
from skillsight_model.machine import is_within
from skillsight_model.rules import Fault
from skillsight_model.skills.roots import RootKind
from skillsight_model.skills.skill import Skill
from skillsight_model.triggers.case_paths import own_case_files, shared_case_files
from skillsight_model.triggers.cases import CaseFile, read_cases, unread
from skillsight_model.triggers.expectations import Expectation, expectations, names_no_skill
from skillsight_model.workspace.snapshot import Snapshot


class CaseFiles:
    """For one answer. Each folder is listed, and each file read, once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._listed, self._read = cache(_names_in), cache(self._read_file)
        self._has_one_skill = cache(self._holds_one_skill)

    def of(self, skill: Skill) -> tuple[list[CaseFile], list[Expectation]]:
        """Its files, even those from which no case could be read, and its cases."""
        if skill.location.root.kind is RootKind.COMMANDS or skill.file.fault:
            return [], []
        folder = Path(skill.file.real).parent
        above = [
            parent for parent in folder.parents if self._snapshot.layout.in_project(str(parent))
        ]
        paths = own_case_files(folder, (skill.name, folder.name), above, self._listed)
        own, shared = list(map(self._read, paths)), list[CaseFile]()
        for path in shared_case_files(above, self._listed):
            file = self._read(path)
            is_own = names_no_skill(file) and self._has_one_skill(str(path.parents[1]))
            (own if is_own else shared).append(file)
        expected = expectations(skill, own, shared)
        used = {case.file.path for case in expected if case.file}
        return [*own, *(file for file in shared if file.path in used)], expected

    def _read_file(self, path: PurePath) -> CaseFile:
        document = read_guarded(str(path), self._snapshot.layout.guarded)
        return unread(path, document) if isinstance(document, Fault) else read_cases(path, document)

    def _holds_one_skill(self, folder: str) -> bool:
        return sum(is_within(real, folder) for real in self._snapshot.skills) == 1


def _names_in(folder: PurePath) -> Sequence[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return ()
