"""One skill as it was fetched."""

import re
from typing import NamedTuple

from skillsight_model.market.files import Files, with_unix_lines
from skillsight_model.market.gh_skill import before_rewriting
from skillsight_model.market.hashes import content_hash
from skillsight_model.market.sources import Source

_LEFT_OUT_BY_SKILLS = re.compile(r"(^|/)(metadata\.json$|__pypackages__/)")


class Package(NamedTuple):
    name: str
    source: Source
    """Except on a site, its `path` is the skill's folder."""
    files: Files
    """What is installed. Links are replaced by what they lead to."""
    original: Files
    """What the source has, and the locks' hashes cover."""
    commit: str | None = None
    digest: str | None = None
    artifact: str = ""
    """The URL that a site's index gave for it."""
    plugin: str | None = None
    marketplace: Source | None = None
    """Set if that is another source, which says which version of the plugin is current."""
    tree: str | None = None
    """git's own id for the folder. A checkout's files may give another, as with `eol=crlf`."""

    @property
    def size(self) -> int:
        return sum(len(file.data) for file in self.files.values())

    @property
    def broken_links(self) -> list[str]:
        """The links that are left out, as they lead to nothing."""
        links = (name for name, file in self.original.items() if file.is_link)
        paths = [f"{name}/" for name in self.files]
        return [link for link in links if not any(path.startswith(f"{link}/") for path in paths)]

    def as_in(self, installed: Files) -> Files:
        """Its files, less those that a folder lacks because `skills` never copies them."""
        return {
            name: file
            for name, file in self.files.items()
            if name in installed or not _LEFT_OUT_BY_SKILLS.search(name)
        }

    def is_installed_as(self, installed: Files) -> bool:
        """Whether a folder is an untouched copy."""
        installed = before_rewriting(installed, self.files)
        ours, theirs = (
            content_hash(with_unix_lines(side)) for side in (self.as_in(installed), installed)
        )
        return ours == theirs
