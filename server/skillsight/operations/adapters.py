"""Importing, listing and removing site adapters."""

import os
import tempfile
from fnmatch import fnmatchcase
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import asdict

from skillsight.adapters.known import all_adapters
from skillsight.operations.services import slot_to_wire
from skillsight.operations.session import Session, implements
from skillsight.store import adapters as store
from skillsight.store.adapters import AdapterSet, Imported
from skillsight.uris import to_path, to_uri
from skillsight_model.machine import is_within
from skillsight_model.wording import code, counted, nearest
from skillsight_protocol import adapters as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

if TYPE_CHECKING:
    from skillsight.adapters.sources import Refused


@implements(wire.ADAPTERS)
def list_adapters(session: Session, params: wire.AdaptersParams) -> wire.AdaptersResult:
    def fits(each: wire.Adapter) -> bool:
        text = " ".join([each.id, each.description, *each.columns, *each.hosts]).casefold()
        return all(word in text for word in params.query.casefold().split())

    return wire.AdaptersResult(tuple(filter(fits, map(_to_wire, all_adapters().values()))))


@implements(wire.IMPORT)
def import_adapters(session: Session, params: wire.ImportParams) -> wire.ImportResult:
    if (params.all and params.only) or not (params.all or params.only or params.dry_run):
        hint = "Give `--only ID…` or `--all`. `--dry-run` shows what there is."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "Say which adapters to import.", hint)
    source, found = _read_source(session, params)
    taken, refused = _choose(found, params.only)
    digest = sha256(
        " ".join(f"{name} {each.hash}" for name, each in taken.items()).encode()
    ).hexdigest()
    if params.digest not in (None, digest):
        message = "The source has changed since it was shown to you. Nothing was imported."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Import it again.")
    spared = {name for each in refused for name in (each.id, each.file)}

    def merged(before: AdapterSet) -> AdapterSet:
        return {
            name: each
            for name, each in before.items()
            if params.only or each.source != source or spared & {name, each.file}
        } | taken

    before = store.current()
    changes = _changes(before, merged(before))
    if not params.dry_run:
        if params.all and not params.confirmed and (taken or changes.removed):
            raise _question(taken, changes)
        changes = _changes(*store.change(merged))
    return wire.ImportResult(
        **asdict(changes, recurse=False),
        dry_run=params.dry_run,
        imported=tuple(map(_to_wire, taken.values())),
        refused=tuple(wire.RefusedAdapter(*each) for each in refused),
        digest=digest,
    )


def _question(taken: AdapterSet, changes: wire.Changes) -> SkillsightError:
    hosts = {host for each in taken.values() for host in each.adapter.hosts}
    message = f"This imports {counted(len(taken), 'adapter')} for {counted(len(hosts), 'host')}"
    message += f", and removes {len(changes.removed)}." if changes.removed else "."
    hint = "See them with `--dry-run`, then confirm; on the command line, with `--yes`."
    return SkillsightError(ErrorCode.NEEDS_CONFIRMATION, message, hint)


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


def _read_source(
    session: Session, params: wire.ImportParams
) -> tuple[str, list["Imported | Refused"]]:
    from skillsight import git
    from skillsight.adapters.sources import compile_source
    from skillsight_model.market.addresses import without_credentials

    commit = None
    if params.git and not params.uri:
        source = without_credentials(params.git)
        with tempfile.TemporaryDirectory() as scratch:
            # An adapter without `site` is named for its folder, which must not be a random one.
            top = Path(scratch, Path(source).stem or "site").resolve()
            top.mkdir()
            commit = git.checkout(params.git, params.ref, top)
            found = compile_source(top, source)
    elif params.uri and not (params.git or params.ref):
        path = os.path.realpath(to_path(params.uri))
        if not os.path.exists(path):
            raise SkillsightError(
                ErrorCode.INVALID_PARAMS, f"{code(path, 400)} does not exist.", "Check the path."
            )
        found = compile_source(Path(path), source := to_uri(path))
    else:
        hint = "Send `uri`, or `git` with an optional `ref`."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "It takes one source.", hint)
    if not found:
        hint = "An adapter is a YAML file with `site`, `name` and a `pipeline`."
        raise SkillsightError(ErrorCode.NOT_FOUND, "The source has no adapter.", hint)
    project = _project_of(session, source)
    return source, [
        each._replace(commit=commit, project=project) if isinstance(each, Imported) else each
        for each in found
    ]


def _choose(
    found: list["Imported | Refused"], only: tuple[str, ...]
) -> tuple[AdapterSet, list["Refused"]]:
    from skillsight.adapters.sources import Refused

    def is_wanted(name: str) -> bool:
        return not only or any(fnmatchcase(name, pattern) for pattern in only)

    compiled = {each.adapter.id: each for each in found if isinstance(each, Imported)}
    refused = [each for each in found if isinstance(each, Refused) and is_wanted(each.id)]
    ids = [*compiled, *(each.id for each in found if isinstance(each, Refused))]
    for pattern in only:
        if not any(fnmatchcase(name, pattern) for name in ids):
            sites = (f"{name.partition('/')[0]}/*" for name in compiled)
            near = nearest(pattern, [*ids, *sites], edits=3)
            advice = f" Did you mean {code(near)}?" if near else ""
            refused.append(Refused(pattern, f"The source has no adapter with this id.{advice}"))
    return {name: each for name, each in compiled.items() if is_wanted(name)}, refused


@implements(wire.CHANGE_ADAPTERS)
def change_adapters(session: Session, params: wire.ChangeAdaptersParams) -> wire.Changes:
    def without(before: AdapterSet) -> AdapterSet:
        if params.id not in before:
            message = f"No imported adapter has the id {code(params.id or '')}."
            raise SkillsightError(ErrorCode.NOT_FOUND, message, "See `skillsight adapter list`.")
        return {name: each for name, each in before.items() if name != params.id}

    if not (sets := store.change(without) if params.action == "remove" else store.roll_back()):
        hint = f"The last {store.KEPT_CHANGES} imports and removals can be undone."
        raise SkillsightError(ErrorCode.NOT_FOUND, "There is nothing to undo.", hint)
    return _changes(*sets)


def _changes(before: AdapterSet, after: AdapterSet) -> wire.Changes:
    return wire.Changes(
        added=tuple(each for each in after if each not in before),
        changed=tuple(
            name for name, each in after.items() if before.get(name, each).adapter != each.adapter
        ),
        removed=tuple(each for each in before if each not in after),
    )


def _to_wire(imported: Imported) -> wire.Adapter:
    adapter = imported.adapter
    needs = "a browser" if adapter.needs_browser else "no browser"
    return wire.Adapter(
        id=adapter.id,
        description=adapter.description,
        slots=tuple(slot_to_wire(each.slot) for each in adapter.arguments),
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
