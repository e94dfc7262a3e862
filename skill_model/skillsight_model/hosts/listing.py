"""How an agent tells its model of the skills. `workspace.listings` works out what that leaves."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from skillsight_model.hosts.usage import Usage
from skillsight_model.skills.roots import Location

_PUNCTUATION = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_PUNCTUATION_FIRST = str.maketrans(_PUNCTUATION, "".join(map(chr, range(len(_PUNCTUATION)))))


class Entry(NamedTuple):
    """One skill that wants a place in the listing."""

    name: str
    description: str
    location: Location | None = None
    """None for one of the agent's own skills, of whose description only the length is known."""
    rank: int = 0
    """Its root's place in the agent's order."""
    plugin: str = ""
    also: str = ""
    """What else its line holds, such as a second name or a short path."""
    name_only: bool = False
    """Whether a setting keeps its description out."""
    brief: str = ""
    """What a crowded listing keeps of its description, in an agent that has a rule for that."""


class Draft(NamedTuple):
    """A listing before anything is cut."""

    entries: Sequence[Entry]
    heading: str = ""
    heading_size: int = 0
    """How much of the budget is gone before the first entry."""


class Budget(NamedTuple):
    characters: int
    model: str | None = None
    assumption: str = ""
    """What the figure rests on, to follow "That assumes"."""
    enlarge: Callable[[int], str] | None = None
    """How to get a budget of so many characters, as a clause. Empty if there is no way."""


class ByModel(Protocol):
    def __call__(self, named: str | None, /) -> Budget:
        """The budget with the model that the user names, or else with the one that is set."""


class Arrange(Protocol):
    def __call__(self, entries: Sequence[Entry], /) -> Draft: ...


Kept = list[str | None]
"""For each entry, what is left of its description. None if even its name is left out."""


def built_in(name: str, characters: int) -> Entry:
    return Entry(name, "x" * characters)


def bullet(entry: Entry, description: str) -> str:
    return f"- {entry.name}: {description}" if description else f"- {entry.name}"


def escaped(text: str) -> str:
    """Text as it stands inside an XML element or attribute."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;").replace("'", "&apos;")


def xml_entry(entry: Entry, description: str) -> str:
    path = entry.location.path if entry.location else "&lt;built-in&gt;"
    return (
        f"  <skill>\n    <name>{entry.name}</name>\n    <description>{description}</description>\n"
        f"    <location>{path}</location>\n  </skill>"
    )


def escaped_xml_entry(entry: Entry, description: str) -> str:
    return xml_entry(entry._replace(name=escaped(entry.name)), escaped(description))


def with_line_break(line: str) -> int:
    return len(line) + 1


def alphabetical(name: str) -> tuple[str, str]:
    """A sort key for the order of JavaScript's `localeCompare`, as far as names go."""
    letters = name
    if not name.isascii():
        parts = unicodedata.normalize("NFD", name)
        letters = "".join(part for part in parts if not unicodedata.combining(part))
    return letters.lower().translate(_PUNCTUATION_FIRST), name.swapcase()


def by_root(entries: Sequence[Entry]) -> Draft:
    """The strongest root first, and by name within each."""
    return Draft(sorted(entries, key=lambda entry: (entry.rank, alphabetical(entry.name))))


def by_name(entries: Sequence[Entry]) -> Draft:
    """In alphabetical order, and each name once."""
    named = {entry.name: entry for entry in entries}
    return Draft([named[name] for name in sorted(named, key=alphabetical)])


def until_full(listing: "Listing", entries: Sequence[Entry], room: int, usage: Usage) -> Kept:
    """Whole entries until one does not fit. From there on bare names, which cost nothing."""
    kept: Kept = []
    for entry in entries:
        room -= listing.size_of(entry, entry.description)
        kept.append(entry.description if room >= 0 else "")
    return kept


def names_that_fit(listing: "Listing", entries: Sequence[Entry], room: int, usage: Usage) -> Kept:
    """No description at all, and only the names for which there is still room."""
    kept: Kept = []
    for entry in entries:
        size = listing.size_of(entry, "")
        kept.append("" if size <= room else None)
        room -= size if size <= room else 0
    return kept


class Listing(NamedTuple):
    """The defaults describe an agent that shows every description whole.

    A setup is compared with the one before it, so each function here must be equal to itself from
    call to call: a function of a module or a named tuple, never a lambda or a `partial`.
    """

    descriptions: bool = True
    """False if it lists names only."""
    how_to_describe: str = ""
    """How to have it list descriptions after all, as a clause."""
    entry_characters: int | None = None
    """Where it cuts each description, with the `ellipsis` counted in."""
    ellipsis: str = ""
    most_skills: int | None = None
    budget: int | ByModel | None = None
    """The characters that all entries share."""
    share: Callable[["Listing", Sequence[Entry], int, Usage], Kept] = until_full
    """What it keeps when they do not fit…"""
    sharing: str = "the skills that come last keep only their names"
    """…and that rule in a user's words."""
    builtins: tuple[Entry, ...] = ()
    """Its own skills, which take room too. They come first in what `arrange` gets."""
    arrange: Arrange = by_root
    line: Callable[[Entry, str], str] = bullet
    """An entry's text, given what is left of its description."""
    size: Callable[[str], int] = with_line_break
    """How much of the budget such a text takes."""
    utf16: bool = False
    """Whether `entry_characters` counts an emoji as two, as JavaScript does."""

    def size_of(self, entry: Entry, description: str) -> int:
        return self.size(self.line(entry, description))

    def description_of(self, entry: Entry) -> str:
        """All that an entry can show, however much room there is."""
        text, limit = entry.description, self.entry_characters
        if entry.name_only or not self.descriptions:
            return ""
        if limit is None or 2 * len(text) <= limit:
            return text
        encoding, width = ("utf-16-le", 2) if self.utf16 else ("utf-32-le", 4)
        units = text.encode(encoding, "surrogatepass")
        if len(units) <= limit * width:
            return text
        head = units[: max(0, limit - len(self.ellipsis)) * width]
        return head.decode(encoding, "replace") + self.ellipsis


class Commands(NamedTuple):
    """The built-in commands of an agent that also offers each skill as `/name`."""

    replaced: frozenset[str] = frozenset()
    """Those that a skill of the same name hides."""
    aliases: frozenset[str] = frozenset()
    """Second names that a skill takes over. The command is still there under its first."""
    kept: frozenset[str] = frozenset()
    """Those that stay, so that a skill of the same name cannot be called by it."""
