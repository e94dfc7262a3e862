"""Which skills have to be checked again after a change."""

from collections.abc import Iterable

from skillsight_model.checks.listing import with_listing_findings
from skillsight_model.checks.references import referring
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import first_skill_left_out, last_folder_visited
from skillsight_model.workspace.view import contenders


def affected(old: Snapshot, new: Snapshot, changed: Iterable[str]) -> set[str]:
    """The real paths of the skills whose findings may differ after those in `changed` did."""
    if not old.skills or old.layout is not new.layout or _cutoffs(old) != _cutoffs(new):
        return {*old.skills, *new.skills}
    reals = set(changed)
    versions = [
        skill for real in reals for snapshot in (old, new) if (skill := snapshot.skills.get(real))
    ]
    reals |= new.namesakes(versions)
    if any(skill.file.service for skill in versions):
        # Any other service skill may have had its id, or have it now.
        reals.update(real for real, skill in new.skills.items() if skill.file.service)
    came_or_went = [
        name
        for name in {name for skill in versions for name in skill.stems()}
        if bool(contenders(old, name)) != bool(contenders(new, name))
        or (name in old.stems) != (name in new.stems)
    ]
    reals |= referring(new, came_or_went)
    if old.published or new.published:
        from skillsight_model.checks.published import affected_by_publishing

        reals |= affected_by_publishing(old, new)
    reals |= with_listing_findings(old)
    old.release()  # Its listings would else be held beside the new ones.
    return reals | with_listing_findings(new)


def _cutoffs(snapshot: Snapshot) -> list[object]:
    """For each scan that takes only so many folders or skills, where it stops."""
    return [
        last_folder_visited(snapshot, scan.root, scan.max_folders)
        if scan.max_folders and len(snapshot.skills) >= scan.max_folders
        else first_skill_left_out(snapshot, view, scan)
        for views in snapshot.layout.views.values()
        for view in views
        for scan in view.setup.scans
    ]
