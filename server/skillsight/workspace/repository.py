"""What a git repository tracks, read from its index.

git itself is not asked. It would run programs that the repository's own config names, and it may
not be installed.
"""

import os
import re
import stat
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from skillsight.workspace.disk import Signature, leads_outside, read_guarded, signature_of
from skillsight.workspace.paths import lineage
from skillsight_model.skills.document import Document
from skillsight_model.text import BOM

_HEADER_BYTES, _STAT_BYTES, _FLAG_BYTES = 12, 40, 2
_TO_MODE = 24
_HAS_MORE_FLAGS = 0x40
_PADDING = b"\0"
_LONGEST_PATH_BYTES = 4096


def repository_top(folder: str) -> str | None:
    tops = (top for top in lineage(folder) if os.path.exists(os.path.join(top, ".git")))
    return next(tops, None)


class Repository:
    def __init__(self, top: str) -> None:
        self.top = top
        folder = os.path.join(top, ".git")
        if os.path.isfile(folder):  # A worktree or a submodule.
            folder = self._named_in(folder, top)
        common = self._named_in(os.path.join(folder, "commondir"), folder)
        self.index = os.path.realpath(folder) + os.sep + "index"
        self.exclude_file = os.path.join(common, "info", "exclude")
        self._config_file = os.path.join(common, "config")
        self._signature = signature_of(self.index)
        self._tracked: Sequence[bytes] | None = None

    def text(self, path: str) -> str:
        """The text of one of git's files; none if it is missing or may not be read."""
        document = read_guarded(path, [self.top]) if os.path.exists(path) else None
        return document.text.removeprefix(BOM) if isinstance(document, Document) else ""

    def tracks(self, path: str, is_folder: bool) -> bool:
        """Whether the index has this file, or a file in this folder."""
        if self._tracked is None:
            self._tracked = self._read_index()
        name = os.fsencode(path[len(self.top) :].lstrip(os.sep).replace(os.sep, "/"))
        name += b"/" * is_folder
        at = bisect_left(self._tracked, name)
        nearest = self._tracked[at] if at < len(self._tracked) else b""
        return nearest.startswith(name) if is_folder else nearest.rstrip(_PADDING) == name

    def has_run_bit(self, path: str) -> bool | None:
        """Whether a clone gets this file as an executable one. None if the index does not say."""
        modes = _tracked_modes(self.index, self._signature, self._id_bytes(), self.top)
        mode = modes.get(os.fsencode(os.path.relpath(path, self.top).replace(os.sep, "/")), 0)
        return bool(mode & stat.S_IXUSR) if stat.S_ISREG(mode) else None

    def catch_up(self) -> list[str]:
        """Read the index again if it has changed. Returns paths that came into it or left it."""
        if (signature := signature_of(self.index)) == self._signature:
            return []
        before, self._signature = self._tracked, signature
        self._tracked = self._read_index()
        now = {name.rstrip(_PADDING) for name in self._tracked}
        if before is None:  # Nothing rests on the old index, so only new skills are of interest.
            names = {name for name in now if b"skill" in name.lower()}
        else:
            names = now.symmetric_difference(name.rstrip(_PADDING) for name in before)
        paths = (os.fsdecode(name) for name in names if _PADDING not in name)
        return [os.path.normpath(os.path.join(self.top, path)) for path in paths]

    def _named_in(self, pointer: str, base: str) -> str:
        """The folder that a one-line file names, or else `base`."""
        named = self.text(pointer).removeprefix("gitdir:").strip().replace("\0", "")
        return os.path.realpath(os.path.join(base, named))

    def _read_index(self) -> Sequence[bytes]:
        return _tracked_paths(self.index, self._signature, self._id_bytes(), self.top)

    def _id_bytes(self) -> int:
        is_sha256 = re.search(r"(?im)^\s*objectformat\s*=\s*sha256", self.text(self._config_file))
        return 32 if is_sha256 else 20


@lru_cache(maxsize=2)  # `check` may be given hundreds of folders of one repository.
def _tracked_paths(index: str, _: Signature | None, id_bytes: int, top: str) -> Sequence[bytes]:
    """Sorted, and perhaps padded with zeros. An index that cannot be read tracks nothing."""
    try:
        paths, shared_id = _parse_index(_read_whole(index, top), id_bytes)
        if shared_id:  # A split index. A path that has left it counts until git writes it whole.
            shared = os.path.join(os.path.dirname(index), f"sharedindex.{shared_id}")
            paths = sorted({*paths, *_parse_index(_read_whole(shared, top), id_bytes)[0]})
    except (OSError, ValueError, IndexError):
        return ()
    return paths


@lru_cache(maxsize=2)
def _tracked_modes(index: str, _: Signature | None, id_bytes: int, top: str) -> dict[bytes, int]:
    """By path. Of a split index it has only the entries that the shared part lacks."""
    starts: list[int] = []
    try:
        version, count = _header(data := _read_whole(index, top))
        paths = _varied_entries(data, count, _STAT_BYTES + id_bytes, version, starts)[0]
    except (OSError, ValueError, IndexError):
        return {}
    modes = (int.from_bytes(data[at + _TO_MODE : at + _TO_MODE + 4]) for at in starts)
    return dict(zip(paths, modes, strict=True))


def _read_whole(path: str, top: str) -> bytes:
    if not os.path.isfile(path) or leads_outside(path, os.path.realpath(path), [top]):
        raise OSError("It is no file of this repository.")
    with open(path, "rb") as file:
        return file.read()


def _header(data: bytes) -> tuple[int, int]:
    """The index's version, and how many entries it has."""
    version, count = int.from_bytes(data[4:8]), int.from_bytes(data[8:_HEADER_BYTES])
    if data[:4] != b"DIRC" or version not in (2, 3, 4):
        raise ValueError("It is no index that we know.")
    return version, count


def _parse_index(data: bytes, id_bytes: int) -> tuple[list[bytes], str | None]:
    """The paths, and the id of the shared index if there is one. See gitformat-index(5)."""
    version, count = _header(data)
    if version == 2:
        paths, end = _uniform_entries(data, count, _STAT_BYTES + id_bytes + _FLAG_BYTES)
    else:
        paths, end = _varied_entries(data, count, _STAT_BYTES + id_bytes, version, [])
    if data[end : end + 4] == b"link" and any(shared_id := data[end + 8 : end + 8 + id_bytes]):
        return paths, shared_id.hex()
    return paths, None


def _uniform_entries(data: bytes, count: int, to_path: int) -> tuple[list[bytes], int]:
    """The usual version, whose paths all start alike. A loop would take twice as long.

    An entry ends with the first zero that is the last of eight bytes. The zeros before that one
    stay on its path.
    """
    entry = rb"(?s).{%d}(.{%d}(?:[^\0].{7}){0,512}+)\0" % (to_path, 7 - to_path % 8)
    paths = re.compile(entry).findall(data, _HEADER_BYTES)[:count]
    return paths, _HEADER_BYTES + count * (to_path + 1) + sum(map(len, paths))


def _varied_entries(
    data: bytes, count: int, to_flags: int, version: int, starts: list[int]
) -> tuple[list[bytes], int]:
    """It notes in `starts` where each entry begins."""
    paths, path, at = [], b"", _HEADER_BYTES
    for _ in range(count):
        starts.append(at)
        start = at + to_flags + _FLAG_BYTES
        if data[at + to_flags] & _HAS_MORE_FLAGS:
            start += _FLAG_BYTES
        if version == 4:
            path, at = _compressed_path(data, start, path)
        else:
            end = data.index(0, start)
            path = data[start:end]
            at += (end - at + 8) & ~7  # Zeros pad an entry to a multiple of eight bytes.
        paths.append(path)
    return paths, at


def _compressed_path(data: bytes, at: int, previous: bytes) -> tuple[bytes, int]:
    """Version 4 says how much of the previous path to drop, and then what to add."""
    dropped = data[at] & 0x7F
    while data[at] & 0x80 and dropped <= len(previous):
        at += 1
        dropped = (dropped + 1) << 7 | data[at] & 0x7F
    end = data.index(0, at + 1)
    path = previous[: len(previous) - dropped] + data[at + 1 : end]
    if dropped > len(previous) or len(path) > _LONGEST_PATH_BYTES:
        raise ValueError("The index is damaged.")
    return path, end + 1
