"""Previewing, mounting and taking back what a skill offers, whichever request came upon it."""

from collections.abc import Hashable, Iterator
from functools import partial

from attrs import evolve

from skillsight.changes.history import Change, StoreEdit, StoreUndo, recording
from skillsight.changes.plans import token_of
from skillsight.changes.previews import labelled
from skillsight.changes.undoing import changed_since
from skillsight.operations.consent import preview_of
from skillsight.operations.session import Session
from skillsight.operations.workflows import require_no_job, require_no_service
from skillsight.store import workflows as store
from skillsight.workflows.files import catalog_of, home_of
from skillsight.workflows.mounting import Offer, accept
from skillsight_model.wording import code, listed
from skillsight_model.workflows.revisions import Catalog
from skillsight_protocol.changes import Preview

STORE_EDIT = "mounts"

_Lineages = dict[str, list[str]]
"""By a workflow's id, its revisions in the order of mounting, as a mount left them."""


def request_of(offer: Offer) -> Hashable:
    """What a load, a run and a mount show of one skill are all answers to the same question."""
    return STORE_EDIT, offer.skill.key


def preview_of_offer(offer: Offer, notes: str = "") -> Preview | None:
    """None if mounting would change nothing."""
    if not offer.changes:
        return None
    text = "".join(f"{offer.news(candidate)}\n" for candidate in offer.changes) + notes
    diff = "".join(map(offer.diff, offer.changes))
    token = token_of(*(offer.news(candidate) for candidate in offer.changes), diff)
    return evolve(preview_of("Mount Workflows", text, diff, token, "Mount"), question="Mount it?")


def mount_offer(offer: Offer) -> None:
    """Mount what the user has approved, and note it for undo."""
    if not offer.changes:
        return
    ids = [candidate.file.workflow.id for candidate in offer.changes]
    with recording(offer.snapshot.layout, f"Mount {listed(map(code, ids))}") as change:
        before = catalog_of(offer.snapshot)
        accept(offer)
        after = catalog_of(offer.snapshot)
        lineages = {name: _lineage(after, name) for name in ids}
        if added := {name: now for name, now in lineages.items() if now != _lineage(before, name)}:
            change.note(StoreEdit(STORE_EDIT, added))


def plan_store_undo(session: Session, change: Change, lineages: _Lineages) -> StoreUndo:
    home = home_of(snapshot := session.workspace.snapshot)
    mounted = _still_mounted(catalog_of(snapshot), change, lineages)
    for name, lost_revision in _losses(mounted):
        require_no_job(home, name, lost_revision)
    text = "".join(labelled("unmounts", f"{name} at {mounted[name][-1]}") for name in mounted)
    return StoreUndo(text, partial(_unmount, home, change, lineages))


def _unmount(home: str, change: Change, lineages: _Lineages) -> None:
    with store.editing(home) as editing:
        for name in _still_mounted(editing.catalog, change, lineages):
            editing.remove_newest(name)


def _still_mounted(catalog: Catalog, change: Change, lineages: _Lineages) -> _Lineages:
    """Those that the user has not unmounted. It refuses if one has moved on, or is in use."""
    mounted = {name: lineages[name] for name in lineages if name in catalog.history}
    if superseded := [name for name in mounted if _lineage(catalog, name) != mounted[name]]:
        raise changed_since(change, superseded)
    for name, lost_revision in _losses(mounted):
        require_no_service(catalog, name, lost_revision)
    return mounted


def _losses(lineages: _Lineages) -> Iterator[tuple[str, str | None]]:
    """Each workflow with the revision that an undo takes away, or None if all of it goes."""
    for name, (*earlier, newest) in lineages.items():
        if newest not in earlier:
            yield name, newest if earlier else None


def _lineage(catalog: Catalog, workflow_id: str) -> list[str]:
    return [mounted.revision for mounted in catalog.history.get(workflow_id, ())]
