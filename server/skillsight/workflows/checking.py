"""The findings in workflow files."""

from collections.abc import Iterable

from skillsight.workflows.files import all_shipped, assessed, catalog_of, shipped
from skillsight_model.checks.check import in_file
from skillsight_model.findings import Finding
from skillsight_model.skills.skill import Skill
from skillsight_model.workflows import rules
from skillsight_model.workflows.mounting import Candidate, Shipped
from skillsight_model.workspace.snapshot import Snapshot


class Survey:
    """The catalog and all saved workflows, read once for any number of files."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.catalog, self.known = (
            snapshot,
            catalog_of(snapshot),
            all_shipped(snapshot),
        )

    def assess(self, files: list[Shipped]) -> list[Candidate]:
        """`files` are those of one skill."""
        return assessed(self.snapshot, self.catalog, files, self.known)

    def saved_findings(self, skill: Skill) -> list[Finding]:
        candidates = self.assess(shipped(self.snapshot, skill))
        return [found for each in candidates for found in self.findings(each)]

    def findings(self, candidate: Candidate, more: Iterable[Finding] = ()) -> list[Finding]:
        file, (name, span) = candidate.file, candidate.file.workflow.name
        drift = self.catalog.drift(name, file.revision) if candidate.is_mounted else ()
        drifted = (rules.workflow_drift(span, each.message) for each in drift)
        findings = (*candidate.findings, *drifted, *more)
        return in_file(self.snapshot, file.source.path, file.document, findings)
