"""Importing from each source again what the user once chose from it, and showing the drift."""

from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from attrs import asdict

from skillsight.adapters.sources import Refused
from skillsight.changes.previews import labelled, patch
from skillsight.operations import adapters
from skillsight.operations.adapter_audits import change_lines
from skillsight.operations.consent import goes_ahead, preview_of
from skillsight.operations.session import Session, implements
from skillsight.store import adapters as store
from skillsight.store.adapters import AdapterSet, Imported
from skillsight.uris import to_path
from skillsight_model.adapters.adapter import Adapter
from skillsight_model.adapters.allow_lists import allows
from skillsight_model.text import on_one_line
from skillsight_model.wording import code, counted, listed
from skillsight_protocol import adapters as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


class _Fetched(NamedTuple):
    """What one source should now have in the store."""

    source: str
    adapters: AdapterSet
    refused: list[Refused]
    failure: str = ""


@implements(wire.SYNC_ADAPTERS)
def sync_adapters(session: Session, params: wire.SyncAdaptersParams) -> wire.SyncAdaptersResult:
    before = store.current()
    fetched = [_fetch(session, before, source, params.ref) for source in _sources(before, params)]
    synced = {one.source for one in fetched}
    after = {name: old for name, old in before.items() if old.source not in synced}
    for one in fetched:
        after = one.adapters | after  # An id stays with the source that it was imported from.
    changes = adapters.changes_between(before, after)
    has_drift = any(asdict(changes).values())
    text = "".join(line for one in fetched for line in _drift(one, before, after))
    token = sha256(repr((before, after)).encode()).hexdigest()
    preview = preview_of("Sync Site Adapters", text, _diff(before, after), token, "Sync")

    def replaced(current: AdapterSet) -> AdapterSet:
        if current != before:
            raise SkillsightError(ErrorCode.CONFLICT, "The adapters changed meanwhile.", "Retry.")
        return after

    request = wire.SYNC_ADAPTERS.name, params.source, params.ref
    done = has_drift and goes_ahead(session, request, preview, params)
    if done or (not (has_drift or params.dry_run) and params.ref):
        adapters.change_store(session, f"Sync {counted(len(fetched), 'adapter source')}", replaced)
    return wire.SyncAdaptersResult(
        done=done,
        text="".join(f"{line}\n" for line in change_lines(changes)) if done else text,
        uris=(),
        preview=preview if has_drift and not done else None,
        changes=changes,
        refused=tuple(wire.RefusedAdapter(*refusal) for one in fetched for refusal in one.refused),
        failed=tuple(one.source for one in fetched if one.failure),
    )


def _sources(imported: AdapterSet, params: wire.SyncAdaptersParams) -> list[str]:
    if not (known := sorted({adapter.source for adapter in imported.values()})):
        hint = "`skillsight import` remembers each source, and what you chose from it."
        raise SkillsightError(ErrorCode.NOT_FOUND, "No adapter has been imported.", hint)
    hint = f"The sources are {listed(code(_shown(source), 200) for source in known)}."
    if not (named := [one for one in known if (params.source or "") in _shown(one)]):
        message = f"Nothing was imported from {code(params.source or '', 200)}."
        raise SkillsightError(ErrorCode.NOT_FOUND, message, hint)
    if params.ref and len(named) > 1:
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "A ref is for one source.", hint)
    return named


def _fetch(session: Session, imported: AdapterSet, source: str, ref: str | None) -> _Fetched:
    """An unreadable source, and a file that is refused, leave their adapters as they are."""
    old = {name: adapter for name, adapter in imported.items() if adapter.source == source}
    sample, allow_list = next(iter(old.values())), adapters.allow_list_of(imported, source)
    # An import that has no allow-list is older than the memory of refs, so it stays at its commit.
    ref = ref or (sample.ref if sample.allow_list else sample.commit)
    place = wire.ImportParams(git=source, ref=ref) if ref or sample.commit else None
    try:
        _, compiled = adapters.read_source(session, place or wire.ImportParams(source))
    except SkillsightError as error:
        return _Fetched(source, old, [], error.message)
    refused = [one for one in compiled if isinstance(one, Refused) and allows(allow_list, one.id)]
    spared = {name for one in compiled if isinstance(one, Refused) for name in (one.id, one.file)}
    now = {name: one for name, one in old.items() if spared & {name, one.file}} | {
        one.adapter.id: one
        for one in compiled
        if isinstance(one, Imported) and allows(allow_list, one.adapter.id)
    }
    remembered = {name: one._replace(allow_list=allow_list, ref=ref) for name, one in now.items()}
    return _Fetched(source, remembered, refused)


def _drift(fetched: _Fetched, before: AdapterSet, after: AdapterSet) -> Iterator[str]:
    old, new = (
        {name: one.adapter for name, one in side.items() if one.source == fetched.source}
        for side in (before, after)
    )
    ref = next((one.ref for one in fetched.adapters.values()), None)
    yield on_one_line(_shown(fetched.source) + (f" at {ref}" if ref else "")) + "\n"
    rows = [
        *(("added", f"{name}: {_access(new[name])}") for name in new if name not in old),
        *(
            ("changed", f"{name}: {_difference(old[name], new[name])}")
            for name in new
            if old.get(name, new[name]) != new[name]
        ),
        *(("removed", f"{name}: the source no longer has it") for name in old if name not in new),
        *(("kept", f"{one.id}: {one.reason}") for one in fetched.refused if one.id in old),
        *([("error", fetched.failure)] if fetched.failure else []),
    ]
    for label, text in rows or [("in step", counted(len(new), "adapter"))]:
        yield labelled(label, on_one_line(text))


def _access(adapter: Adapter) -> str:
    means = "your login" if adapter.needs_login else "a browser" if adapter.needs_browser else ""
    return f"reaches {', '.join(adapter.hosts)}" + (f" with {means}" if means else "")


def _difference(old: Adapter, new: Adapter) -> str:
    """What it may reach comes first, as that is what the user agreed to."""
    if _access(old) != _access(new):
        return f"now {_access(new)}. So far it {_access(old)}"
    words = {"entry": "page", "seconds": "time limit"}
    fields = (name for name in Adapter._fields if getattr(old, name) != getattr(new, name))
    return f"its {listed(words.get(name, name) for name in fields)}"


def _diff(before: AdapterSet, after: AdapterSet) -> str:
    """Of the compiled scripts, which are what runs."""
    return "".join(
        patch(f"{name}.js", before[name].adapter.script.encode(), one.adapter.script.encode())
        for name, one in after.items()
        if name in before and before[name].adapter.script != one.adapter.script
    )


def _shown(source: str) -> str:
    return to_path(source) if source.startswith("file:") else source
