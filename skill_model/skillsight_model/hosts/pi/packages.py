"""The packages that Pi's settings name, and where their skills are once they are installed."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, strings, table
from skillsight_model.hosts.pi.filters import Patterns, is_glob, sign_of
from skillsight_model.machine import Place
from skillsight_model.skills.roots import SKILL_FILE

_NPM = r"npm:\s*(@?[^@]+)(?:@.+)?"
_GIT = r"(?:git:(?!//)(?:\w+://)?|(?:https?|ssh|git)://)(?:\w+@)?([^/:]+)(?::\d+)?[/:]([^@#]+).*"
_RESOURCES = ("extensions", "skills", "prompts", "themes")


class Package(NamedTuple):
    id: str
    folder: PurePath
    roots: tuple[PurePath, ...]
    patterns: tuple[Patterns, ...]
    gate: Gate | None


def packages(place: Place, base: PurePath, settings: Table) -> Iterator[Package]:
    """An entry is a source, or a table with a `source` and patterns for its `skills`."""
    entries, file = settings.get("packages"), place.quote(base / "settings.json")
    for entry in entries if isinstance(entries, list) else ():
        for source in strings(table(entry).get("source", entry))[:1]:
            package_id, folder = installed(place, base, source)
            manifest = table(SettingsFiles(place.files).table(folder / "package.json"), "pi")
            declares = isinstance(entry, str) and any(key in manifest for key in _RESOURCES)
            paths = strings(manifest.get("skills", [] if declares else "skills"))
            chosen, gate = table(entry).get("skills"), None
            if chosen == []:
                reason = f"{file} takes no skill from its package."
                gate = Gate(reason, "Remove the empty list under `skills` there.", "disabled")
            own = tuple(filter(sign_of, paths))
            patterns = (
                Patterns(own, folder, place.quote(folder / "package.json")),
                Patterns(tuple(strings(chosen)), folder, file),
            )
            roots = (_root(place, folder, path) for path in paths if path not in own)
            yield Package(package_id, folder, tuple(dict.fromkeys(roots)), patterns, gate)


def installed(place: Place, base: PurePath, source: str) -> tuple[str, PurePath]:
    """What tells a package from others, whatever its version, and its folder."""
    if npm := re.fullmatch(_NPM, source):
        return npm[1], place.machine.resolve(f"npm/node_modules/{npm[1]}", base)
    if git := re.fullmatch(_GIT, source):
        address = f"{git[1]}/{git[2].removesuffix('.git')}"
        return address, place.machine.resolve(f"git/{address}", base)
    folder = place.machine.resolve(source.strip(), base)
    return folder.as_posix().strip("/"), folder


def _root(place: Place, package: PurePath, written: str) -> PurePath:
    """For a glob this is the folder in which it starts."""
    fixed = takewhile(lambda part: not is_glob(part) and part != SKILL_FILE, written.split("/"))
    return place.machine.resolve("/".join(fixed), package)
