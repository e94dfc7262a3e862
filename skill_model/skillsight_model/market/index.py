"""A site's `.well-known` index, in versions 0.1.0 and 0.2.0."""

import re
from typing import Any, NamedTuple
from urllib.parse import urljoin

from skillsight_model.market.refusal import RefusedError
from skillsight_model.wording import code

_SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
_NAME = re.compile(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*")
_DIGEST = re.compile(r"sha256:[0-9a-f]{64}")


class Listed(NamedTuple):
    name: str
    description: str
    url: str
    """The address of its archive or its `SKILL.md`."""
    digest: str | None = None
    is_archive: bool = False
    files: tuple[str, ...] = ()
    """In version 0.1.0, the names of all its files, which lie beside `url`."""


class Index(NamedTuple):
    skills: list[Listed]
    refused: dict[str, str]
    """Why each bad entry is left out, by its name."""


def index_urls(site: str) -> list[str]:
    """List the addresses at which a site may have its index, in the order of trying."""
    base = re.sub(r"/\.well-known/.*", "", site).rstrip("/")
    return [f"{base}/.well-known/{folder}/index.json" for folder in ("agent-skills", "skills")]


def read_index(data: Any, url: str) -> Index:
    if not isinstance(data, dict) or not isinstance(data.get("skills"), list):
        raise RefusedError("It has no list of `skills`.")
    if data.get("$schema", _SCHEMA) != _SCHEMA:
        raise RefusedError(f"Its `$schema` {code(str(data['$schema']), 200)} is not a known one.")
    read = _artifact if "$schema" in data else _folder
    index = Index([], {})
    for number, entry in enumerate(data["skills"], 1):
        fields = entry if isinstance(entry, dict) else {}
        name, description = fields.get("name"), fields.get("description")
        try:
            if not isinstance(name, str) or not _NAME.fullmatch(name):
                raise RefusedError("Its name is not 1 to 64 of `a-z`, `0-9` and single hyphens.")
            if not isinstance(description, str) or not description:
                raise RefusedError("It has no description.")
            index.skills.append(read(Listed(name, description, url), fields))
        except RefusedError as error:
            index.refused[str(name or f"entry {number}")] = str(error)
    return index


def _artifact(listed: Listed, fields: dict[str, Any]) -> Listed:
    kind, url, digest = fields.get("type"), fields.get("url"), fields.get("digest")
    if kind not in ("skill-md", "archive"):
        raise RefusedError("Its `type` is neither `skill-md` nor `archive`.")
    if not isinstance(digest, str) or not _DIGEST.fullmatch(digest):
        raise RefusedError("Its `digest` is not `sha256:` and 64 lower-case hex digits.")
    try:
        url = urljoin(listed.url, url) if url and isinstance(url, str) else ""
    except ValueError:
        url = ""
    if not url.startswith(("http://", "https://")):
        raise RefusedError("Its `url` is not a web address.")
    return listed._replace(url=url, digest=digest, is_archive=kind == "archive")


def _folder(listed: Listed, fields: dict[str, Any]) -> Listed:
    files = fields.get("files")
    if not isinstance(files, list) or not all(isinstance(name, str) for name in files):
        raise RefusedError("Its `files` is not a list of paths.")
    if "SKILL.md" not in files:
        raise RefusedError("Its `files` lacks `SKILL.md`.")
    return listed._replace(url=urljoin(listed.url, f"{listed.name}/SKILL.md"), files=tuple(files))
