"""Would the upload take these skills, and these zips?"""

import os
from collections.abc import Iterator

from skillsight.uploads.contents import Contents, personal_ignore_rules
from skillsight.uploads.zips import read_zip
from skillsight.workspace.disk import require_trusted_way
from skillsight.workspace.paths import lineage
from skillsight_model.checks.check import in_file
from skillsight_model.checks.upload import folder_findings, zip_findings
from skillsight_model.findings import Finding
from skillsight_model.hosts import claude_ai
from skillsight_model.skills.document import EMPTY
from skillsight_model.skills.skill import Skill
from skillsight_model.workspace.snapshot import Snapshot

EVIDENCE = claude_ai.EVIDENCE
_ARCHIVES = (*claude_ai.ENDINGS, ".tar.gz", ".tgz")


def is_archive(path: str) -> bool:
    return path.lower().endswith(_ARCHIVES) and os.path.isfile(path)


def upload_findings(snapshot: Snapshot, skills: list[Skill], zips: list[str]) -> Iterator[Finding]:
    personal_rules = personal_ignore_rules(snapshot.layout) if skills else ""
    for skill in _outermost(skills):
        contents = Contents(snapshot.layout, skill, personal_rules)
        found = folder_findings(skill, contents.sizes, contents.faults)
        yield from in_file(snapshot, skill.path, skill.document, found)
    for path in zips:
        require_trusted_way(path, snapshot.layout.guarded)
        yield from in_file(snapshot, path, EMPTY, zip_findings(*read_zip(path)))


def _outermost(skills: list[Skill]) -> list[Skill]:
    """A skill inside another one is a finding on that one."""
    folders = {os.path.dirname(skill.path) for skill in skills}
    return [
        skill
        for skill in skills
        if not skill.location.nested
        or len(folders.intersection(lineage(os.path.dirname(skill.path)))) == 1
    ]
