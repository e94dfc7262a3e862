"""Which of a root's folders are copies that `unify` keeps in step, and what it last wrote to each.

The record lies in the root, so that it reaches teammates together with the copies.
"""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from skillsight.changes.disk_entries import is_file, is_folder, is_there, walk
from skillsight.changes.steps import Write
from skillsight.workspace.links import is_link, link_text
from skillsight_model import limits
from skillsight_model.market.files import Files
from skillsight_model.wording import code
from skillsight_model.workspace.layout import Layout
from skillsight_protocol.errors import ErrorCode, SkillsightError

RECORD_FILE = ".skillsight-copies.json"
_NO_CONTENT = frozenset({".git", "Thumbs.db"})


class CopyRecords:
    """Roots are given by their real paths, and folders by their paths from the root."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._saved: dict[Path, dict[str, str]] = {}
        self._added: dict[Path, dict[str, str]] = {}

    def of(self, root: Path) -> dict[str, str]:
        """By folder, the `content_hash` that it had when it was last in step."""
        if root not in self._saved:
            path = root / RECORD_FILE
            self._saved[root] = self._read(path) if is_there(path) else {}
        return self._saved[root]

    def add(self, root: Path, folder: str, source: Path | Files) -> None:
        self._added.setdefault(root, {})[folder] = content_hash(source)

    def steps(self) -> Iterator[Write]:
        for root, added in self._added.items():
            kept = {name: held for name, held in self.of(root).items() if is_there(root / name)}
            text = json.dumps(kept | added, indent=2, sort_keys=True)
            yield Write(root / RECORD_FILE, f"{text}\n".encode())

    def _read(self, path: Path) -> dict[str, str]:
        try:
            is_plain = is_file(path) and path.stat().st_size <= limits.FILE_BYTES
            record = json.loads(path.read_bytes()) if is_plain else None
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict) and all(
            name.isprintable() and isinstance(held, str) for name, held in record.items()
        ):
            return record
        shown = code(self._layout.show(str(path)), 200)
        message = f"{shown} is not a record of copies, as Skillsight writes it."
        hint = "Mend it, or remove it and run `skillsight unify --copy`."
        raise SkillsightError(ErrorCode.INVALID_FILE, message, hint)


def entries_of(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each file and link that someone has put into a skill's folder, by its path from there."""
    for path in walk(folder):
        name = path.relative_to(folder)
        if not is_folder(path) and _NO_CONTENT.isdisjoint(name.parts):
            yield name.as_posix(), path


def contents(folder: Path) -> Iterator[tuple[str, bytes]]:
    """What is the same in every clone: git may turn line ends, and that is no edit."""
    for name, path in entries_of(folder):
        if is_link(path):
            yield name, b"link to %s\n" % bytes(Path(link_text(path)))
        elif path.is_file():
            yield name, _as_in_any_clone(path.read_bytes())


def _as_in_any_clone(data: bytes) -> bytes:
    return data if b"\0" in data else data.replace(b"\r\n", b"\n")


def content_hash(source: Path | Files) -> str:
    """Of a folder, or of the files that a new one will have."""
    held = (
        contents(source)
        if isinstance(source, Path)
        else ((name, _as_in_any_clone(file.data)) for name, file in source.items())
    )
    hashes = sorted((name, hashlib.sha256(data).hexdigest()) for name, data in held)
    return hashlib.sha256(json.dumps(hashes).encode()).hexdigest()
