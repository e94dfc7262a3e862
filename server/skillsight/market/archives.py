"""Unpacking a `.tar.gz` or a `.zip` in memory. No name in it ever reaches the disk unchecked."""

import gzip
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO

from skillsight_model import limits
from skillsight_model.market.files import MOST_BYTES, Allowance, File, Files, safe_path
from skillsight_model.market.refusal import RefusedError
from skillsight_model.wording import code

ARCHIVE_BYTES = MOST_BYTES + 4 * limits.MIB
"""An archive's limit is a skill's, with room for the headers."""
TOO_LARGE = f"It is larger than {MOST_BYTES // limits.MIB} MiB."
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error)


def unpack(data: bytes) -> Files:
    """A link to one of the archive's files becomes a copy of that file."""
    if not data.startswith((b"PK", b"\x1f\x8b")):
        raise RefusedError("It is neither a `.tar.gz` nor a `.zip`.")
    read, allowance = _zip_members if data.startswith(b"PK") else _tar_members, Allowance()
    files: dict[str, File] = {}
    try:
        for name, file in read(data, allowance):
            if files.setdefault(name, file) is not file:
                raise RefusedError(f"It has {code(name, 200)} twice.")
    except (*_DAMAGE, tarfile.TarError, zipfile.BadZipFile) as error:
        raise RefusedError(f"The archive cannot be read ({error}).") from error
    return {name: _followed(name, files, allowance) for name in files}


def _tar_members(data: bytes, allowance: Allowance) -> Iterator[tuple[str, File]]:
    plain = gzip.GzipFile(fileobj=BytesIO(data)).read(ARCHIVE_BYTES + 1)
    if len(plain) > ARCHIVE_BYTES:
        raise RefusedError(TOO_LARGE)
    with tarfile.open(fileobj=BytesIO(plain), mode="r:", encoding="utf-8") as archive:
        for member in archive:
            name = safe_path(member.name)
            if member.isdir():
                continue
            allowance.spend(member.size)
            if member.issym() or member.islnk():
                up = "../" * name.count("/") if member.islnk() else ""  # It counts from the top.
                target = posixpath.join(up, member.linkname)
                yield name, File(target.encode(errors="replace"), is_link=True)
            elif member.isfile() and (content := archive.extractfile(member)):
                yield name, File(content.read(), bool(member.mode & stat.S_IXUSR))
            else:
                raise RefusedError(f"{code(name, 200)} is not a regular file.")


def _zip_members(data: bytes, allowance: Allowance) -> Iterator[tuple[str, File]]:
    with zipfile.ZipFile(BytesIO(data), metadata_encoding="utf-8") as archive:
        for member in archive.infolist():
            name, mode = safe_path(member.orig_filename), member.external_attr >> 16
            if member.filename.endswith("/"):
                continue
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise RefusedError(f"{code(name, 200)} is not compressed with deflate.")
            allowance.spend(member.file_size)
            with archive.open(member) as packed:  # Whatever it holds, no more than it declares.
                content = packed.read(member.file_size + 1)
            yield name, File(content, bool(mode & stat.S_IXUSR), stat.S_ISLNK(mode))


def _followed(name: str, files: Files, allowance: Allowance) -> File:
    if not (link := files[name]).is_link:
        return link
    target = link.data.decode(errors="replace")
    path = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
    if path.startswith("/") or path.split("/")[0] == "..":
        raise RefusedError(f"The link {code(name, 200)} leads out of the skill's folder.")
    if path not in files or files[path].is_link:
        raise RefusedError(f"The link {code(name, 200)} leads to no file.")
    allowance.spend(len(files[path].data), 0)
    return files[path]
