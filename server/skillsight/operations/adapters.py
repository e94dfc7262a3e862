"""Importing, listing and removing site adapters."""

import os
import tempfile
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from attrs import asdict, evolve

from skillsight import git
from skillsight.adapters.known import all_adapters
from skillsight.adapters.sources import Refused, compile_source
from skillsight.changes.history import Change, StoreEdit, StoreUndo, recording
from skillsight.changes.previews import labelled
from skillsight.changes.undoing import changed_since
from skillsight.operations.adapter_audits import (
    audit_text,
    in_short,
    preview_for_choosing,
    preview_of_all,
)
from skillsight.operations.consent import goes_ahead
from skillsight.operations.services import slot_to_wire
from skillsight.operations.session import Session, implements
from skillsight.path_wording import quoted_path
from skillsight.store import adapters as store
from skillsight.store.adapters import AdapterSet, Imported
from skillsight.uris import to_path, to_uri
from skillsight.workspace.disk import require_trusted_way
from skillsight_model.adapters import allow_lists
from skillsight_model.adapters.allow_lists import AllowList
from skillsight_model.machine import is_within
from skillsight_model.market.addresses import without_credentials
from skillsight_model.wording import code, counted, nearest
from skillsight_protocol import adapters as wire
from skillsight_protocol.changes import Consent, Preview
from skillsight_protocol.errors import ErrorCode, SkillsightError

STORE_EDIT = "adapters"


@implements(wire.ADAPTERS)
def list_adapters(session: Session, params: wire.AdaptersParams) -> wire.AdaptersResult:
    def fits(adapter: wire.Adapter) -> bool:
        text = " ".join([adapter.id, adapter.description, *adapter.columns, *adapter.hosts])
        return all(word in text.casefold() for word in params.query.casefold().split())

    return wire.AdaptersResult(tuple(filter(fits, map(_to_wire, all_adapters().values()))))


@implements(wire.IMPORT)
def import_adapters(session: Session, params: wire.ImportParams) -> wire.ImportResult:
    if (params.all and (params.only or params.choose)) or not (
        params.all or params.only or params.dry_run or params.choose
    ):
        hint = "Give `--only ID…` or `--all`. `--dry-run` shows what there is."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "Say which adapters to import.", hint)
    source, compiled = read_source(session, params)
    taken, refused = _choose(compiled, params.only)
    token = _token_for(taken, compiled, params)
    spared = {name for refusal in refused for name in (refusal.id, refusal.file)}

    def merged(before: AdapterSet) -> AdapterSet:
        """An import of all removes the adapters that its source no longer has."""
        kept = {
            name: imported
            for name, imported in before.items()
            if params.only
            or params.choose
            or imported.source != source
            or spared & {name, imported.file}
        }
        allow_list = allow_lists.ALL
        if not params.all:
            allow_list = allow_lists.extended(allow_list_of(before, source), params.only or taken)
        return _remembering(kept | taken, source, allow_list, params.ref) if taken else kept

    def result_of(before: AdapterSet, after: AdapterSet, dry_run: bool) -> wire.ImportResult:
        result = wire.ImportResult(
            **asdict(changes_between(before, after), recurse=False),
            dry_run=dry_run,
            imported=tuple(map(_to_wire, taken.values())),
            refused=tuple(wire.RefusedAdapter(*refusal) for refusal in refused),
            digest=token,
        )
        return evolve(result, text=audit_text(result))

    audit = result_of(current := store.current(), merged(current), dry_run=True)
    preview = _preview(audit, params)
    consent = Consent(dry_run=params.dry_run, confirmed=params.confirmed, token=params.digest)
    hint = "See them with `--dry-run`, then confirm; on the command line, with `--yes`."
    if preview:
        request = wire.IMPORT.name, source, params.choose
        goes_ahead(session, request, preview, consent, in_short(audit), hint)
    if params.dry_run:
        return evolve(audit, preview=preview)
    title = f"Import {counted(len(taken), 'adapter')}"
    return result_of(*change_store(session, title, merged), dry_run=False)


def allow_list_of(imported: AdapterSet, source: str) -> AllowList:
    """Where none was stored with them, it is the ids that came from this source."""
    own = {name: adapter for name, adapter in imported.items() if adapter.source == source}
    return next((adapter.allow_list for adapter in own.values()), ()) or tuple(own)


def _remembering(
    imported: AdapterSet, source: str, allow_list: AllowList, ref: str | None
) -> AdapterSet:
    """Each adapter carries what a sync of its source needs, so undo and rollback restore that."""
    return {
        name: one._replace(allow_list=allow_list, ref=ref) if one.source == source else one
        for name, one in imported.items()
    }


def _token_for(
    taken: AdapterSet, compiled: list[Imported | Refused], params: wire.ImportParams
) -> str:
    """The user picks among all that an audit shows, so its token covers the whole source."""
    covered = _choose(compiled, ())[0] if params.choose else taken
    hashes = " ".join(f"{name} {imported.hash}" for name, imported in covered.items())
    token = sha256(hashes.encode()).hexdigest()
    if params.digest not in (None, token):
        message = "The source has changed since the audit. Nothing was imported."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Import it again.")
    return token


def _preview(audit: wire.ImportResult, params: wire.ImportParams) -> Preview | None:
    """None if there is nothing to ask, as for adapters that are named."""
    if params.choose and audit.imported:
        return preview_for_choosing(audit)
    if params.all and (audit.imported or audit.removed):
        return preview_of_all(audit)
    return None


def change_store(
    session: Session, title: str, make: Callable[[AdapterSet], AdapterSet]
) -> tuple[AdapterSet, AdapterSet]:
    """As `store.change`, and noted in the workspace's history, for undo."""

    def make_and_note(before: AdapterSet) -> AdapterSet:
        after = make(before)
        edits = {
            name: [
                store.to_stored(side[name]) if name in side else None for side in (before, after)
            ]
            for name in {**before, **after}
            if before.get(name) != after.get(name)
        }
        if edits:
            change.note(StoreEdit(STORE_EDIT, edits))
        return after

    with recording(session.workspace.snapshot.layout, title) as change:
        return store.change(make_and_note)


def plan_store_undo(session: Session, change: Change, edits: dict[str, list[Any]]) -> StoreUndo:
    """`edits` has each adapter as it was before the change, and after."""
    before, after = (
        {name: store.from_stored(sides[side]) for name, sides in edits.items() if sides[side]}
        for side in (0, 1)
    )

    def restored(current: AdapterSet) -> AdapterSet:
        edited = [
            name for name in edits if current.get(name) not in (before.get(name), after.get(name))
        ]
        if edited:
            raise changed_since(change, edited)
        return {name: current[name] for name in current if name not in edits} | before

    changes = changes_between(current := store.current(), restored(current))
    rows = ("removes", changes.removed), ("restores", (*changes.added, *changes.changed))
    text = "".join(labelled(verb, f"the adapter {name}") for verb, names in rows for name in names)
    return StoreUndo(text, partial(store.change, restored))


def _project_of(session: Session, place: str) -> str | None:
    """The project that a path or a `file:` address lies in."""
    path, layout = (
        to_path(place) if place.startswith("file:") else place,
        session.workspace.snapshot.layout,
    )
    tops = (
        top for top in layout.projects if top != str(layout.machine.home) and os.path.isabs(path)
    )
    return next((top for top in tops if is_within(os.path.realpath(path), top)), None)


def read_source(
    session: Session, params: wire.ImportParams
) -> tuple[str, list[Imported | Refused]]:
    commit = None
    if params.git and not params.uri:
        source = without_credentials(params.git)
        with tempfile.TemporaryDirectory() as scratch:
            # An adapter without `site` is named for its folder, which must not be a random one.
            top = Path(scratch, Path(source).stem or "site").resolve()
            top.mkdir()
            commit = git.checkout(params.git, params.ref, top).id
            compiled = compile_source(top, source)
    elif params.uri and not (params.git or params.ref):
        require_trusted_way(to_path(params.uri), session.workspace.snapshot.layout.guarded)
        path = os.path.realpath(to_path(params.uri))
        if not os.path.exists(path):
            raise SkillsightError(
                ErrorCode.INVALID_PARAMS, f"{quoted_path(path)} does not exist.", "Check the path."
            )
        compiled = compile_source(Path(path), source := to_uri(path))
    else:
        hint = "Send `uri`, or `git` with an optional `ref`."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "It takes one source.", hint)
    if not compiled:
        hint = "An adapter is a YAML file with `site`, `name` and a `pipeline`."
        raise SkillsightError(ErrorCode.NOT_FOUND, "The source has no adapter.", hint)
    project = _project_of(session, source)
    return source, [
        item._replace(commit=commit, project=project) if isinstance(item, Imported) else item
        for item in compiled
    ]


def _choose(
    compiled: list[Imported | Refused], only: tuple[str, ...]
) -> tuple[AdapterSet, list[Refused]]:
    """The wanted adapters, and the refusals of wanted ones and of patterns that match none."""

    def is_wanted(name: str) -> bool:
        return not only or any(fnmatchcase(name, pattern) for pattern in only)

    sound = {item.adapter.id: item for item in compiled if isinstance(item, Imported)}
    unsound = [item for item in compiled if isinstance(item, Refused)]
    refused = [refusal for refusal in unsound if is_wanted(refusal.id)]
    ids = [*sound, *(refusal.id for refusal in unsound)]
    for pattern in only:
        if not any(fnmatchcase(name, pattern) for name in ids):
            sites = (f"{name.partition('/')[0]}/*" for name in sound)
            near = nearest(pattern, [*ids, *sites], edits=3)
            advice = f" Did you mean {code(near)}?" if near else ""
            refused.append(Refused(pattern, f"The source has no adapter with this id.{advice}"))
    return {name: sound[name] for name in sound if is_wanted(name)}, refused


@implements(wire.CHANGE_ADAPTERS)
def change_adapters(session: Session, params: wire.ChangeAdaptersParams) -> wire.Changes:
    def without(before: AdapterSet) -> AdapterSet:
        if params.id not in before:
            message = f"No imported adapter has the id {code(params.id or '')}."
            raise SkillsightError(ErrorCode.NOT_FOUND, message, "See `skillsight adapter list`.")
        gone = before[params.id]
        rest = {name: before[name] for name in before if name != params.id}
        allow_list = allow_lists.without(gone.allow_list, params.id)
        return _remembering(rest, gone.source, allow_list, gone.ref) if gone.allow_list else rest

    if params.action == "remove":
        title = f"Remove the adapter {code(params.id or '')}"
        return changes_between(*change_store(session, title, without))
    if not (sets := store.roll_back()):
        hint = f"The last {store.KEPT_CHANGES} imports and removals can be undone."
        raise SkillsightError(ErrorCode.NOT_FOUND, "There is nothing to undo.", hint)
    return changes_between(*sets)


def changes_between(before: AdapterSet, after: AdapterSet) -> wire.Changes:
    kept = [name for name in after if name in before]
    return wire.Changes(
        added=tuple(name for name in after if name not in before),
        changed=tuple(name for name in kept if before[name].adapter != after[name].adapter),
        removed=tuple(name for name in before if name not in after),
    )


def _to_wire(imported: Imported) -> wire.Adapter:
    adapter = imported.adapter
    needs = "a browser" if adapter.needs_browser else "no browser"
    return wire.Adapter(
        id=adapter.id,
        description=adapter.description,
        slots=tuple(slot_to_wire(argument.slot) for argument in adapter.arguments),
        columns=adapter.columns,
        hosts=adapter.hosts,
        needs_browser=adapter.needs_browser,
        needs_login=adapter.needs_login,
        needs=f"{needs} in which you are logged in" if adapter.needs_login else needs,
        entry=adapter.entry or None,
        source=imported.source,
        commit=imported.commit,
        hash=imported.hash,
    )
