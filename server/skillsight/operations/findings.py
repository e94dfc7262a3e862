"""The one way to a file's findings, for `check`, a change's preview and the editor alike."""

import os
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import PurePath
from typing import TYPE_CHECKING

from skillsight.workspace.disk import read_guarded
from skillsight.workspace.paths import add_lineages
from skillsight.workspace.spelling import exists_as_spelled
from skillsight_model.checks import check
from skillsight_model.findings import Finding
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import Skill
from skillsight_model.workflows.discovery import candidates, may_be_workflow
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.errors import SkillsightError

# Few workspaces have service skills or workflows. `check` imports their code only where one does.
if TYPE_CHECKING:
    from skillsight.workflows.checking import Survey
    from skillsight_model.checks.calls.subagents import Subagent
    from skillsight_model.services.registry import Services
    from skillsight_model.skills.scripts import Script


class Checker:
    """Checks files against one snapshot. `host` narrows a skill's findings to one agent."""

    def __init__(
        self, snapshot: Snapshot, host: str | None = None, with_listings: bool = True
    ) -> None:
        self.snapshot, self._host, self._with_listings = snapshot, host, with_listings

    def workspace(self) -> list[Finding]:
        return check.check_workspace(self.snapshot)

    def manifests(self) -> list[Finding]:
        return check.check_manifests(self.snapshot, self._host)

    def skill(
        self,
        skill: Skill,
        exists: Callable[[str], bool] | None = None,
        is_shown: Callable[[Skill], bool] | None = None,
    ) -> list[Finding]:
        """The findings in a SKILL.md and in the files beside it that say more about the skill."""
        exists = exists or self.exists
        findings = check.check_skill(
            self.snapshot,
            skill,
            exists,
            self._host,
            self._with_listings,
            is_shown,
            partial(self.read_script, exists=exists),
        )
        if skill.file.service:
            findings += check.check_service(self.snapshot, self._services(), skill)
        return findings

    def exists(self, path: str) -> bool:
        """A skill that names a file in the wrong case works here, and fails for a teammate."""
        return exists_as_spelled(path, self._given_folders)

    @cached_property
    def _given_folders(self) -> set[str]:
        layout = self.snapshot.layout
        return add_lineages(set(), (*layout.projects, *(root.path for root in layout.roots)))

    def read_script(
        self, path: str, exists: Callable[[str], bool] = os.path.exists
    ) -> "Script | None":
        from skillsight.workspace.scripts import read_script

        return read_script(path, self.snapshot.layout.guarded, exists)

    @cached_property
    def subagents(self) -> "dict[str, Subagent]":
        """By real path. Only a project with their folder or that publishes can have any."""
        snapshot = self.snapshot
        has_folder = any(view.setup.subagent_folders for view in snapshot.all_views())
        if not (has_folder or snapshot.published):
            return {}
        from skillsight.workspace.subagents import find_subagents

        found = find_subagents(snapshot).items()
        return {real: each for real, each in found if self._host in (None, each.view.host.id)}

    def subagent(self, subagent: "Subagent", opened: Document | None = None) -> list[Finding]:
        document = opened or read_guarded(subagent.path, self.snapshot.layout.guarded)
        if not isinstance(document, Document) or document.garbled:
            return []
        return check.check_subagent(self.snapshot, subagent, document)

    def shipped_workflows(self, skill: Skill) -> list[Finding]:
        if not candidates(skill.file.bundled):
            return []
        return self._fenced(skill.path, lambda: self.survey.saved_findings(skill))

    def workflow(self, path: str, opened: Document | None = None) -> list[Finding]:
        """The findings in one file, if it is a workflow. An open one is told what it lacks too."""
        if not may_be_workflow(path):
            return []
        return self._fenced(path, lambda: self._workflow(path, opened))

    def _workflow(self, path: str, opened: Document | None) -> list[Finding]:
        if not (placed := self.survey.assess_file(path, opened)):
            return []
        if opened is None:
            return self.survey.findings(placed.candidate)
        from skillsight.running.readiness import means_of

        return self.survey.findings(placed.candidate, means_of(self.snapshot, placed.callable_ids))

    def open_markdown(self, path: str, document: Document, is_skill: bool) -> list[Finding]:
        """What an editor adds for open Markdown: its calls and, outside a skill, its references."""
        from skillsight.services.published import SlotFiles

        snapshot, file_problem = self.snapshot, SlotFiles(self.snapshot).problem
        findings = [] if is_skill else check.check_markdown(snapshot, path, document)
        return findings + check.check_calls(
            snapshot, self._services(), path, document, file_problem
        )

    def open_yaml(self, path: str, document: Document) -> list[Finding]:
        return check.check_yaml(self.snapshot, path, document)

    def open_cases(self, path: str, document: Document) -> list[Finding]:
        """The findings in an open JSON file, if it is placed as one of trigger tests."""
        from skillsight_model.triggers.case_paths import is_case_file, own_case_files
        from skillsight_model.triggers.cases import read_cases

        file, skills = PurePath(os.path.realpath(path)), self.snapshot.skills
        folders = (above for above in file.parents[:2] if str(above / SKILL_FILE) in skills)
        beside = (own_case_files(folder, (), (), lambda _: file.parts[-2:]) for folder in folders)
        if not (is_case_file(file) or any(file in files for files in beside)):
            return []
        return check.in_file(self.snapshot, path, document, read_cases(file, document).findings)

    @cached_property
    def survey(self) -> "Survey":
        from skillsight.workflows.checking import Survey

        return Survey(self.snapshot)

    def _fenced(self, path: str, find: Callable[[], list[Finding]]) -> list[Finding]:
        """A workflow is read and validated in one pass, so a bug there costs all its findings."""
        try:
            return find()
        except SkillsightError:
            raise
        except Exception as error:
            return check.in_file(
                self.snapshot, path, EMPTY, [check.failure("the check of workflows", error)]
            )

    def _services(self) -> "Services":
        from skillsight.services.published import all_services

        return all_services(self.snapshot)
