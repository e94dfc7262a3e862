"""All that can be told about a folder, to compare it before and after."""

import os


def tree(folder):
    """The mode, the owner and the content or target of every file, link and folder below."""
    return {path.relative_to(folder).as_posix(): _facts(path) for path in folder.rglob("*")}


def _facts(path):
    status = path.lstat()
    content = os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
    return oct(status.st_mode), status.st_uid, status.st_gid, content
