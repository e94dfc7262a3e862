"""Reading the workflow files that skills ship. Nothing here runs them."""

import os
from collections.abc import Mapping

from skillsight.store import workflows as store
from skillsight.workspace.disk import leads_outside
from skillsight.workspace.paths import lineage
from skillsight_model import limits
from skillsight_model.machine import is_within
from skillsight_model.services.routing import is_projects
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import Skill
from skillsight_model.workflows.discovery import candidates, is_workflow, shippers
from skillsight_model.workflows.mounting import Candidate, Shipped, assess
from skillsight_model.workflows.reading import TOO_LARGE, Reading, read_workflow, unread
from skillsight_model.workflows.revisions import Catalog, Revision, Source
from skillsight_model.workspace.snapshot import Snapshot


def home_of(snapshot: Snapshot) -> str:
    """Return the project whose catalog a workspace uses. A repository's folders share one."""
    return snapshot.layout.projects[0]


def catalog_of(snapshot: Snapshot) -> Catalog:
    return store.catalog(home_of(snapshot))


def source_of(snapshot: Snapshot, skill: Skill, name: str) -> Source:
    layout = snapshot.layout
    holders = (top for top in layout.projects if is_within(skill.path, top))
    project = (
        next(holders, home_of(snapshot)) if skill.loose or is_projects(snapshot, skill) else ""
    )
    return Source(skill.name, skill.key, os.path.join(skill.file.folder, *name.split("/")), project)


def locate(snapshot: Snapshot, path: str) -> tuple[Skill, str] | None:
    """Return the skill whose folder is or holds a path, and the path's name in it."""
    for folder in lineage(path):
        if skill := snapshot.skills.get(os.path.realpath(os.path.join(folder, SKILL_FILE))):
            return skill, os.path.relpath(path, folder).replace(os.sep, "/")
    return None


def shipped(
    snapshot: Snapshot, skill: Skill, typed: Mapping[str, Document] | None = None
) -> list[Shipped]:
    """Return a skill's workflows. `typed` has unsaved texts, by their names in the skill."""
    return [file for file in with_foreign(snapshot, skill, typed) if not file.is_foreign]


def with_foreign(
    snapshot: Snapshot, skill: Skill, typed: Mapping[str, Document] | None = None
) -> list[Shipped]:
    files, typed = [], typed or {}
    for name in candidates({*skill.file.bundled, *typed}):
        source = source_of(snapshot, skill, name)
        document, refusal = (typed[name], None) if name in typed else _read(snapshot, source.path)
        if is_workflow(name, document.text):
            files.append(Shipped(name, source, document, refusal or read_workflow(document.text)))
    return files


def all_shipped(snapshot: Snapshot) -> list[Shipped]:
    return [file for skill in shippers(snapshot) for file in shipped(snapshot, skill)]


def file_of(snapshot: Snapshot, mounted: Revision, known: list[Shipped]) -> Shipped | None:
    """Return the file that has a mounted workflow's id now, if its skill still ships one."""
    document, refusal = _read(snapshot, mounted.source.path)
    last = Shipped("", mounted.source, document, refusal or read_workflow(document.text))
    own = (file for file in (last, *known) if file.source.skill == mounted.source.skill)
    return next((file for file in own if file.workflow.id == mounted.id), None)


def assessed(
    snapshot: Snapshot, catalog: Catalog, files: list[Shipped], known: list[Shipped]
) -> list[Candidate]:
    """Judge whether one skill's `files` can be mounted, among the workspace's `known` ones."""
    # A skill that has mounted an id may lie where this workspace does not look.
    newest = filter(None, (catalog.newest(file.workflow.id) for file in files))
    holders = filter(None, (file_of(snapshot, revision, known) for revision in newest))
    return assess(catalog, files, [*known, *holders])


def _read(snapshot: Snapshot, path: str) -> tuple[Document, Reading | None]:
    real = os.path.realpath(path)
    if leads_outside(path, real, snapshot.layout.guarded):
        return EMPTY, unread("The file is a link out of this project, which is not trusted.")
    try:
        status = os.stat(real)
        if not os.path.isfile(real):
            return EMPTY, unread("It is not a regular file.")
        with open(real, "rb") as file:  # The start of a larger file tells whether it is a workflow.
            document = Document.decode(file.read(limits.DEFINITION_BYTES))
    except OSError as error:
        return EMPTY, unread(f"The file cannot be read ({error.strerror}).")
    if status.st_size > limits.DEFINITION_BYTES:
        return document, unread(TOO_LARGE)
    return document, None if document.utf8 else unread("The file is not UTF-8. Save it as that.")
