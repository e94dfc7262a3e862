"""The roots that enabled plugins add to Claude Code's view."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath

from skillsight_model.hosts.host import Scan
from skillsight_model.hosts.parsers.settings_files import (
    SettingsFiles,
    Table,
    strings,
    table,
    tables,
)
from skillsight_model.machine import Place, relative
from skillsight_model.skills.roots import Level, Root, RootKind


def plugin_roots(
    place: Place, store: PurePath, enabled: Iterable[str]
) -> Iterator[tuple[Root, Scan]]:
    """For each `plugin@marketplace` that is installed, its skills and its commands."""
    reader = SettingsFiles(place.files)
    for plugin in enabled:
        name, _, market_name = plugin.partition("@")
        market = table(reader.table(store / "known_marketplaces.json"), market_name)
        if not isinstance(market.get("installLocation"), str):
            continue
        market_folder = place.machine.path(market["installLocation"])
        offered = tables(
            reader.table(market_folder / ".claude-plugin/marketplace.json").get("plugins")
        )
        entry = next((offer for offer in offered if offer.get("name") == name), {})
        source = entry.get("source")
        # A marketplace that is a local folder is read in place, not from the installed copy.
        if table(market, "source").get("source") == "directory" and isinstance(source, str):
            folder: PurePath | None = place.machine.resolve(source, market_folder)
        else:
            installs = table(reader.table(store / "installed_plugins.json"), "plugins").get(plugin)
            folder = _installed(place, tables(installs))
        if folder:
            manifest = reader.table(folder / ".claude-plugin/plugin.json")
            namespace = next(iter(strings(manifest.get("name"))), name)
            for path, kind in _folders(place, folder, entry, manifest):
                root_id = f"plugin@{plugin}/{relative(path, folder)}"
                scan = Scan(str(path), namespace=namespace)
                root = Root(str(path), Level.CONFIG, root_id, kind, listed=False)
                yield root, scan._replace(depths=range(2)) if kind is RootKind.SKILLS else scan


def _installed(place: Place, installs: list[Table]) -> PurePath | None:
    here = {None, *map(str, place.project())}
    for install in installs:
        project = next(iter(strings(install.get("projectPath"))), None)
        if project in here and isinstance(install.get("installPath"), str):
            return place.machine.path(install["installPath"])
    return None


def _folders(
    place: Place, folder: PurePath, entry: Table, manifest: Table
) -> Iterator[tuple[PurePath, RootKind]]:
    """Named skills add to `skills/`; named commands replace `commands/`."""
    skills, commands = (
        [*strings(manifest.get(key)), *strings(entry.get(key))] for key in ("skills", "commands")
    )
    # Plugins that share their marketplace's top folder each take only the skills that they name.
    if not (entry.get("source") in ("./", ".") and entry.get("skills")):
        skills.insert(0, "skills")
    for written in skills:
        yield place.machine.resolve(written, folder), RootKind.SKILLS
    for written in commands or ["commands"]:
        yield place.machine.resolve(written, folder), RootKind.COMMANDS
