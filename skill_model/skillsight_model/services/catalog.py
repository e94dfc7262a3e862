"""A published catalog of service skills."""

import re
from datetime import UTC, datetime
from typing import Any, NamedTuple

from skillsight_model.services.service import BadKey, Origin, Service, read_service
from skillsight_model.wording import code


class CatalogError(ValueError):
    """Why a text is no catalog at all, as a sentence."""


class ItemProblem(NamedTuple):
    item: str
    """The item's id, or else its place in the list."""
    bad_key: BadKey


class Catalog(NamedTuple):
    version: str
    tenant: str
    synced_at: str
    services: tuple[Service, ...]
    """A bad item is among them if it has an id, so that nothing else runs under that."""
    problems: tuple[ItemProblem, ...]
    data: dict[str, Any]
    """The catalog as published, without whatever else the reply held."""

    @property
    def usable(self) -> int:
        return sum(not service.fault for service in self.services)


def read_catalog(reply: Any) -> Catalog:
    """Read a catalog, or any of the envelopes that carry one. A bad item costs only itself."""
    data = _unwrapped(reply)
    for key in ("version", "tenantId", "syncedAt"):
        if not isinstance(data.get(key), str):
            raise CatalogError(f"Its {code(key)} is missing, or is not text.")
    services: dict[str, Service] = {}
    problems = []
    for index, item in enumerate(data["items"]):
        service, bad_keys = read_service(item, Origin.CATALOG)
        name = service.id if service else ""
        if name in services and not services[name].fault:
            bad_keys.append(BadKey(("id",), "An earlier item has this `id`."))
        elif service and name:
            services[name] = service
        problems += [ItemProblem(name or f"items[{index}]", bad_key) for bad_key in bad_keys]
    if not _moment(data["syncedAt"]):
        message = "It is no ISO 8601 time, so `version` alone says which catalog is newer."
        problems.append(ItemProblem("syncedAt", BadKey((), message, fatal=False)))
    head = data["version"], data["tenantId"], data["syncedAt"]
    return Catalog(*head, tuple(services.values()), tuple(problems), data)


def _unwrapped(reply: Any) -> dict[str, Any]:
    value = reply
    for wrapper in ("data", "bootstrap", "serviceSkillCatalog"):
        if isinstance(value, dict) and (wrapper != "data" or "items" not in value):
            value = value.get(wrapper, value)
    if isinstance(value, dict) and isinstance(value.get("items"), list):
        return value
    if isinstance(reply, dict) and not reply.get("data") and isinstance(reply.get("message"), str):
        raise CatalogError(f"It has no `data`, and says {code(reply['message'], 300)}.")
    raise CatalogError("It has no `serviceSkillCatalog`, and no list of `items` itself.")


def why_not_taken(new: Catalog, held: Catalog | None, tenant: str | None) -> str | None:
    """Say why a fetched catalog must not replace the one that is held, if it must not."""
    if tenant and new.tenant != tenant:
        return f"It is for the tenant {code(new.tenant)}, not {code(tenant)}."
    fatal = next((problem for problem in new.problems if problem.bad_key.fatal), None)
    if fatal and not new.usable:
        return f"None of its items is usable. In {code(fatal.item)}: {fatal.bad_key.message}"
    if held and _is_older(new, held):
        return (
            f"It is older ({_edition(new)}) than the cached one ({_edition(held)}). "
            "To go back, publish it with a later `syncedAt`."
        )
    return None


def _edition(catalog: Catalog) -> str:
    return f"version {code(catalog.version)} of {code(catalog.synced_at)}"


def _is_older(new: Catalog, held: Catalog) -> bool:
    new_time, held_time = _moment(new.synced_at), _moment(held.synced_at)
    if new_time and held_time and new_time != held_time:
        return new_time < held_time
    return _natural(new.version) < _natural(held.version)


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _natural(version: str) -> list[tuple[int, str]]:
    """Return a key by which version 10 sorts after version 9."""
    parts = re.findall(r"[0-9]+|[^0-9]+", version)
    return [
        (len(part.lstrip("0")), part.lstrip("0")) if part[0] in "0123456789" else (-1, part)
        for part in parts
    ]
