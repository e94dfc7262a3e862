"""Roots are the folders that hold skills. A location is one way from a root to a file."""

from enum import Enum, StrEnum
from typing import NamedTuple

SKILL_FILE = "SKILL.md"
USUAL_FOLDERS = frozenset({"scripts", "references", "assets"})
"""Those that the Agent Skills specification suggests for a skill's other files."""


class Level(StrEnum):
    """Strongest first."""

    PROJECT = "project"
    HOME = "home"
    CONFIG = "config"
    BUILTIN = "builtin"


class RootKind(Enum):
    SKILLS = "skills"
    COMMANDS = "commands"
    """Each Markdown file counts as a skill. The root may be one such file."""
    LOOSE = "loose"
    """A workspace folder or a named path, for the skills in it that lie in no root."""


class Spare(Enum):
    """Marks a root that holds copies which are only sometimes worth showing."""

    ON_OFFER = "on offer"
    """A plugin that was never installed. It matters if there is no other copy."""
    LEFT_OVER = "left over"
    """Another version or checkout, or a plugin's unread part. It matters if its text differs."""


class Command(NamedTuple):
    """One command that a plugin's manifest declares by name."""

    name: str
    description: str
    text: str = ""
    """All of it, if the manifest spells it out and there is no file."""


class Root(NamedTuple):
    path: str
    level: Level
    id: str
    """The middle part of a key. Unique in its level."""
    kind: RootKind = RootKind.SKILLS
    listed: bool = True
    """Whether the workspace view includes it. Other roots matter to some agent only."""
    source: str = ""
    """The ecosystem to show. It never enters priority."""
    owner: str | None = None
    """The agent whose dialect counts here."""
    row: str = ""
    """Its row in the ordered table of roots, such as `.claude`. Empty for a configured path."""
    start: str = ""
    """The folder from which an agent would reach this root."""
    distance: int = 0
    """How many folders above `start` it lies."""
    rank: int = 0
    """Its place among all roots, strongest first."""
    command: Command | None = None
    """Set if the root is just this command."""
    spare: Spare | None = None
    plugin_folder: str = ""
    """The folder of the plugin that brings this root."""
    loose_markdown: bool = False
    """Whether some agent takes any Markdown file in its subfolders for a skill."""
    plugin_id: str = ""
    """Of the plugin that brings this root."""


class Location(NamedTuple):
    root: Root
    path: str
    """The file as reached, with links unresolved."""
    real: str
    folder: str
    """The path from the root to the skill, with forward slashes; `.` for the root itself."""
    folder_name: str
    file_name: str = SKILL_FILE
    linked_file: bool = False
    """Whether the file itself is a link, as opposed to a folder above it."""
    linked_folder: bool = False
    """Whether the skill's own folder is a link."""
    via_link: bool = False
    nested: bool = False
    """Whether it lies inside another skill."""

    @property
    def key(self) -> str:
        """`pdf.md` can lie beside `pdf/SKILL.md`. The one that is unusual there names its file."""
        is_commands = self.root.kind is RootKind.COMMANDS
        if self.file_name == SKILL_FILE:
            return f"{self.folder_key}/{SKILL_FILE}" if is_commands else self.folder_key
        is_lone_file = not is_commands and self.depth < len(self.parts)
        return f"{self.folder_key}.md" if is_lone_file else self.folder_key

    @property
    def folder_key(self) -> str:
        """It stands for the key wherever no other skill has it."""
        return f"{self.root.level}:{self.root.id}:{self.folder}"

    @property
    def parts(self) -> list[str]:
        return [] if self.folder == "." else self.folder.split("/")

    @property
    def depth(self) -> int:
        """How many folders below the root the file lies. A loose file's `parts` end in itself."""
        below = self.path[len(self.root.path) + 1 :]
        return below.count("/") + below.count("\\")

    @property
    def misnamed(self) -> bool:
        return self.file_name != SKILL_FILE and self.root.kind is not RootKind.COMMANDS
