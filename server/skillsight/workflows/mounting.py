"""Taking a skill's workflows into the catalog."""

from typing import NamedTuple

from skillsight.store import workflows as store
from skillsight.store.records import now
from skillsight.workflows.files import (
    all_shipped,
    assessed,
    catalog_of,
    home_of,
    shipped,
    with_foreign,
)
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code
from skillsight_model.workflows.model_summary import Handed, handed, handover_text
from skillsight_model.workflows.mounting import Candidate
from skillsight_model.workflows.revisions import difference
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.errors import ErrorCode, SkillsightError


class Offer(NamedTuple):
    """A skill's saved workflows, as they were read once. Only this text can be mounted."""

    snapshot: Snapshot
    skill: Skill
    candidates: list[Candidate]

    @property
    def changes(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.changes]

    def handed(self, approved: bool = False) -> list[Handed]:
        return [handed(candidate, approved) for candidate in self.candidates]

    def handover(self, approved: bool = False) -> str:
        return handover_text(self.skill.key, self.handed(approved))

    def diff(self, candidate: Candidate) -> str:
        file = candidate.file
        path = self.snapshot.layout.show(file.source.path)
        return difference(candidate.newest, file.document.text, path) if candidate.changes else ""

    @property
    def question(self) -> str:
        """What the user is asked to approve. It is empty if nothing would change."""
        return "\n".join(
            f"{self.news(candidate)}\n\n{self.diff(candidate)}" for candidate in self.changes
        )

    def news(self, candidate: Candidate) -> str:
        file, old = candidate.file, candidate.newest
        news = f"{code(self.skill.key, 200)} mounts {code(file.workflow.id)} as {file.revision}"
        if old is None:
            return f"{news}, for the first time."
        holder = "" if candidate.is_mounted else f" of the skill {code(old.source.skill)}"
        return f"{news}, in place of {old.revision}{holder}."


def offer_of(snapshot: Snapshot, skill: Skill, is_explicit: bool = False) -> Offer:
    files = with_foreign(snapshot, skill) if is_explicit else shipped(snapshot, skill)
    candidates = (
        assessed(snapshot, catalog_of(snapshot), files, all_shipped(snapshot)) if files else []
    )
    return Offer(snapshot, skill, candidates)


def accept(offer: Offer) -> None:
    """Mount every workflow that the offer changes, or else none of them."""
    if not offer.changes:
        return
    with store.editing(home_of(offer.snapshot)) as editing:
        for candidate in offer.changes:
            file = candidate.file
            newest = editing.catalog.newest(file.workflow.id)
            if newest and (newest.revision, newest.source) == (file.revision, file.source):
                continue  # Another process was quicker.
            if newest != candidate.newest:
                message = f"{code(file.workflow.id)} was mounted by someone else meanwhile."
                raise SkillsightError(ErrorCode.CONFLICT, message, "Mount it again.")
            editing.add(file.as_revision(now()))
