"""Between paths, which stay on this machine, and URIs, which go on the wire."""

import os
from urllib.parse import quote_from_bytes, unquote_to_bytes, urlsplit

from skillsight_protocol.errors import ErrorCode, SkillsightError


def to_uri(path: str) -> str:
    slashed = path.replace(os.sep, "/")
    prefix = (
        "file:"
        if slashed.startswith("//")
        else "file://"
        if slashed.startswith("/")
        else "file:///"
    )
    return prefix + quote_from_bytes(os.fsencode(slashed), safe="/:")


def is_file(uri: str) -> bool:
    return uri.startswith("file:")


def to_path(uri: str) -> str:
    if not is_file(uri):
        raise SkillsightError(
            ErrorCode.INVALID_PARAMS, f"`{uri}` is not a file URI.", "Send `file:///…`."
        )
    parts = urlsplit(uri)
    path = os.fsdecode(unquote_to_bytes(parts.path))
    if os.name == "nt":
        path = f"//{parts.netloc}{path}" if parts.netloc else path[1:2].upper() + path[2:]
    return os.path.normpath(path)
