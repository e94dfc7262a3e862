"""What mounting a skill's workflows would change, and what is refused."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from skillsight_model.findings import Finding
from skillsight_model.skills.document import Document
from skillsight_model.wording import code
from skillsight_model.workflows import rules
from skillsight_model.workflows.definition import Workflow
from skillsight_model.workflows.discovery import has_our_steps
from skillsight_model.workflows.reading import Reading
from skillsight_model.workflows.revisions import (
    Catalog,
    Revision,
    Source,
    canonical,
    command,
    revision_of,
)


class Shipped(NamedTuple):
    """A workflow file in a skill."""

    name: str
    """Its path from the skill's folder."""
    source: Source
    document: Document
    reading: Reading

    @property
    def workflow(self) -> Workflow:
        return self.reading.workflow

    @property
    def revision(self) -> str:
        return revision_of(self.document.text)

    @property
    def is_foreign(self) -> bool:
        """Whether it was written for some other tool. Only an explicit mount then speaks of it."""
        return self.reading.has_strange_keys and not has_our_steps(self.document.text)

    def as_revision(self, moment: datetime) -> Revision:
        workflow, text = self.workflow, canonical(self.document.text)
        return Revision(workflow.id, self.revision, text, workflow.callees, self.source, moment)

    def line_of(self, finding: Finding) -> int:
        return self.document.lines.position(finding.span.start)[0] + 1


class Candidate(NamedTuple):
    file: Shipped
    findings: tuple[Finding, ...]
    newest: Revision | None
    """What runs under its id until now."""

    @property
    def refusals(self) -> list[Finding]:
        return list(filter(rules.refuses_mount, self.findings))

    @property
    def is_mounted(self) -> bool:
        """Whether some revision of it is mounted, from this skill or a copy of it."""
        return self.newest is not None and self.newest.source.skill == self.file.source.skill

    @property
    def changes(self) -> bool:
        is_replay = self.newest and self.is_mounted and self.newest.revision == self.file.revision
        return not (self.refusals or is_replay)


def assess(
    catalog: Catalog, files: Sequence[Shipped], others: Iterable[Shipped]
) -> list[Candidate]:
    """`files` are all of one skill, and `others` those of every skill that may claim their ids."""
    counts = Counter(shipped.workflow.id for shipped in files)
    claims: dict[str, list[Source]] = {}
    for other in others:
        claims.setdefault(other.workflow.id, []).append(other.source)
    candidates = []
    for file in files:
        name = file.workflow.name
        newest, findings = catalog.newest(name.text), list(file.reading.findings)
        if name and counts[name.text] > 1:
            message = f"Another file of this skill has the name {code(name.text)}. Rename one."
            findings.append(rules.workflow_id_taken(name.span, message))
        elif name:
            findings += _clashes(file, newest, claims.get(name.text, []))
        candidates.append(Candidate(file, tuple(findings), newest))
    return candidates


def _clashes(file: Shipped, newest: Revision | None, claims: list[Source]) -> Iterator[Finding]:
    """The skill that mounted an id keeps it for as long as it ships it."""
    name, holder = file.workflow.name, newest.source.skill if newest else None
    rivals = [claim for claim in claims if claim.skill != file.source.skill]
    if any(rival.skill == holder for rival in rivals):
        message = (
            f"The skill {code(str(holder))} has mounted {code(name.text)}, and two skills cannot "
            f"share an id. Change `name`, or free it: {command('unmount', name.text)}."
        )
        yield rules.workflow_id_taken(name.span, message)
    elif rivals and holder != file.source.skill:
        message = (
            f"The skill {code(rivals[0].skill)} also ships {code(name.text)}, and only the first "
            "to be mounted gets the id. Change one `name`."
        )
        yield rules.workflow_id_claimed(name.span, message)
