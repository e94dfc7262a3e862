"""The ways to name a source, which are those of `skills add`."""

import re
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qs, quote, unquote, urlsplit

from skillsight_model.machine import Machine
from skillsight_model.market.addresses import without_credentials
from skillsight_model.market.refusal import RefusedError
from skillsight_model.wording import code

GITHUB, GITLAB, GIT, LOCAL, WELL_KNOWN = "github", "gitlab", "git", "local", "well-known"

_LOCAL = re.compile(r"(\.{1,2}|~)([/\\]|$)|[/\\]|[A-Za-z]:[/\\]")
_SHORTHAND = re.compile(r"([\w-][\w.-]*/[\w.-]+?)(?:\.git)?(?:/([^:]*)|@(.+))?")
_GITHUB_PAGE = re.compile(r"/([^/]+/[^/]+?)(?:\.git)?(?:/(?:tree|blob)/([^/]+)(/.*)?)?/?")
_GITLAB_PAGE = re.compile(r"/(.+?)(?:\.git)?/-/(?:tree|blob)/([^/]+)(/.*)?")
_INDEX_PAGE = re.compile(r"(.*)/\.well-known/(?:agent-)?skills(?:/index\.json|/([^/]+))?/?")


class Source(NamedTuple):
    kind: str
    """A lock's `sourceType`."""
    url: str
    """What git clones, the site that has an index, or a local folder's absolute path."""
    ref: str | None = None
    path: str = ""
    """A folder in the repository."""
    skill: str | None = None
    """The one skill that is meant."""

    @property
    def is_git(self) -> bool:
        return self.kind in (GITHUB, GITLAB, GIT)

    @property
    def skill_path(self) -> str:
        """A lock's `skillPath`."""
        return f"{self.path}/SKILL.md".lstrip("/")

    @property
    def address(self) -> str:
        """As a lock has it: without a credential, and for GitHub only `owner/repo`."""
        if self.kind == GITHUB:
            return urlsplit(self.url).path.strip("/").removesuffix(".git")
        return without_credentials(self.url)

    @property
    def spelled(self) -> str:
        return f"{self.address}#{quote(self.ref)}" if self.ref else self.address


def parse_source(text: str, machine: Machine, base: PurePath) -> Source:
    """A local folder counts from `base`."""
    text = text.strip()
    if _LOCAL.match(text):
        return Source(LOCAL, str(machine.resolve(text, base)))
    address, _, fragment = text.partition("#")
    ref, _, skill = map(unquote, fragment.partition("@"))
    try:
        source = _remote(address, machine.env.get("GH_HOST", "").strip() or "github.com")
    except ValueError:
        source = None
    if source is None:
        raise RefusedError(
            f"{code(without_credentials(text), 200)} is not a source. Write `owner/repo`, "
            "a git URL, the address of a site with a skill index, or `./folder`."
        )
    if ref and not source.is_git:
        raise RefusedError(
            f"A site has no ref {code(ref)}. The URL of a repository ends in `.git`."
        )
    return source._replace(
        ref=source.ref or ref or None, path=folder_in(source.path), skill=skill or source.skill
    )


def folder_in(path: str) -> str:
    """A path in a repository, as the plain path of a folder that cannot lie outside it."""
    parts = [part for part in re.split(r"[/\\]", path) if part not in ("", ".")]
    if ".." in parts or "\0" in path:
        raise RefusedError(f"The path {code(path, 200)} leads out of its source.")
    return "/".join(parts[:-1] if parts[-1:] == ["SKILL.md"] else parts)


def github(repository: str, host: str = "github.com") -> Source:
    kind = GITHUB if host == "github.com" else GIT
    return Source(kind, f"https://{host}/{repository.removesuffix('.git')}.git")


def _remote(address: str, github_host: str) -> Source | None:
    host, _, rest = address.removeprefix("www.").partition("/")
    if host.lower() in ("github.com", "gitlab.com", github_host):  # The scheme was left out.
        is_short = host == github_host and not re.match(r"[^/]+/[^/]+/(tree|blob)/", rest)
        address = rest if is_short else f"https://{address}"
    if short := _SHORTHAND.fullmatch(address.removeprefix("github:")):
        return github(short[1], github_host)._replace(path=short[2] or "", skill=short[3])
    if address.startswith("gitlab:"):
        address = f"https://gitlab.com/{address.removeprefix('gitlab:')}"
    if address.lower().startswith(("http://", "https://")):
        return _on_the_web(urlsplit(address), github_host)
    return Source(GIT, address) if ":" in address else None


def _on_the_web(url: SplitResult, github_host: str) -> Source | None:
    site, path = f"{url.scheme}://{url.netloc}", url.path.rstrip("/")
    host = (url.hostname or "").removeprefix("www.")
    if not host:
        return None
    if host in ("github.com", github_host):
        if page := _GITHUB_PAGE.fullmatch(path):
            return _in_page(GITHUB if host == "github.com" else GIT, site, page)
        return None
    if page := _GITLAB_PAGE.fullmatch(path):
        return _in_page(GITLAB, site, page)
    if host == "gitlab.com":
        return Source(GITLAB, f"{site}{path.removesuffix('.git')}.git")
    if "/_git/" in path:  # Azure Repos. A version is `GB` and a branch, or `GT` and a tag.
        query = {key: values[0] for key, values in parse_qs(url.query).items()}
        return Source(GIT, site + path, query.get("version", "")[2:], query.get("path", ""))
    if path.endswith(".git"):
        return Source(GIT, site + path)
    if page := _INDEX_PAGE.fullmatch(path):
        return Source(WELL_KNOWN, site + page[1], skill=page[2])
    return Source(WELL_KNOWN, site + path)


def _in_page(kind: str, site: str, page: re.Match[str]) -> Source:
    repository, ref, path = page.groups("")
    return Source(kind, f"{site}/{repository}.git", unquote(ref), unquote(path))
