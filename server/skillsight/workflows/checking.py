"""The findings in workflow files."""

from functools import partial
from typing import NamedTuple

from skillsight.workflows.files import all_shipped, assessed, catalog_of, locate, shipped
from skillsight_model.checks.check import fenced, in_file
from skillsight_model.findings import Finding
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.workflows import rules
from skillsight_model.workflows.mounting import Candidate
from skillsight_model.workflows.needs import Means, unmet_findings
from skillsight_model.workspace.snapshot import Snapshot


class AssessedFile(NamedTuple):
    candidate: Candidate
    callable_ids: set[str]
    """The workflows that it can call: those that are mounted, and those of its own skill."""


class Survey:
    """The catalog and all saved workflows, read once for any number of files."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.catalog, self.known = catalog_of(snapshot), all_shipped(snapshot)

    def assess_file(self, path: str, opened: Document | None = None) -> AssessedFile | None:
        """None if no skill ships a workflow at that path. `opened` stands for the saved text."""
        if not (place := locate(self.snapshot, path)):
            return None
        skill, name = place
        files = shipped(self.snapshot, skill, {name: opened} if opened else None)
        ids = {*self.catalog.history, *(file.workflow.id for file in files)}
        candidates = assessed(self.snapshot, self.catalog, files, self.known)
        return next((AssessedFile(own, ids) for own in candidates if own.file.name == name), None)

    def saved_findings(self, skill: Skill) -> list[Finding]:
        files = shipped(self.snapshot, skill)
        candidates = assessed(self.snapshot, self.catalog, files, self.known)
        return [finding for candidate in candidates for finding in self.findings(candidate)]

    def findings(self, candidate: Candidate, means: Means | None = None) -> list[Finding]:
        """With `means`, they include what the machine lacks for a run."""
        file = candidate.file
        findings = [*candidate.findings]
        findings += fenced(rules.workflow_drift.code, partial(self._drift, candidate))
        if means:
            unmet = partial(unmet_findings, file.workflow, means)
            findings += fenced(rules.workflow_not_ready.code, unmet)
        return in_file(self.snapshot, file.source.path, file.document, findings)

    def _drift(self, candidate: Candidate) -> list[Finding]:
        name, span = candidate.file.workflow.name
        drifts = self.catalog.drift(name, candidate.file.revision) if candidate.is_mounted else ()
        return [rules.workflow_drift(span, drift.message) for drift in drifts]
