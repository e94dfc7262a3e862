"""Where Kimi Code looks for skills. Of a repository it reads the top folder only."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from skillsight_model.hosts.host import NOWHERE, ROOT_ITSELF, Gate, Scan, Searched, Setup
from skillsight_model.hosts.listing import Draft, Entry, Listing, alphabetical, built_in, bullet
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, strings, tables
from skillsight_model.hosts.plugins import plugin_root
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Level, Root
from skillsight_model.wording import code

_SCAN = Scan("", range(1, 10), inside_skills=False, loose_files=ROOT_ITSELF)
_MANIFESTS = ("kimi.plugin.json", ".kimi-plugin/plugin.json")
_BUILTINS = tuple(
    built_in(name, 250) for name in ("check-kimi-code-docs", "update-config", "write-goal")
)


def setup(place: Place) -> Setup:
    machine, top = place.machine, place.project()[-1]
    usual = machine.home / ".kimi-code"
    own = machine.variable_path("KIMI_CODE_HOME") or usual
    reader = SettingsFiles(place.files, "Kimi Code cannot use it. Correct it.")
    config = reader.table(own / "config.toml", "TOML")
    folders = (top / ".kimi-code", top / ".agents", own, machine.home / ".agents")
    extra = [machine.resolve(path, top) for path in strings(config.get("extra_skill_dirs"))]
    plugins = list(_plugins(place, reader, own / "plugins/installed.json"))
    moved = [Root(str(own / "skills"), Level.HOME, "kimi-code-home")] if own != usual else []
    paths = (*(folder / "skills" for folder in folders), *extra)
    return Setup(
        scans=(*(_SCAN._replace(root=str(path)) for path in paths), *(scan for _, scan in plugins)),
        roots=(
            *moved,
            *(Root(str(path), Level.CONFIG, "path") for path in extra),
            *(root for root, _ in plugins),
        ),
        unread=((str(usual / "skills"), "KIMI_CODE_HOME"),) if moved else (),
        findings=tuple(reader.findings),
        listing=Listing(
            entry_characters=250,
            ellipsis="...",
            utf16=True,
            builtins=_BUILTINS,
            arrange=_by_scope,
            line=_line,
        ),
    )


def _plugins(place: Place, reader: SettingsFiles, record: PurePath) -> Iterator[Searched]:
    for plugin in tables(reader.table(record).get("plugins")):
        name, gate = str(plugin.get("id")), None
        if not plugin.get("enabled"):
            reason = f"{place.quote(record)} turns the plugin {code(name)} off."
            gate = Gate(reason, "Turn it on under `/plugins` in Kimi Code.", "disabled")
        for written in strings(plugin.get("root")):
            folder = place.machine.resolve(written, record.parent)
            for path, scan in _declared(place, reader, folder):
                root = plugin_root(f"kimi:{name}", folder, path)
                yield root, scan._replace(root=root.path, gate=gate, bundle=name)


def _declared(
    place: Place, reader: SettingsFiles, plugin: PurePath
) -> Iterator[tuple[PurePath, Scan]]:
    """A manifest that names no folder of skills makes its plugin one skill."""
    manifest = next(filter(place.files.exists, (plugin / name for name in _MANIFESTS)), None)
    fields = reader.table(manifest) if manifest else {}
    if not fields.get("name"):
        return
    if "skills" not in fields:
        yield plugin, _SCAN._replace(depths=ROOT_ITSELF, loose_files=NOWHERE)
    for written in strings(fields.get("skills")):
        path = place.machine.resolve(written, plugin)
        if written.startswith("./") and path.is_relative_to(plugin):
            yield path, _SCAN._replace(depths=range(_SCAN.depths.stop))


def _by_scope(entries: Sequence[Entry]) -> Draft:
    """The project's, the user's, the further ones and its own. A user's skill replaces its own."""
    levels = list(Level)

    def position(entry: Entry) -> tuple[int, tuple[str, str]]:
        level = entry.location.root.level if entry.location else Level.BUILTIN
        return levels.index(level), alphabetical(entry.name)

    return Draft(sorted({entry.name.lower(): entry for entry in entries}.values(), key=position))


def _line(entry: Entry, description: str) -> str:
    path = entry.location.path if entry.location else f"builtin://{entry.name}"
    return f"{bullet(entry, description)}\n  Path: {path}"
