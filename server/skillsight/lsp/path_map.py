"""Translating URIs where the client knows a folder by another path than the server does."""

from typing import Any
from urllib.parse import unquote

from skillsight.uris import is_file

_URI_KEYS = frozenset(
    {"uri", "uris", "rootUri", "targetUri", "oldUri", "newUri", "target", "baseUri", "workspaceUri"}
)


class PathMap:
    def __init__(self) -> None:
        self._inward: list[tuple[str, str]] = []
        self._outward: list[tuple[str, str]] = []
        # A client compares URIs as text, so it gets back the very spelling that it sent.
        self._spellings: dict[str, str] = {}

    def add(self, client_uri: str, server_uri: str) -> None:
        self._inward.append((client_uri.rstrip("/"), server_uri.rstrip("/")))
        self._outward.append((server_uri.rstrip("/"), client_uri.rstrip("/")))

    def inward(self, message: Any) -> Any:
        return _walk(message, self._to_server) if self._inward else message

    def outward(self, message: Any) -> Any:
        return _walk(message, self._to_client) if self._outward else message

    def _to_server(self, uri: str) -> str:
        translated = _translate(uri, self._inward)
        if translated != uri:
            self._spellings[translated] = uri
        return translated

    def _to_client(self, uri: str) -> str:
        return self._spellings.get(uri) or _translate(uri, self._outward)


def _translate(uri: str, pairs: list[tuple[str, str]]) -> str:
    """By the longest prefix that matches in whole segments, however those are escaped."""
    segments = uri.split("/")
    for source, target in sorted(pairs, key=lambda pair: -len(pair[0])):
        prefix = unquote(source).split("/")
        if [unquote(each) for each in segments[: len(prefix)]] == prefix:
            return "/".join([target, *segments[len(prefix) :]])
    return uri


def _walk(value: Any, translate: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        if key == "slots":  # The user's own keys and values.
            return value
        if key == "changes":  # A workspace edit has URIs for keys.
            return {translate(uri): edits for uri, edits in value.items()}
        return {name: _walk(each, translate, name) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_walk(each, translate, key if key in _URI_KEYS else "") for each in value]
    return (
        translate(value)
        if key in _URI_KEYS and isinstance(value, str) and is_file(value)
        else value
    )
