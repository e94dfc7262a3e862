"""Listing service skills, syncing the catalog, and validating a catalog or a form."""

import os
from datetime import UTC, datetime

from attrs import asdict, evolve

from skillsight.adapters.known import adapter_of
from skillsight.operations.session import Session, implements
from skillsight.path_wording import quoted_path
from skillsight.services import catalog
from skillsight.services.published import SlotFiles, all_services, service_of
from skillsight.uris import to_path, to_uri
from skillsight.workspace.disk import require_trusted_way
from skillsight.workspace.workspace import user_settings_file
from skillsight_model import limits
from skillsight_model.adapters.adapter import fill_arguments
from skillsight_model.checks.check import check_workspace
from skillsight_model.checks.table import SERVICE_RULES
from skillsight_model.forms import Slot
from skillsight_model.json_data import JsonError, parse_json
from skillsight_model.services.catalog import Catalog, CatalogError, read_catalog
from skillsight_model.services.invocation import read_words
from skillsight_model.services.service import Origin, Service
from skillsight_model.services.slots import fill, suggestions_for
from skillsight_model.text import Span
from skillsight_model.wording import code, span_of_time
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import services as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


@implements(wire.SERVICES)
def services(session: Session, params: wire.ServicesParams) -> wire.ServicesResult:
    snapshot = session.workspace.snapshot
    source = snapshot.layout.settings.catalog
    held = catalog.cached(source)
    failure = session.sync_failures.get(source) if source else None
    origin, version, fetched, age = "none", None, None, None
    status = "No catalog has been fetched." if source else "No catalog is configured."
    if held:
        origin = "network" if source in session.sync_failures and not failure else "cache"
        version, fetched = held.catalog.version, held.fetched.isoformat(timespec="seconds")
        age = max(0, int((datetime.now(UTC) - held.fetched).total_seconds()))
        old = f", {span_of_time(age)} old" if origin == "cache" or age >= 60 else ""
        status = f"Catalog version {version}, from the {origin}{old}."
    items = tuple(
        _service(snapshot, service)
        for service in all_services(snapshot).values()
        if service.enabled
    )
    problems = (*_problems(held.catalog if held else None), *_local_problems(snapshot))
    return wire.ServicesResult(origin, version, fetched, age, status, failure, items, problems)


@implements(wire.CATALOG_SYNC)
def catalog_sync(session: Session, params: wire.ServicesParams) -> wire.SyncResult:
    layout = session.workspace.snapshot.layout
    source, file = layout.settings.catalog, str(user_settings_file())
    before = _offered(catalog.cached(source))
    if source:
        session.sync_failures[source] = catalog.sync(source)
    after, listed = _offered(catalog.cached(source)), services(session, params)
    faults = [
        finding.message
        for finding in check_workspace(session.workspace.snapshot)
        if finding.path == file
    ]
    unset = " ".join([f"To sync one, set `url` under `[catalog]` in {quoted_path(file)}.", *faults])
    result = wire.SyncResult(
        **asdict(listed if source else evolve(listed, failure=unset), recurse=False),
        added=tuple(name for name in after if name not in before),
        changed=tuple(name for name in after if before.get(name, after[name]) != after[name]),
        removed=tuple(name for name in before if name not in after),
    )
    news = changes(result) or ([] if result.failure else ["Nothing changed."])
    result = evolve(result, summary=" ".join([result.status, *news]))
    session.client.notify(wire.CATALOG_SYNCED, result)
    return result


def changes(result: wire.SyncResult) -> list[str]:
    """Say what a sync brought, in sentences."""
    parts = {"Added": result.added, "Changed": result.changed, "Removed": result.removed}
    return [f"{word}: {', '.join(ids)}." for word, ids in parts.items() if ids]


@implements(wire.CHECK_CATALOG)
def check_catalog(session: Session, params: wire.CheckCatalogParams) -> wire.CheckCatalogResult:
    path = to_path(params.uri)
    if not os.path.isfile(path):
        raise SkillsightError(
            ErrorCode.INVALID_PARAMS, f"{quoted_path(path)} is no file.", "Check the path."
        )
    require_trusted_way(path, session.workspace.snapshot.layout.guarded)
    try:
        with open(path, "rb") as file:
            checked = read_catalog(
                parse_json(file.read(limits.CATALOG_BYTES + 1), most_values=None)
            )
    except (JsonError, CatalogError) as error:
        hint = "A catalog has `version`, `tenantId`, `syncedAt` and `items`."
        raise SkillsightError(
            ErrorCode.INVALID_FILE, f"{quoted_path(path)} is no catalog. {error}", hint
        ) from error
    return wire.CheckCatalogResult(checked.version, checked.usable, _problems(checked))


@implements(wire.CHECK_SLOTS)
def check_slots(session: Session, params: wire.CheckSlotsParams) -> wire.CheckSlotsResult:
    snapshot = session.workspace.snapshot
    if params.kind == "adapter":
        filled = fill_arguments(adapter_of(params.id), params.slots)
    else:
        slots = service_of(snapshot, params.id).slots
        filled = fill(slots, params.slots, SlotFiles(snapshot).problem)
    wrong = (
        wire.SlotProblem(key, message, missing=False) for key, message in filled.problems.items()
    )
    missing = (
        wire.SlotProblem(slot.key, f"{slot.label} is needed.", missing=True)
        for slot in filled.missing
    )
    return wire.CheckSlotsResult((*wrong, *missing))


@implements(wire.READ_CALL)
def read_call(session: Session, params: wire.ReadCallParams) -> wire.ReadCallResult:
    keys = slot_keys(session, params.kind, params.id)
    words = read_words(keys, params.words, Span(0, len(params.words)))
    messages = [mistake.message for mistake in words.mistakes]
    if params.kind == "adapter" and words.notes:
        messages.append(f"{code(words.notes)} is not `name=value`.")
    if messages:
        message = " ".join(dict.fromkeys(messages))
        raise SkillsightError(ErrorCode.INVALID_SLOTS, message, "Correct the call.")
    return wire.ReadCallResult(
        {argument.key: argument.value for argument in words.arguments}, words.notes
    )


def slot_keys(session: Session, kind: str, target_id: str) -> list[str]:
    if kind == "adapter":
        return [argument.name for argument in adapter_of(target_id).arguments]
    return [slot.key for slot in service_of(session.workspace.snapshot, target_id).slots]


def _offered(held: catalog.Cached | None) -> dict[str, Service]:
    return (
        {service.id: service for service in held.catalog.services if service.enabled}
        if held
        else {}
    )


def _problems(published: Catalog | None) -> tuple[wire.ItemProblem, ...]:
    return tuple(
        wire.ItemProblem(
            item,
            ".".join(map(str, bad_key.trail)),
            bad_key.message,
            "error" if bad_key.fatal else "warning",
        )
        for item, bad_key in (published.problems if published else ())
    )


def _local_problems(snapshot: Snapshot) -> list[wire.ItemProblem]:
    known = all_services(snapshot)
    return [
        wire.ItemProblem(
            snapshot.layout.show(skill.file.service.path),
            "",
            finding.message,
            finding.severity.value,
        )
        for skill in snapshot.skills.values()
        if skill.file.service and skill.listed
        for rule in SERVICE_RULES
        for finding in rule(known, skill)
    ]


def _service(snapshot: Snapshot, service: Service) -> wire.Service:
    file = (
        snapshot.skills[service.skill_real].file.service if service.origin is Origin.LOCAL else None
    )
    return wire.Service(
        id=service.id,
        source=service.origin.value,
        title=service.title,
        summary=service.summary,
        category=service.category,
        version=service.version,
        output_hint=service.output_hint,
        runner_type=service.runner,
        binding=service.binding,
        execution_location=service.location,
        slots=tuple(map(slot_to_wire, service.slots)),
        uri=to_uri(file.path) if file else None,
    )


def slot_to_wire(slot: Slot) -> wire.Slot:
    options, suggestions = (
        tuple(wire.Option(*option) for option in choices)
        for choices in (slot.options, suggestions_for(slot))
    )
    return wire.Slot(
        slot.key,
        slot.label,
        slot.type,
        slot.required,
        slot.default,
        slot.placeholder,
        slot.help,
        options,
        suggestions,
    )
