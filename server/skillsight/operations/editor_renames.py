"""A rename that an editor carries out: planning it, and making the disk whole afterwards."""

from collections.abc import Mapping
from pathlib import Path

from skillsight.changes.data_paths import data_path
from skillsight.changes.history import Change, standing_changes
from skillsight.changes.previews import describe_steps
from skillsight.operations.changing import changing
from skillsight.operations.renaming import all_warnings
from skillsight.operations.session import Session
from skillsight.renaming import planning
from skillsight.renaming.editor_rename import EditorsRename, OpenDocument
from skillsight.renaming.planning import Renaming
from skillsight.renaming.report import notes_of
from skillsight.workspace.disk import read_document
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code


def require_renamable(session: Session, skill: Skill, stranded: Mapping[str, Document]) -> None:
    """Refuse a skill that cannot be given any other name, before the user types one.

    `stranded` are the skill's open documents that the editor will leave at their old paths.
    """
    snapshot = session.workspace.snapshot
    planning.require_renamable(snapshot, skill)
    for path, document in stranded.items():
        if not (isinstance(saved := read_document(path), Document) and saved.same_text(document)):
            reason = f"{code(snapshot.layout.show(path), 200)} is open through a link, and unsaved."
            raise planning.refusal(skill, reason, "Save it first.")


def plan_for_editor(
    session: Session, skill: Skill, new_name: str, documents: Mapping[str, OpenDocument]
) -> EditorsRename:
    return EditorsRename(Renaming(session.workspace.survey(), skill, new_name), documents)


def follow_editor(session: Session, rename: EditorsRename) -> bool:
    """Bring the disk in line with where an editor has moved the folder.

    Returns False if Skillsight itself has moved it, which leaves nothing to follow.
    """
    renaming, undoes = rename.renaming, rename.change_number
    title = f"Undo: {renaming.title}" if undoes else renaming.title
    with changing(session, title, undoes) as change:
        standing = list(standing_changes(renaming.target.layout))
        if undoes and undoes not in (earlier.number for earlier in standing):
            return False
        if standing and standing[0].number != undoes and _moves_folder(standing[0], rename):
            return False
        change.paths += map(Path, (renaming.folder, renaming.new_folder))
        (rename.take_back if undoes else rename.finish)(change)
    return True


def _moves_folder(change: Change, rename: EditorsRename) -> bool:
    move = Path(rename.renaming.folder), Path(rename.renaming.new_folder)
    swaps = (swap for part in change.parts for swap in part.swaps)
    wanted = move[::-1] if rename.change_number else move
    return any((swap.moved_from, swap.path) == wanted for swap in swaps)


def page_to_judge(renaming: Renaming) -> Path | None:
    """Write down what a rename has left to the user. None if nothing calls for a look."""
    warnings = all_warnings(renaming)
    if not (warnings or any(left.mention.judgement.certainty for left in renaming.left)):
        return None
    steps = describe_steps(renaming.target.layout, renaming.plan, done=True)
    page = data_path("changes", "last-rename.txt")
    page.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    text = f"Done: {renaming.title}\n{notes_of(renaming, warnings, whole=True)}\n{steps}"
    page.write_text(text, encoding="utf-8", errors="replace")
    return page
