"""Where Hermes looks for skills, what turns them off, and how it lists them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from skillsight_model.hosts.hermes.dialect import front_matter
from skillsight_model.hosts.host import Scan, Setup, Switches
from skillsight_model.hosts.listing import Commands, Draft, Entry, Listing, bullet
from skillsight_model.hosts.parsers.settings_files import SettingsFiles
from skillsight_model.hosts.switches import names_at, turned_off
from skillsight_model.hosts.table import hermes_home
from skillsight_model.machine import Machine, Place
from skillsight_model.skills.roots import Level, Root
from skillsight_model.skills.skill import SkillFile

_SKIPPED_FOLDERS = """
    .archive .git .github .hub .mypy_cache .nox .pytest_cache .ruff_cache .tox .venv __pycache__
    node_modules site-packages venv
"""
_COMMANDS = """
    agents approve background bg blueprint bp branch browser btw bundles busy clear codex-runtime
    commands compact compose compress config copy cron curator debug deny exit fast footer fork
    gateway generate-pet goal handoff hatch help history image indicator insights journey kanban
    learn learning memory memory-graph moa model new paste personality pet platform platforms
    plugins profile prompt q queue quit reasoning redraw reload reload-mcp reload-skills reset
    restart resume retry rollback save sb sessions set-home sethome skills skin snap snapshot start
    status statusbar steer stop subgoal subscription suggest suggestions tasks timestamps title
    tools toolsets topic topup ts undo update upgrade usage v verbose version voice whoami yolo
"""
_PLATFORMS = {"macos": "darwin", "windows": "win32"}


def setup(place: Place) -> Setup:
    machine, own = place.machine, hermes_home(place.machine)
    reader = SettingsFiles(place.files, "Hermes ignores all of it. Correct it.")
    config = reader.table(own / "config.yaml", "YAML")
    is_moved = own != machine.home / ".hermes"
    roots = [Root(str(own / "skills"), Level.HOME, "hermes-home" if is_moved else "hermes")]
    roots += [
        Root(str(machine.resolve(_expanded(path, machine), own)), Level.CONFIG, "path")
        for path in names_at(config, "skills.external_dirs")
    ]
    skipped = frozenset(_SKIPPED_FOLDERS.split())
    return Setup(
        scans=tuple(Scan(root.path, reserved=skipped) for root in roots),
        roots=tuple(roots),
        switches=Switches(turned_off(own / "config.yaml", config, "skills.disabled")),
        unread=((str(machine.home / ".hermes/skills"), "HERMES_HOME"),) if is_moved else (),
        findings=tuple(reader.findings),
        listing=Listing(entry_characters=60, ellipsis="...", arrange=_by_category, line=_line),
        commands=Commands(kept=frozenset(_COMMANDS.split())),
        requirements=_Platforms(machine.platform),
    )


def _expanded(path: str, machine: Machine) -> str:
    return re.sub(r"\$\{?(\w+)\}?", lambda named: machine.env.get(named[1], named[0]), path)


class _Platforms(NamedTuple):
    platform: str

    def unmet(self, file: SkillFile) -> str:
        values = front_matter(file.document)[0] if "platforms" in file.document.text else {}
        if not (wanted := values.get("platforms")):
            return ""
        current = _PLATFORMS.get(self.platform, self.platform)
        for item in wanted if isinstance(wanted, list) else [wanted]:
            word = str(item).lower().strip()
            if current.startswith(_PLATFORMS.get(word, word)):
                return ""
        return f"its `platforms` leaves out `{self.platform}`"


def _by_category(entries: Sequence[Entry]) -> Draft:
    """The folders above a skill are its category. One that has none is a category by itself."""

    def place_in_listing(entry: Entry) -> tuple[str, str]:
        parts = entry.location.parts if entry.location else []
        return "/".join(parts[:-1] or parts) or "general", entry.name

    return Draft(sorted(entries, key=place_in_listing))


def _line(entry: Entry, description: str) -> str:
    return f"    {bullet(entry, description)}"
