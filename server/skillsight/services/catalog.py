"""Fetching the catalog, and keeping the last good one."""

import json
from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from platformdirs import user_cache_path

from skillsight.workspace.disk import replace_file
from skillsight_model.services.catalog import Catalog, CatalogError, read_catalog, why_not_taken
from skillsight_model.user_only_settings import CatalogSource

_FORMAT = 1


class Cached(NamedTuple):
    catalog: Catalog
    fetched: datetime


def cache_path(source: CatalogSource) -> Path:
    name = sha256(json.dumps([source.url.rstrip("/"), source.tenant]).encode()).hexdigest()[:24]
    return user_cache_path("skillsight", appauthor=False) / "catalogs" / f"{name}.json"


def cached(source: CatalogSource | None) -> Cached | None:
    """Return the last good catalog. A damaged cache counts as none until the next sync."""
    try:
        path = cache_path(source) if source else None
        return _read(path, (status := path.stat()).st_mtime_ns, status.st_ino) if path else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


@lru_cache(maxsize=2)  # Each keystroke asks. The file's time and inode say when to read again.
def _read(path: Path, *_: int) -> Cached:
    stored = json.loads(path.read_bytes())
    return Cached(read_catalog(stored["catalog"]), datetime.fromisoformat(stored["fetchedAt"]))


def sync(source: CatalogSource) -> str | None:
    """Replace the cache with the published catalog. Returns why that was not done."""
    # `check` reads the cache through this module, and needs none of these.
    import asyncio

    from skillsight.store.database import Lock
    from skillsight.store.records import now
    from skillsight.web import WebError, fetch_json, redacted

    url, path = source.url, cache_path(source)
    if source.tenant:
        tenant = quote(source.tenant, safe="")
        url = f"{url.rstrip('/')}/api/v1/public/tenants/{tenant}/client/bootstrap"
    lock = Lock(path.with_suffix(".lock"))
    try:
        reply = asyncio.run(
            fetch_json("GET", url, source.token_env, source.timeout, most_values=None)
        )
        catalog = read_catalog(reply)
        lock.acquire()  # Or a slower process could put an older catalog over a newer one.
        held = cached(source)
        if reason := why_not_taken(catalog, held.catalog if held else None, source.tenant):
            raise CatalogError(reason)
        stored = {"format": _FORMAT, "fetchedAt": now().isoformat(), "catalog": catalog.data}
        replace_file(str(path), json.dumps(stored).encode(), read_only=True)
    except WebError as error:
        return str(error)
    except CatalogError as error:
        return redacted(f"The catalog was not taken. {error}", [source.token_env])
    except OSError as error:
        return f"The catalog could not be stored ({error})."
    finally:
        lock.release()
    return None
