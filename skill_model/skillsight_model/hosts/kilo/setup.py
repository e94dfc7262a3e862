"""Where Kilo looks for skills. Each list here is in its order of reading, so the last wins."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from skillsight_model.hosts.host import Scan, Setup, Switches
from skillsight_model.hosts.listing import Commands, Listing, built_in, by_name, xml_entry
from skillsight_model.hosts.opencode.config import skill_paths
from skillsight_model.hosts.opencode.permissions import Configs, switches
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, table
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Level, Root

FILES = ("kilo.json", "kilo.jsonc", "opencode.json", "opencode.jsonc")
_OWN_FOLDERS = (".kilocode", ".kilo")
_SHARED_FOLDERS = {
    ".claude": ("EXTERNAL_SKILLS", "CLAUDE_CODE", "CLAUDE_CODE_SKILLS"),
    ".agents": ("EXTERNAL_SKILLS",),
}
_COMMANDS = frozenset({"goal", "init", "resume-claude", "resume-codex", "review"})


def setup(place: Place) -> Setup:
    reader = SettingsFiles(place.files, "Kilo ignores all of it. Correct it.")
    folders = list(own_folders(place))
    configs = read_configs(place, reader, [folder for folder, _, _ in folders])
    scans, unread = _shared_roots(place)
    roots = [
        Root(str(folder / leaf), level, root_id + suffix)
        for folder, level, root_id in folders
        for leaf, suffix in (("skill", "-skill"), ("skills", ""))
    ]
    scans += [
        _scan(place, root.path, root.level is Level.PROJECT, hidden_folders=False) for root in roots
    ]
    roots += [
        Root(str(folder / name / "skills"), Level.PROJECT, name[1:])
        for folder in _project_folders(place)
        if folder not in place.project()
        for name in _SHARED_FOLDERS
    ]
    from_project = _paths_come_from_project(place, configs)
    for path in skill_paths(place, configs):
        roots.append(Root(str(path), Level.CONFIG, "path"))
        scans.append(_scan(place, str(path), from_project, hidden_folders=False))
    return Setup(
        scans=tuple(reversed(scans)),
        roots=tuple(roots),
        switches=Switches(switches(place, configs, "KILO_PERMISSION")),
        unread=tuple(unread),
        findings=tuple(reader.findings),
        listing=Listing(builtins=(built_in("kilo-config", 439),), arrange=by_name, line=xml_entry),
        commands=Commands(kept=_COMMANDS),
    )


def _project_folders(place: Place) -> list[PurePath]:
    """In a worktree, the same folders of the main checkout come first."""
    folders, main = place.project(), place.main_checkout()
    twins = [main / folder.relative_to(folders[-1]) for folder in folders] if main else []
    return [*twins, *folders]


def _scan(place: Place, root: str, of_project: bool, hidden_folders: bool = True) -> Scan:
    """What a project brings may not lead out of that project."""
    top, main = place.project()[-1], place.main_checkout()
    path = place.machine.path(root)
    if main and path.is_relative_to(main) and not path.is_relative_to(top):
        top = main
    bound = str(place.files.real(top)) if of_project else ""
    return Scan(root, hidden_folders=hidden_folders, confined_to=bound)


def _shared_roots(place: Place) -> tuple[list[Scan], list[tuple[str, str]]]:
    """The scans of other agents' roots, and those roots that a variable takes away."""
    machine, scans, unread = place.machine, [], []
    for position, folder in enumerate((machine.home, *_project_folders(place))):
        for name, endings in _SHARED_FOLDERS.items():
            root = str(folder / name / "skills")
            if off := list(filter(machine.flag, (f"KILO_DISABLE_{end}" for end in endings))):
                unread.append((root, off[0]))
            else:
                scans.append(_scan(place, root, of_project=position > 0))
    return scans, unread


def own_folders(place: Place) -> Iterator[tuple[PurePath, Level, str]]:
    machine = place.machine
    yield machine.xdg_config() / "kilo", Level.CONFIG, "kilo"
    projects = [] if machine.flag("KILO_DISABLE_PROJECT_CONFIG") else _project_folders(place)
    for folder in (*(folder for folder in projects if folder != machine.home), machine.home):
        level = Level.HOME if folder == machine.home else Level.PROJECT
        yield from ((folder / name, level, name[1:]) for name in _OWN_FOLDERS)
    if extra := machine.variable_path("KILO_CONFIG_DIR"):
        yield extra, Level.CONFIG, "kilo-config-dir"


def read_configs(place: Place, reader: SettingsFiles, own: Sequence[PurePath]) -> Configs:
    machine = place.machine
    projects = () if machine.flag("KILO_DISABLE_PROJECT_CONFIG") else place.project()
    paths = (
        own[0] / "config.json",
        *(own[0] / name for name in FILES),
        *filter(None, [machine.variable_path("KILO_CONFIG")]),
        *(folder / name for name in FILES for folder in reversed(projects)),
        *(folder / name for folder in own[1:] for name in FILES),
    )
    return [(path, reader.table(path, "JSONC")) for path in paths if place.files.exists(path)]


def _paths_come_from_project(place: Place, configs: Configs) -> bool:
    setting = [path for path, config in configs if "paths" in table(config, "skills")]
    return bool(setting) and setting[-1].is_relative_to(place.project()[-1])
