"""The `skills` package, which users run as `npx skills add`. It is no agent, but it installs.

`skillsight install` finds the skills of a source with the same code.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import Protocol

from skillsight_model.faults import fences, fields
from skillsight_model.hosts.claude_code.folders import MANIFEST, MARKETPLACE
from skillsight_model.hosts.host import Clash, Evidence, Host, Reading, Scan, Setup
from skillsight_model.hosts.parsers.js_values import core_value
from skillsight_model.hosts.parsers.npm_yaml import parse_as_npm_yaml
from skillsight_model.hosts.parsers.repeated_keys import fields_or_fault
from skillsight_model.hosts.parsers.settings_files import Table, is_usable, strings, table, tables
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE, Location
from skillsight_model.skills.skill import SkillFile
from skillsight_model.yaml_tree import Mapping, Node

CALL = r"\bskills(@[\w.]+)? add\b"
"""How a README tells its users to run it."""
LOCK = "skills-lock.json"
SKIPPED = frozenset({".git", "node_modules", "dist", "build", "__pycache__"})
DEEPEST = 5
"""How many folders down it looks when the usual places have no skill."""
_AGENTS = """
    agents claude cline codebuddy codex commandcode continue factory github goose grok iflow junie
    kilo kilocode kimchi kiro minimax mux neovate opencode openhands pi posit/assistant qoder roo
    trae windsurf zcode zencoder
"""
AGENT_ROOTS = tuple(f".{agent}/skills" for agent in _AGENTS.split())
_SHELVES = ("skills", "skills/.curated", "skills/.experimental", "skills/.system", *AGENT_ROOTS)
_SHELF_DEPTH = 3
_FRONT_MATTER = re.compile(r"(?s)\ufeff?---\r?\n(.*?)\r?\n---")


class Tree(Protocol):
    """A repository as a clone has it."""

    def is_file(self, path: PurePath) -> bool: ...

    def subfolders(self, folder: PurePath) -> Sequence[str]:
        """Sorted, and without links."""

    def table(self, path: PurePath) -> Table:
        """The object in a JSON file. Empty if there is none."""

    def skills_below(self, folder: PurePath) -> Iterable[PurePath]:
        """Every folder with a SKILL.md that is reached without a link, at least to `DEEPEST`."""


def find_skills(tree: Tree, top: PurePath, is_usable: Callable[[PurePath], bool]) -> list[PurePath]:
    """The skills that it looks at, strongest first. A usable one ends each stage of the search."""
    at_top = [top] if tree.is_file(top / SKILL_FILE) else []
    if at_top and is_usable(top):
        return at_top
    folders = in_usual_places(tree, top)
    if not any(map(is_usable, folders)):
        folders = without_installed(tree, top, (*folders, *anywhere(tree, top)))
    return [*at_top, *folders]


def in_usual_places(tree: Tree, top: PurePath) -> list[PurePath]:
    """Of a skill that a manifest names, it takes the neighbours too."""
    places = [(top, 1), *((top / shelf, _SHELF_DEPTH) for shelf in _SHELVES)]
    for _, folder, paths in _plugins(tree, top):
        beside = (path.parent for path in paths if path != top)
        places += ((place, 1) for place in (*beside, folder / "skills"))
    usual = (skill for place, depth in dict.fromkeys(places) for skill in _walk(tree, place, depth))
    return without_installed(tree, top, usual)


def plugin_names(tree: Tree, top: PurePath) -> dict[PurePath, str]:
    """For each folder that a manifest names as a skill, the plugin under which it is offered."""
    return {path: name for name, _, paths in _plugins(tree, top) if name for path in paths}


def anywhere(tree: Tree, top: PurePath, deepest: int = DEEPEST) -> list[PurePath]:
    ways = {folder: folder.relative_to(top).parts for folder in tree.skills_below(top)}
    near = (folder for folder, way in ways.items() if 0 < len(way) <= deepest)
    return sorted(folder for folder in near if SKIPPED.isdisjoint(ways[folder]))


def without_installed(tree: Tree, top: PurePath, folders: Iterable[PurePath]) -> list[PurePath]:
    """What a repository has itself installed from elsewhere is not its to offer."""
    locked = set(map(folder_name, table(tree.table(top / LOCK), "skills")))
    return [
        folder
        for folder in dict.fromkeys(folders)
        if not (locked and folder_name(folder.name) in locked and in_agent_root(folder, top))
    ]


def in_agent_root(folder: PurePath, top: PurePath) -> bool:
    return f"{folder.relative_to(top).as_posix()}/".startswith(
        tuple(f"{root}/" for root in AGENT_ROOTS)
    )


def _walk(tree: Tree, folder: PurePath, depth: int) -> Iterator[PurePath]:
    for name in tree.subfolders(folder):
        if tree.is_file(folder / name / SKILL_FILE):
            yield folder / name
        elif depth > 1 and name not in SKIPPED:
            yield from _walk(tree, folder / name, depth - 1)


def _plugins(tree: Tree, top: PurePath) -> Iterator[tuple[str, PurePath, list[PurePath]]]:
    """Each local plugin's name, folder and named skills. `pluginRoot` goes before every source."""
    catalog = tree.table(top / MARKETPLACE)
    root = table(catalog, "metadata").get("pluginRoot", "./")
    entries = [
        (entry, (root, entry.get("source", "./"))) for entry in tables(catalog.get("plugins"))
    ]
    for entry, steps in (*entries, (tree.table(top / MANIFEST), ("./",))):
        if (folder := _joined(top, top, *steps)) is not None:
            listed = entry.get("skills")
            paths = (
                (_joined(top, folder, path) for path in listed) if isinstance(listed, list) else ()
            )
            yield "".join(strings(entry.get("name"))), folder, list(filter(None, paths))


def _joined(top: PurePath, base: PurePath, *steps: object) -> PurePath | None:
    """None unless each step starts with `./`, and they end inside the repository."""
    for step in steps:
        if not (isinstance(step, str) and step.startswith("./")) or not is_usable(step):
            return None
        for part in re.split(r"[/\\]", step):
            base = base.parent if part == ".." else base / part
    return base if base.is_relative_to(top) else None


def folder_name(name: str) -> str:
    """The folder that it gives a skill. No name can make it lead elsewhere."""
    return re.sub(r"[^a-z0-9._]+", "-", name.lower()).strip(".-")[:255] or "unnamed-skill"


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    """The name is that of the folder which it installs the skill into."""
    document = file.document
    nodes = _front_matter(document)
    if isinstance(nodes, Fault):
        return Reading(location.folder_name, faults=(nodes,))
    values = {key: core_value(nodes.get(key)) for key in ("name", "description")}
    for key, value in values.items():
        if not value:
            fault = fields.missing(document, key, location.folder_name)
        elif not isinstance(value, str):
            fault = fields.wrong_type(document, key, nodes[key])
        else:
            continue
        return Reading(location.folder_name, faults=(fault,))
    metadata = nodes.get("metadata")
    is_internal = (
        isinstance(metadata, Mapping) and core_value(metadata.values.get("internal")) is True
    )
    off = "`metadata.internal` is true, so it is installed only when named" if is_internal else ""
    return Reading(folder_name(str(values["name"])), str(values["description"]).strip(), off=off)


def _front_matter(document: Document) -> dict[str, Node] | Fault:
    if not (found := _FRONT_MATTER.match(document.text)):
        return fences.not_found(document)
    return fields_or_fault(document, parse_as_npm_yaml(document, found[1], found.start(1)))


HOST = Host(
    id="skills",
    label="`npx skills`",
    version="1.7.4",
    evidence=Evidence.OBSERVED,
    setup=lambda place: Setup(()),
    read=read,
    clash=Clash(ranked=True, rule="gives each name one folder"),
    fields=frozenset({"name", "description", "metadata"}),
    call="",
)
