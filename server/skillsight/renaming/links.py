"""The symbolic links that have to follow a renamed folder."""

import os
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple


class Relink(NamedTuple):
    """One link, with where it lies and what it holds, before and after."""

    path: str
    text: str
    new_path: str
    new_text: str


def relinks(links: Iterable[str], folder: str, new_name: str) -> Iterator[Relink]:
    """A link to the folder that bears the folder's name takes the new name, as the folder does."""

    def renamed(path: str) -> str:
        """The same path, with the new name in each part that is the folder or such a link."""
        parts = PurePath(path).parts
        return str(
            PurePath(
                *(
                    new_name
                    if part == old_name and os.path.realpath(PurePath(base, *parts[:end])) == folder
                    else part
                    for end, part in enumerate(parts, 1)
                )
            )
        )

    old_name = os.path.basename(folder)
    for link in links:
        base, text = os.path.dirname(link), os.readlink(link)
        new_text = text if PurePath(renamed(text)) == PurePath(text) else renamed(text)
        is_named_after = os.path.basename(link) == old_name and os.path.realpath(link) == folder
        if new_text != text or is_named_after:
            yield Relink(link, text, renamed(link), new_text)
