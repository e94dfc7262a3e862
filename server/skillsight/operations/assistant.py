"""The listing and its changes, loading a skill, and reading its files."""

import os
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from attrs import evolve

from skillsight.operations import run_history
from skillsight.operations.consent import is_approved
from skillsight.operations.host_listing import listing_of_host
from skillsight.operations.lookup import (
    loadable,
    mode_of,
    require_host_for_model,
    skill_of,
    unknown_skill,
)
from skillsight.operations.session import Session, implements, require_known
from skillsight.path_wording import quoted_path
from skillsight.store import runs
from skillsight.uris import to_path, to_uri
from skillsight.workspace.disk import read_document
from skillsight_model.assistant import listing as model
from skillsight_model.assistant.payload import call_of, filled_body, payload_text
from skillsight_model.hosts import HOSTS
from skillsight_model.machine import is_within
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, sentence
from skillsight_model.workflows.discovery import candidates
from skillsight_model.workspace import explain
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, verdict
from skillsight_model.workspace.view import traits
from skillsight_protocol import assistant as wire
from skillsight_protocol.changes import Consent, Preview
from skillsight_protocol.errors import ErrorCode, SkillsightError

if TYPE_CHECKING:
    from skillsight.workflows.mounting import Offer

_LISTED_FILES = 200


def announce(session: Session) -> tuple[int, Snapshot]:
    """Tell the client how the listing has changed, if it has. Returns what it now knows of."""
    with session.lock:
        snapshot = session.workspace.snapshot
        mode = snapshot.layout.settings.mode
        now = model.listing(snapshot, mode)
        revision, known = session.announced or (0, now)
        if now != known:
            revision, change = revision + 1, model.diff(known, now)
            added, changed, removed = map(_entries, change)
            news = wire.ListingChanged(
                revision, mode.id, added, changed, removed, model.reminder_text(change)
            )
            session.client.notify(wire.LISTING_CHANGED, news)
        session.announced = revision, now
        return revision, snapshot


@implements(wire.LISTING)
def listing(session: Session, params: wire.ListingParams) -> wire.ListingResult:
    require_host_for_model(params.host, params.model)
    if params.host:
        return listing_of_host(session.workspace.with_hosts(params.host), params.host, params.model)
    revision, snapshot = announce(session)
    mode = mode_of(snapshot, params.mode)
    entries = model.listing(snapshot, mode)
    text = model.listing_text(entries)
    is_current = mode.id == snapshot.layout.settings.mode_id
    return wire.ListingResult(
        mode.id,
        revision if is_current else None,
        _entries(entries.values()),
        text,
        len(text),
        round(len(text) / 4),
    )


def _entries(entries: Iterable[model.Entry]) -> tuple[wire.Entry, ...]:
    return tuple(
        wire.Entry(entry.name, entry.description, entry.key, to_uri(entry.path))
        for entry in entries
    )


@implements(wire.LOAD)
def load(session: Session, params: wire.LoadParams) -> wire.LoadResult:
    require_known(params.host, HOSTS, "an agent")
    snapshot = session.workspace.with_hosts(params.host)
    mode = mode_of(snapshot, params.mode)
    if params.host:
        return _as_agent_sends(snapshot, params.host, params)
    skill, rank = loadable(snapshot, params.name, mode)
    if params.caller == "model" and not traits(skill).model_invocable:
        message = f"{code(skill.name)} is for the user to call, not for a model."
        raise SkillsightError(ErrorCode.UNAVAILABLE, message, "Ask the user to call it.")
    offer, preview = _mount_if_approved(session, snapshot, skill, params)
    body, files = filled_body(skill, params.arguments), _files(skill, offer)
    result = wire.LoadResult(
        *_origin(skill, skill.name),
        files=files,
        mode=mode.id,
        state=rank.availability.value,
        reason=explain.explain_standing(snapshot.layout, skill, rank, mode).reason,
        body=body,
        text=payload_text(skill, body, files, mode.id, rank.availability),
    )
    if offer is None:
        return result
    return evolve(
        result,
        text=result.text + offer.handover(),
        workflows=tuple(wire.SkillWorkflow(*handed) for handed in offer.handed() if handed.id),
        confirm=offer.question if preview else None,
        preview=preview,
    )


def _mount_if_approved(
    session: Session, snapshot: Snapshot, skill: Skill, params: wire.LoadParams
) -> tuple["Offer | None", Preview | None]:
    """Using a skill mounts its workflows. Returns them, and what the user has yet to approve."""
    if not candidates(skill.file.bundled):
        return None, None
    # The server imports this module at its start, which the workflows' parser would slow down.
    from skillsight.operations.mount_offers import mount_offer, preview_of_offer, request_of
    from skillsight.workflows.mounting import offer_of

    offer = offer_of(snapshot, skill)
    preview = preview_of_offer(offer) if params.caller == "user" else None
    consent = Consent(confirmed=params.confirmed, token=params.token)
    if preview and is_approved(session, request_of(offer), preview, consent):
        mount_offer(offer)
        return offer_of(snapshot, skill), None
    return offer, preview


def _as_agent_sends(snapshot: Snapshot, host_id: str, params: wire.LoadParams) -> wire.LoadResult:
    """What one agent would send, from the copy that it would take."""
    layout, name = snapshot.layout, params.name
    view = snapshot.view(host_id)
    host, copies = view.host, explain.copies(snapshot, name)
    if not copies:
        raise unknown_skill(snapshot, name)
    if not (host.send and host.fill):
        message = f"What {host.label} sends has not been observed."
        raise SkillsightError(ErrorCode.UNAVAILABLE, message, "Leave out the agent.")
    keyed = snapshot.by_key(name)
    seen = [
        (copy, judged)
        for copy in ([keyed] if keyed else copies)
        if (judged := verdict(snapshot, view, copy))
    ]
    if not seen:
        explanation = explain.explain_unseen(layout, view, keyed or copies[0])
        raise SkillsightError(
            ErrorCode.UNAVAILABLE,
            f"{host.label} does not see {code(name)}. {explanation.reason}",
            explanation.cure,
        )
    skill, judged = min(
        seen, key=lambda pair: (not pair[1].loaded, pair[1].reading.name != name, pair[1].rank)
    )
    explanation = explain.explain_verdict(layout, judged)
    if not judged.loaded or (judged.state is State.CONTESTED and host.clash.hurts_equal_copies):
        raise SkillsightError(
            ErrorCode.UNAVAILABLE,
            f"{host.label} would not send {code(name)}. {explanation.reason}",
            explanation.cure,
        )
    call = call_of(skill, params.arguments, judged.reading.name)
    call = call._replace(folder=os.path.dirname(judged.location.path), path=judged.location.real)
    return wire.LoadResult(
        *_origin(skill, call.name),
        files=_files(skill),
        mode=None,
        state=judged.state.value,
        reason=explanation.reason,
        body=host.fill(call),
        text=host.send(call),
        call=judged.call or None,
    )


def _origin(skill: Skill, name: str) -> tuple[str, str, str, str, str]:
    return (
        name,
        skill.key,
        skill.location.root.source,
        to_uri(skill.path),
        to_uri(skill.file.folder),
    )


def _files(skill: Skill, offer: "Offer | None" = None) -> tuple[str, ...]:
    """List the shallowest files, so that a dependency folder does not crowd out the rest."""
    workflows = {candidate.file.name for candidate in offer.candidates} if offer else set()
    ordered = sorted(skill.file.bundled - workflows, key=lambda name: (name.count("/"), name))
    inside = (
        name
        for name in ordered
        if holds(skill, os.path.realpath(os.path.join(skill.file.folder, name)))
    )
    return tuple(sorted(islice(inside, _LISTED_FILES)))


def holds(skill: Skill, real: str) -> bool:
    """Whether a real path is one of a skill's own files, and not just reached by a link in it."""
    folder = os.path.realpath(skill.file.folder)
    return (
        is_within(real, folder)
        and os.path.relpath(real, folder).replace(os.sep, "/") in skill.file.bundled
    )


@implements(wire.READ_FILE)
def read_file(session: Session, params: wire.ReadFileParams) -> wire.ReadFileResult:
    snapshot, path = session.workspace.snapshot, to_path(params.uri)
    real = os.path.realpath(path) if "\0" not in path else ""
    if not params.skill and (text := _run_output(path)) is not None:
        return wire.ReadFileResult(params.uri, text)
    skills = [skill_of(snapshot, params.skill)] if params.skill else snapshot.skills.values()
    near = (
        skill
        for skill in skills
        if is_within(path, skill.file.folder) or is_within(real, os.path.dirname(skill.file.real))
    )
    if not any(
        (skill.file.real == real and not skill.file.fault) or holds(skill, real) for skill in near
    ):
        hint = "Only the files in a skill's folder can be read, and no link that leads out of it."
        raise SkillsightError(
            ErrorCode.FORBIDDEN, f"{quoted_path(path)} is not a skill's file.", hint
        )
    document = read_document(real)
    if isinstance(document, Document) and document.utf8:
        return wire.ReadFileResult(params.uri, document.text)
    reason = (
        "The file is not UTF-8 text." if isinstance(document, Document) else sentence(document.what)
    )
    raise SkillsightError(ErrorCode.UNAVAILABLE, reason, "Open it on the machine that holds it.")


def _run_output(path: str) -> str | None:
    """Read a run's output from the store. Its file is only a copy, for editors to open."""
    folder, name = os.path.split(path)
    return (
        run_history.output_text(runs.find(name.removesuffix(".md")))
        if folder == str(run_history.output_folder())
        else None
    )
