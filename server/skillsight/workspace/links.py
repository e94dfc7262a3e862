"""Telling links. A junction, Windows's other link to a folder, is a plain folder to Python."""

import os
import stat
import sys
from operator import methodcaller

AnyPath = str | os.PathLike[str]

if sys.platform == "win32":

    def is_link(path: AnyPath) -> bool:
        try:
            return _is_link(os.lstat(path))
        except (OSError, ValueError):
            return False

    def is_link_entry(entry: os.DirEntry[str]) -> bool:
        return _is_link(entry.stat(follow_symlinks=False))

    def is_folder_entry(entry: os.DirEntry[str]) -> bool:
        return entry.is_dir(follow_symlinks=False) and not is_link_entry(entry)

    def link_text(path: AnyPath) -> str:
        """Where a link points, without the prefix that Windows gives an absolute target."""
        return os.readlink(path).replace("\\\\?\\UNC\\", "\\\\").removeprefix("\\\\?\\")

    def _is_link(status: os.stat_result) -> bool:
        is_junction = status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
        return is_junction or stat.S_ISLNK(status.st_mode)

else:
    is_link = os.path.islink
    is_link_entry = os.DirEntry.is_symlink
    is_folder_entry = methodcaller("is_dir", follow_symlinks=False)
    link_text = os.readlink
