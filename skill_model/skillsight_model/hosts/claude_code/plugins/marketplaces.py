"""The plugins that came from a marketplace: which folder Claude Code loads for each."""

import re
from collections.abc import Container, Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.claude_code.folders import (
    INSTALLS,
    MARKETPLACE,
    home,
    plugin_store,
    project_key,
)
from skillsight_model.hosts.claude_code.plugins.manifest import (
    IN_SKILLS_ROOT,
    Plugin,
    manifest_in,
    usable_part,
)
from skillsight_model.hosts.claude_code.settings import Settings
from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.parsers.settings_files import (
    SettingsFiles,
    Table,
    strings,
    table,
    tables,
)
from skillsight_model.hosts.parsers.shapes import LIST, TEXT, with_keys
from skillsight_model.machine import Place
from skillsight_model.wording import code

_CATALOG = with_keys(name=TEXT, owner=with_keys(name=TEXT), plugins=LIST)
RESERVED_NAMES = frozenset(
    {
        *("agent-skills", "anthropic-agent-skills", "anthropic-marketplace", "anthropic-plugins"),
        *("claude-code-marketplace", "claude-code-plugins", "claude-community", "life-sciences"),
        *("claude-for-legal", "claude-plugins-community", "claude-plugins-official"),
        *("claude-for-financial-services", "financial-services-plugins", "first-party-plugins"),
        *("healthcare", "knowledge-work-plugins"),
    }
)
_ID_PART = re.compile(r"(?!\.\.?$)[^/\\:\0]+")
"""A plugin's or a marketplace's name becomes a folder's, and may come from a project."""
_ANTHROPICS = re.compile(r"(?i)(?:(?:\w+://)?(?:\w+@)?github\.com[:/])?anthropics/")


class Marketplace(NamedTuple):
    folder: PurePath
    catalog: Table
    in_place: bool
    """Whether it is a local folder, whose plugins are read there and not from the cache."""
    problem: str = ""
    """Why Claude Code cannot use it, as a clause."""


def marketplace_plugins(place: Place, settings: Settings) -> Iterator[Plugin]:
    """Each plugin that is installed or that a setting names, whether it is on or not."""
    records = SettingsFiles(place.files).table(plugin_store(place.machine) / INSTALLS)
    installs = table(records, "plugins")
    return _plugins(
        place, settings, table(settings.layers.value("enabledPlugins")) | installs, installs
    )


def on_offer(place: Place, settings: Settings, known: Container[str]) -> Iterator[Plugin]:
    """The other plugins whose files lie in a marketplace that the user has added."""
    ids = (
        f"{name}@{market_name}"
        for market_name in filter(_ID_PART.fullmatch, _added(place))
        for entry in tables(_marketplace(place, market_name).catalog.get("plugins"))
        for name in strings(entry.get("name"))
    )
    for plugin in _plugins(
        place, settings, (plugin_id for plugin_id in ids if plugin_id not in known), {}
    ):
        yield plugin._replace(gate=_not_installed(plugin.id, "is not installed"))


def _plugins(
    place: Place, settings: Settings, ids: Iterable[str], installs: Table
) -> Iterator[Plugin]:
    marketplaces: dict[str, Marketplace] = {}
    for plugin_id in ids:
        name, _, market_name = plugin_id.rpartition("@")
        is_valid = _ID_PART.fullmatch(name) and _ID_PART.fullmatch(market_name)
        if not is_valid or plugin_id.endswith(IN_SKILLS_ROOT):
            continue
        if market_name not in marketplaces:
            marketplaces[market_name] = _marketplace(place, market_name)
        records = tables(installs.get(plugin_id))
        if plugin := _plugin(place, settings, plugin_id, marketplaces[market_name], records):
            yield plugin


def _added(place: Place) -> Table:
    return SettingsFiles(place.files).table(plugin_store(place.machine) / "known_marketplaces.json")


def _not_installed(plugin_id: str, what: str) -> Gate:
    cure = f"Run {code(f'claude plugin install {plugin_id}', 200)}."
    return Gate(f"The plugin {code(plugin_id)} {what}.", cure, "disabled")


def _marketplace(place: Place, name: str) -> Marketplace:
    store, reader = plugin_store(place.machine), SettingsFiles(place.files)
    known = table(_added(place), name)
    source = table(known, "source")
    folder = _recorded(place, known.get("installLocation"), "marketplaces", name)
    if folder is None:
        return Marketplace(store / "marketplaces" / name, {}, False, "has not been added")
    catalog = reader.table(folder / MARKETPLACE)
    marketplace = Marketplace(folder, catalog, source.get("source") == "directory")
    if name in RESERVED_NAMES and not _ANTHROPICS.match(
        str(source.get("repo") or source.get("url"))
    ):
        return marketplace._replace(problem="has a name that is reserved for Anthropic's own")
    if not _CATALOG.fits(catalog):
        problem = "has no `marketplace.json` with a `name`, an `owner.name` and `plugins`"
        return marketplace._replace(problem=problem)
    return marketplace


def _recorded(place: Place, recorded: object, *ending: str) -> PurePath | None:
    """A path from the store's records. If the store was moved, it is sought in the new place."""
    for text in strings(recorded)[:1]:
        path = place.machine.resolve(text, place.start)
        moved = re.search(rf"/{re.escape('/'.join(ending))}(/[^/]+)?$", text.replace("\\", "/"))
        if moved and not place.files.exists(path):
            return plugin_store(place.machine) / moved[0][1:]
        return path
    return None


def _plugin(
    place: Place, settings: Settings, plugin_id: str, market: Marketplace, records: list[Table]
) -> Plugin | None:
    name, _, market_name = plugin_id.rpartition("@")
    entries = tables(market.catalog.get("plugins"))
    entry = next((entry for entry in entries if entry.get("name") == name), {})
    entry = usable_part(entry, table(market.catalog, "metadata").get("pluginRoot"))
    source = _source_folder(place, market, entry)
    cached = gate = None
    if not (market.in_place and source):
        cached, gate = _cached(place, settings, plugin_id, records, source, entry)
    if not (folder := cached or source):
        return None
    if market.problem or not entry:
        problem = market.problem or "no longer lists it"
        gate = Gate(
            f"The plugin {code(plugin_id)} is not loaded, as its marketplace {problem}.",
            f"Add or update the marketplace {code(market_name)} with `claude plugin marketplace`.",
        )
    return Plugin(
        plugin_id,
        folder,
        manifest_in(place, folder),
        entry,
        gate,
        boundary=market.folder if folder == source else folder,
        newer_source=None if folder == source else source,
    )


def _source_folder(place: Place, market: Marketplace, entry: Table) -> PurePath | None:
    folders = (place.machine.resolve(text, market.folder) for text in strings(entry.get("source")))
    return next((folder for folder in folders if folder.is_relative_to(market.folder)), None)


def _unrecorded(place: Place, cache: PurePath, source: PurePath | None, entry: Table) -> PurePath:
    """The cached copy of the marketplace's version or, if that is not known, the only copy."""
    manifest = source and manifest_in(place, source)
    own = manifest.fields.get("version") if manifest and not manifest.fault else None
    versions = strings([own, entry.get("version")])
    if not versions and not source and "source" in entry:
        orphaned = place.files.folders(cache, holding=".orphaned_at")
        copies = [name for name in place.files.folders(cache) if name not in orphaned]
        versions = copies if len(copies) == 1 else []
    return cache / next(iter(versions), "unknown")


def _cached(
    place: Place,
    settings: Settings,
    plugin_id: str,
    records: list[Table],
    source: PurePath | None,
    entry: Table,
) -> tuple[PurePath | None, Gate | None]:
    """The installed copy, if there is one, and why it does not count here."""
    name, _, market_name = plugin_id.rpartition("@")
    record = next((record for record in records if _applies(place, record)), None)
    if chosen := record or next(iter(records), None):
        folder = _recorded(place, chosen.get("installPath"), "cache", market_name, name)
    else:
        cache = plugin_store(place.machine) / "cache" / market_name / name
        folder = _unrecorded(place, cache, source, entry)
    if folder is None or not place.files.exists(folder):
        return None, _not_installed(plugin_id, "has no installed copy")
    if records and not record:
        return folder, _not_installed(plugin_id, "is installed for another project only")
    if not records and not _vouched_for(place, settings, plugin_id):
        return folder, _not_installed(plugin_id, "is not installed")
    return folder, None


def _applies(place: Place, record: Table) -> bool:
    """An install for one project holds in all of its repository, worktrees included."""
    if record.get("scope") not in ("project", "local"):
        return True
    projects = (
        place.machine.resolve(path, place.start) for path in strings(record.get("projectPath"))
    )
    return any(project_key(place._replace(start=path)) == project_key(place) for path in projects)


def _vouched_for(place: Place, settings: Settings, plugin_id: str) -> bool:
    """A cached copy without a record is taken on the user's word, not on a project's.

    The local settings are the user's word only in a repository, where git can say whose they are.
    """
    projects = [place.start / ".claude/settings.json"]
    if not place.repository():
        projects.append(place.start / ".claude/settings.local.json")
    return any(
        table(values, "enabledPlugins").get(plugin_id) is True
        for path, values in settings.layers.files
        if path not in projects or path.parent == home(place.machine)
    )
