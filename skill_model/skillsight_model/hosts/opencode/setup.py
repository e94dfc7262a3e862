"""Where OpenCode looks for skills."""

from skillsight_model.hosts.host import (
    Scan,
    Setup,
    Switches,
)
from skillsight_model.hosts.listing import Commands, Listing, built_in, by_name, xml_entry
from skillsight_model.hosts.opencode.config import own_folders, projects, read_configs, skill_paths
from skillsight_model.hosts.opencode.permissions import report_unknown_actions, switches
from skillsight_model.hosts.parsers.settings_files import SettingsFiles
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Level, Root

LISTING = Listing(builtins=(built_in("customize-opencode", 386),), arrange=by_name, line=xml_entry)


def setup(place: Place) -> Setup:
    machine = place.machine
    reader = SettingsFiles(place.files, "OpenCode does not start with it. Correct it.")
    configs = read_configs(place, reader)
    report_unknown_actions(reader, configs)
    scans, unread = [], []
    for name, variables in (
        (".claude", ("EXTERNAL_SKILLS", "CLAUDE_CODE", "CLAUDE_CODE_SKILLS")),
        (".agents", ("EXTERNAL_SKILLS",)),
    ):
        paths = [str(folder / name / "skills") for folder in (*place.climb(), machine.home)]
        off = list(filter(machine.flag, (f"OPENCODE_DISABLE_{end}" for end in variables)))
        unread += [(path, off[0]) for path in paths if off]
        scans += [Scan(path) for path in paths if not off]
    if not projects(place):
        unread.append((str(place.start / ".opencode/skills"), "OPENCODE_DISABLE_PROJECT_CONFIG"))

    roots = [
        Root(str(folder / leaf), level, root_id + suffix)
        for folder, level, root_id in own_folders(place)
        for leaf, suffix in (("skills", ""), ("skill", "-skill"))
    ]
    roots += [Root(str(path), Level.CONFIG, "path") for path in skill_paths(place, configs)]
    return Setup(
        scans=(*scans, *(Scan(root.path, hidden_folders=False) for root in roots)),
        roots=tuple(roots),
        switches=Switches(switches(place, configs, "OPENCODE_PERMISSION")),
        unread=tuple(unread),
        findings=tuple(reader.findings),
        listing=LISTING,
        commands=Commands(kept=frozenset({"init", "review"})),
    )
