"""The roots that one plugin adds: its skills and its commands, in each form that it can give."""

from collections.abc import Iterator
from pathlib import PurePath
from urllib.parse import quote

from skillsight_model.hosts.claude_code.folders import MANIFEST, NO_COMMANDS
from skillsight_model.hosts.claude_code.plugins.manifest import IN_SKILLS_ROOT, Plugin
from skillsight_model.hosts.host import ANY_DEPTH, ONE_FOLDER, ROOT_ITSELF, Scan, Searched
from skillsight_model.hosts.parsers.settings_files import Table, strings, table
from skillsight_model.hosts.plugins import plugin_root
from skillsight_model.machine import Place
from skillsight_model.skills.roots import SKILL_FILE, Command, RootKind


def components(place: Place, plugin: Plugin) -> list[Searched]:
    """Strongest first: in a plugin, a command beats a skill of its name."""
    return [*_commands(place, plugin), *_skills(place, plugin)]


def search_of(place: Place, plugin: Plugin, path: PurePath, kind: RootKind) -> Searched:
    scan = Scan(
        str(path),
        namespace=plugin.name,
        gate=plugin.gate,
        switchable=False,
        confined_to=str(place.files.real(plugin.boundary)) if plugin.boundary else "",
    )
    return plugin_root(plugin.id, plugin.folder, path, kind), scan


def _resolved(place: Place, plugin: Plugin, written: object) -> list[PurePath]:
    return [place.machine.resolve(text, plugin.folder) for text in strings(written)]


def _inside(place: Place, plugin: Plugin, written: object) -> list[PurePath]:
    """Those of the written paths that exist and do not leave the plugin."""
    paths = _resolved(place, plugin, written)
    return [
        path for path in paths if path.is_relative_to(plugin.folder) and place.files.exists(path)
    ]


def _skills(place: Place, plugin: Plugin) -> Iterator[Searched]:
    for folder in skill_folders(place, plugin):
        root, scan = search_of(place, plugin, folder, RootKind.SKILLS)
        is_skill = place.files.exists(folder / SKILL_FILE)
        yield root, scan._replace(depths=ROOT_ITSELF if is_skill else ONE_FOLDER)


def skill_folders(place: Place, plugin: Plugin) -> list[PurePath]:
    """Named folders add to `skills/`. A folder that has a SKILL.md is one skill and no more."""
    from_entry = _inside(place, plugin, plugin.entry.get("skills"))
    shares_top = _shares_its_marketplaces_top(place, plugin)
    if shares_top and plugin.folder not in from_entry:
        return from_entry
    default = _inside(place, plugin, "skills")
    names_skills = "skills" in plugin.manifest.fields if plugin.manifest else from_entry
    if not default and not names_skills and _inside(place, plugin, SKILL_FILE):
        default = [plugin.folder]
    from_manifest = [] if shares_top else _inside(place, plugin, plugin.fields.get("skills"))
    folders = [*default, *from_manifest, *from_entry]
    # The top of a plugin among the skills is left to the scan of that root.
    is_among_skills = plugin.id.endswith(IN_SKILLS_ROOT)
    return [folder for folder in folders if not (is_among_skills and folder == plugin.folder)]


def _shares_its_marketplaces_top(place: Place, plugin: Plugin) -> bool:
    """Such a plugin's entry picks its skills, unless all that it names is missing."""
    if plugin.entry.get("source") not in ("./", "."):
        return False
    named = _resolved(place, plugin, plugin.entry.get("skills"))
    return any(not path.is_relative_to(plugin.folder) or place.files.exists(path) for path in named)


def _commands(place: Place, plugin: Plugin) -> Iterator[Searched]:
    """The manifest's commands replace `commands/`, and the entry's add to either."""
    own = plugin.manifest.fields if plugin.manifest else {}
    for declared in (own.get("commands", "commands"), plugin.entry.get("commands")):
        for path in _inside(place, plugin, declared):
            yield _command_path(place, plugin, path)
        for name in table(declared):
            fields = table(declared, name)
            # Only a manifest can spell a command out.
            if "source" in fields or declared is own.get("commands"):
                yield from _named_command(place, plugin, name, fields)


def _command_path(place: Place, plugin: Plugin, path: PurePath) -> Searched:
    root, scan = search_of(place, plugin, path, RootKind.COMMANDS)
    depths = ROOT_ITSELF if place.files.exists(path / SKILL_FILE) else ANY_DEPTH
    return root, scan._replace(
        depths=depths, reserved=NO_COMMANDS, linked_files=False, inside_skills=False
    )


def _named_command(place: Place, plugin: Plugin, name: str, fields: Table) -> Iterator[Searched]:
    command = Command(name, "".join(strings(fields.get("description"))))
    for path in _inside(place, plugin, fields.get("source")):
        root, scan = _command_path(place, plugin, path)
        yield root._replace(command=command if place.files.is_file(path) else None), scan
    for text in filter(None, strings(fields.get("content"))):
        path = plugin.folder / f"{MANIFEST}#{quote(name, safe='', errors='replace')}"
        root, scan = search_of(place, plugin, path, RootKind.COMMANDS)
        yield root._replace(command=command._replace(text=text)), scan._replace(confined_to="")
