"""How Pi's switch is written: `-path` in the settings of the scope that brings the skill."""

from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.host import Exposure
from skillsight_model.hosts.levers import (
    Change,
    Lever,
    Reach,
    Switchable,
    Switchboard,
    SwitchFile,
    append,
    discard,
    is_one_of,
)
from skillsight_model.hosts.parsers.settings_files import Table, strings, table
from skillsight_model.hosts.pi.packages import installed
from skillsight_model.machine import Place, relative
from skillsight_model.skills.roots import Level


def switchboard(place: Place) -> Switchboard:
    machine = place.machine
    own = machine.variable_path("PI_CODING_AGENT_DIR") or machine.home / ".pi/agent"
    project = SwitchFile(place.start / ".pi/settings.json", Reach.PROJECT)
    user = SwitchFile(own / "settings.json", Reach.USER)
    by_level = {Level.PROJECT: [project], Level.HOME: [user]}

    def levers(skill: Switchable) -> Iterator[Lever]:
        root, path = skill.location.root, machine.path(skill.location.path)
        for file in by_level.get(root.level, [project, user]):
            if root.plugin_folder:
                package = machine.path(root.plugin_folder)
                yield _in_package(place, package, _patterns(file, path, package))
            else:
                base = machine.path(root.path).parent if root.level in by_level else None
                yield _patterns(file, path, base or file.path.parent)

    return levers


def _patterns(file: SwitchFile, path: PurePath, base: PurePath) -> Lever:
    """`+path` overrules a glob that excludes the skill."""
    written = relative(path, base) if path.is_relative_to(base) else path.as_posix()
    spellings = [
        f"{sign}{text}"
        for at in (path, path.parent)
        for sign in "-!"
        for text in (relative(at, base), f"./{relative(at, base)}", at.as_posix())
    ]
    positions = {
        Exposure.OFF: append(["skills"], f"-{written}"),
        Exposure.ON: append(["skills"], f"+{written}"),
    }
    cleared = discard(["skills"], is_one_of(*spellings, f"!{path.parent.name}"))
    return Lever(file, positions, cleared)


def _in_package(place: Place, package: PurePath, lever: Lever) -> Lever:
    """The same lever, in the package's own entry. That is a bare source while it has no pattern."""

    def in_entry(inner: Change) -> Change:
        def change(values: Table) -> None:
            entries = values.get("packages")
            for index, entry in enumerate(entries) if isinstance(entries, list) else ():
                source = "".join(strings(table(entry).get("source", entry))[:1])
                if source and installed(place, lever.file.path.parent, source)[1] == package:
                    was = table(entry) or {"source": source}
                    inner(now := dict(was))
                    if now != was:
                        values["packages"][index] = source if len(now) == 1 else now

        return change

    positions = {exposure: in_entry(change) for exposure, change in lever.positions.items()}
    return lever._replace(positions=positions, clear=in_entry(lever.clear))
