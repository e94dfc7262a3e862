"""A published catalog of service skills."""

import json
import re
from datetime import UTC, datetime
from typing import Any, NamedTuple

from skillsight_model import limits
from skillsight_model.services.service import Flaw, Origin, Service, read_service
from skillsight_model.wording import code


class CatalogError(ValueError):
    """Why a text is no catalog at all, as a sentence."""


class Problem(NamedTuple):
    item: str
    """Its id, or else its place."""
    flaw: Flaw


class Catalog(NamedTuple):
    version: str
    tenant: str
    synced_at: str
    services: tuple[Service, ...]
    problems: tuple[Problem, ...]
    data: dict[str, Any]
    """As published, without whatever else the reply held."""


def parse_json(data: bytes) -> Any:
    if len(data) > limits.CATALOG_BYTES:
        raise CatalogError(f"It is larger than {limits.CATALOG_BYTES // limits.MIB} MiB.")
    too_deep = CatalogError(f"It has more than {limits.NESTING_LEVELS} levels.")
    try:
        value = json.loads(data)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise CatalogError(f"It is not valid JSON ({error}).") from error
    level, nodes = [value], 0
    for _ in range(limits.NESTING_LEVELS + 1):
        if (nodes := nodes + len(level)) > limits.NODES:
            raise CatalogError(f"It has more than {limits.NODES:,} values.")
        level = [
            one
            for each in level
            if isinstance(each, dict | list)
            for one in (each.values() if isinstance(each, dict) else each)
        ]
    if level:
        raise too_deep
    return value


def read_catalog(value: Any) -> Catalog:
    """From a catalog, or from any of the envelopes that carry one. A bad item costs only itself."""
    for wrapper in ("data", "bootstrap", "serviceSkillCatalog"):
        if (
            isinstance(value, dict)
            and wrapper in value
            and (wrapper != "data" or "items" not in value)
        ):
            value = value[wrapper]
    if not isinstance(value, dict) or not isinstance(value.get("items"), list):
        raise CatalogError("It has no `serviceSkillCatalog`, and no list of `items` itself.")
    for key in ("version", "tenantId", "syncedAt"):
        if not isinstance(value.get(key), str):
            raise CatalogError(f"Its {code(key)} is missing, or is not text.")
    services: dict[str, Service] = {}
    problems = []
    for index, item in enumerate(value["items"]):
        service, flaws = read_service(item, Origin.CATALOG)
        if service and services.setdefault(service.id, service) is not service:
            flaws.append(Flaw(("id",), "An earlier item has this `id`."))
        named = item.get("id") if isinstance(item, dict) else None
        problems += [
            Problem(named if named and isinstance(named, str) else f"items[{index}]", each)
            for each in flaws
        ]
    return Catalog(
        value["version"],
        value["tenantId"],
        value["syncedAt"],
        tuple(services.values()),
        tuple(problems),
        value,
    )


def why_not_taken(new: Catalog, held: Catalog | None, tenant: str | None) -> str | None:
    """Why a fetched catalog must not replace the one that is held."""
    if tenant and new.tenant != tenant:
        return f"It is for the tenant {code(new.tenant)}, not {code(tenant)}."
    if new.problems and not new.services:
        return (
            f"None of its items is usable. In {code(new.problems[0].item)}: "
            f"{new.problems[0].flaw.message}"
        )
    if held and _is_older(new, held):
        return f"It is older (version {code(new.version)}, {new.synced_at}) than the cached one."
    return None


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
    """So that 10 comes after 9."""
    parts = re.findall(r"[0-9]+|[^0-9]+", version)
    return [
        (len(part.lstrip("0")), part.lstrip("0")) if part[0] in "0123456789" else (-1, part)
        for part in parts
    ]
