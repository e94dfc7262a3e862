"""Translating URIs where the client knows a folder by another path than the server does."""

import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import unquote

from skillsight.uris import is_file
from skillsight_protocol import SERVER_SCHEME

_CLIENT_SCHEME = "client-file"
_SCHEMES = ("file:", f"{SERVER_SCHEME}:", f"{_CLIENT_SCHEME}:")
_URI_KEY = re.compile(r"(?:uri|.*Uri)s?|target")
_LINKED_FILE = re.compile(r"(?<=\]\()file:[^)\s]+")

Pairs = list[tuple[str, str]]


class PathMap:
    """Mounts join two machines. Links join two names of one folder on the server's."""

    def __init__(self, mounts: Iterable[tuple[str, str]] = ()) -> None:
        """Each mount is the client's URI for a folder, and the server's."""
        self.mounts: Pairs = list(mounts)
        self.links: Pairs = []
        # A client compares URIs as text, so it gets back the very spelling that it sent.
        self._spellings: dict[str, str] = {}

    def inward(self, message: Any) -> Any:
        return _walk(message, self._to_server) if self.mounts or self.links else message

    def outward(self, message: Any) -> Any:
        return _walk(message, self._to_client) if self.mounts or self.links else message

    def _to_server(self, uri: str) -> str:
        ours = uri
        if not is_file(uri):
            ours = re.sub(f"^{SERVER_SCHEME}:/+", "file:///", uri)
        elif self.mounts:
            # An unmapped file is not the server's file of that path. It is only a text.
            ours = _translate(uri, self.mounts) or uri.replace("file", _CLIENT_SCHEME, 1)
        ours = _translate(ours, self.links) or ours
        if ours != uri:
            self._spellings[ours] = uri
        return ours

    def _to_client(self, uri: str) -> str:
        if uri in self._spellings or not is_file(uri):
            return self._spellings.get(uri, uri)
        uri = _translate(uri, [pair[::-1] for pair in self.links]) or uri
        if not self.mounts:
            return uri
        theirs = _translate(uri, [pair[::-1] for pair in self.mounts])
        return theirs or uri.replace("file", SERVER_SCHEME, 1)


def _segments(uri: str) -> list[str]:
    """However they are escaped, and whichever case a drive's letter has."""
    segments = map(unquote, uri.split("/"))
    return [part.lower() if len(part) == 2 and part[1] == ":" else part for part in segments]


def _translate(uri: str, pairs: Pairs) -> str | None:
    """By the longest prefix that matches in whole segments."""
    segments = _segments(uri)
    for source, target in sorted(pairs, key=lambda pair: -len(pair[0])):
        prefix = _segments(source.removesuffix("/"))
        if segments[: len(prefix)] == prefix:
            return "/".join([target.removesuffix("/"), *uri.split("/")[len(prefix) :]])
    return None


def _walk(value: Any, translate: Callable[[str], str], key: str = "") -> Any:
    if key in ("slots", "rows"):  # Their keys and values are the user's own.
        return value
    if isinstance(value, dict):
        if key == "changes":  # A workspace edit has URIs for keys.
            return {translate(uri): edits for uri, edits in value.items()}
        return {name: _walk(each, translate, name) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_walk(item, translate, key if key != "changes" else "") for item in value]
    if isinstance(value, str) and value.startswith(_SCHEMES) and _URI_KEY.fullmatch(key):
        return translate(value)
    if isinstance(value, str) and key == "page":
        return _LINKED_FILE.sub(lambda link: translate(link[0]), value)
    return value
