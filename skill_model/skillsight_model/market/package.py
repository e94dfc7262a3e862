"""One skill as it was fetched."""

import re
from typing import NamedTuple

from skillsight_model.market.files import Files, with_unix_lines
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

    @property
    def size(self) -> int:
        return sum(len(file.data) for file in self.files.values())

    def as_in(self, installed: Files) -> Files:
        """Its files, less those that a folder lacks because `skills` never copies them."""
        return {
            name: file
            for name, file in self.files.items()
            if name in installed or not _LEFT_OUT_BY_SKILLS.search(name)
        }

    def is_installed_as(self, installed: Files) -> bool:
        """Whether a folder is an untouched copy."""
        ours, theirs = (
            content_hash(with_unix_lines(side)) for side in (self.as_in(installed), installed)
        )
        return ours == theirs
