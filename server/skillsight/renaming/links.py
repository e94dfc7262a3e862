"""The symbolic links that have to follow a renamed folder."""

import os
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from skillsight.workspace.links import link_text


class Relink(NamedTuple):
    """One link, with where it lies and what it holds, before and after."""

    path: str
    text: str
    new_path: str
    new_text: str


def relinks(links: Iterable[str], folder: str, new_name: str) -> Iterator[Relink]:
    """A link to the folder that bears the folder's name takes the new name, as the folder does."""
    for link in links:
        base, text = os.path.dirname(link), link_text(link)
        new_path, new_text = (_renamed(path, base, folder, new_name) for path in (link, text))
        if new_text != text or os.path.basename(new_path) != os.path.basename(link):
            yield Relink(link, text, new_path, new_text)


def _renamed(path: str, base: str, folder: str, new_name: str) -> str:
    """Put the new name in each part of a path that has the folder's name and leads to it."""
    old_name, parts = os.path.basename(folder), PurePath(path).parts
    new_parts = tuple(
        new_name
        if part == old_name and os.path.realpath(PurePath(base, *parts[:end])) == folder
        else part
        for end, part in enumerate(parts, 1)
    )
    return path if new_parts == parts else str(PurePath(*new_parts))
