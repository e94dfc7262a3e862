"""What an editor can ask about a workflow file that it has open."""

from typing import NamedTuple

from skillsight.adapters.known import all_adapters
from skillsight.store.trust import is_trusted
from skillsight.workflows.checking import Survey
from skillsight_model.editing.completion import Choices
from skillsight_model.skills.document import Document
from skillsight_model.workflows.editing import callee_at, complete_workflow
from skillsight_model.workflows.mounting import Candidate, Shipped
from skillsight_model.workflows.revisions import Revision
from skillsight_model.workflows.vocabulary import PROXY_TOOL
from skillsight_model.workspace.snapshot import Snapshot


class OpenWorkflow(NamedTuple):
    candidate: Candidate
    callable_ids: set[str]
    saved_files: list[Shipped]
    """All the workspace's workflows."""

    @property
    def file(self) -> Shipped:
        return self.candidate.file

    @property
    def mounted(self) -> Revision | None:
        """The newest revision, if that was mounted from this skill."""
        return self.candidate.newest if self.candidate.is_mounted else None

    @property
    def lacks_trust(self) -> bool:
        project = self.mounted.source.project if self.mounted else ""
        return bool(project) and not is_trusted(project)

    def choices(self, offset: int) -> Choices | None:
        callees = sorted(self.callable_ids - {self.file.workflow.id, ""})
        tools = [PROXY_TOOL, *all_adapters()]
        return complete_workflow(self.file.document.text, offset, tools, callees)

    def callee_file(self, offset: int) -> Shipped | None:
        """Return the file of the workflow that is called there. The skill's own comes first."""
        callee, own_key = callee_at(self.file.workflow, offset), self.file.source.skill_key
        files = (file for file in self.saved_files if file.workflow.id == callee)
        return min(files, key=lambda file: file.source.skill_key != own_key, default=None)


def open_workflow(snapshot: Snapshot, path: str, document: Document) -> OpenWorkflow | None:
    survey = Survey(snapshot)
    assessed = survey.assess_file(path, document)
    return OpenWorkflow(*assessed, survey.known) if assessed else None
