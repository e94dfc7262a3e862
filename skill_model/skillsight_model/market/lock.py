"""`skills-lock.json` and the global lock, which Skillsight shares with the `skills` package."""

import json
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from skillsight_model.hosts.parsers.settings_files import strings, table
from skillsight_model.hosts.skills_package import folder_name
from skillsight_model.json_data import JsonError, parse_json
from skillsight_model.machine import Machine, relative
from skillsight_model.market import gh_skill, sources
from skillsight_model.market.addresses import without_credentials
from skillsight_model.market.files import Files, with_unix_lines
from skillsight_model.market.hashes import (
    computed_hash,
    content_hash,
    digest,
    hashes_of,
    listed_digest,
    tree_id,
)
from skillsight_model.market.package import Package
from skillsight_model.market.refusal import RefusedError
from skillsight_model.market.sources import Source
from skillsight_model.text import newline_of
from skillsight_model.wording import code

_OWN, _OWN_VERSION = "skillsight", 1
_WRITTEN = frozenset(
    {"source", "sourceUrl", "sourceBaseUrl", "ref", "sourceType", "skillPath", "pluginName"}
    | {"computedHash", "skillFolderHash", "wellKnownDigest", "commit", "updatedAt", _OWN}
)


class Entry(NamedTuple):
    name: str
    data: Mapping[str, Any]

    def text(self, key: str) -> str | None:
        value = self.data.get(key)
        return value if isinstance(value, str) and value else None

    @property
    def own(self) -> Mapping[str, Any]:
        """What only Skillsight records. `skills` drops it whenever it writes the entry."""
        return table(self.data, _OWN)

    @property
    def installed_hash(self) -> str | None:
        """The hash of the files that were written. The lock's other hashes are of the source."""
        return self.own.get("installedHash")

    @property
    def copies(self) -> list[str]:
        """The agents' folders that got a copy in place of a link."""
        return list(strings(self.own.get("copies")))

    @property
    def may_lie_elsewhere(self) -> bool:
        """`gh skill` records even what it installs in a project in the global lock."""
        return not self.own and gh_skill.wrote(self.text("updatedAt") or "")

    def with_copies(self, copies: Iterable[str]) -> "Entry":
        own = {"version": _OWN_VERSION, **self.own, "copies": sorted(copies)}
        return Entry(self.name, {**self.data, _OWN: own})

    @property
    def _hash(self) -> str | None:
        return self.text("computedHash") or self.text("skillFolderHash")

    def describes(self, package: Package) -> bool:
        """Whether this is the version that was locked."""
        if self.installed_hash not in (None, content_hash(package.files)):
            return False
        if locked := self.text("wellKnownDigest"):
            return locked == package.digest
        is_tree = package.tree is not None and self._hash == package.tree
        return is_tree or (self._hash or "") in hashes_of(package.original)

    def is_current(self, package: Package) -> bool:
        """Whether this is the locked version, even if packed anew or with other line ends."""
        return self.describes(package) or self.vouches_for(package.files)

    def vouches_for(self, installed: Files) -> bool:
        """Whether the hash alone shows that a folder is untouched."""
        locked = self.installed_hash or self._hash
        if locked is None:  # The global lock has only the digest of what a site sent.
            alone = installed.get("SKILL.md") if len(installed) == 1 else None
            digests = listed_digest(installed), digest(alone.data) if alone else ""
            return self.text("wellKnownDigest") in digests
        return any(
            locked == content_hash(version)
            or (not self.installed_hash and _may_be(locked, version))
            for version in (installed, with_unix_lines(installed))
        )


class Lock(NamedTuple):
    machine: Machine
    base: PurePath
    """The project, or the home."""
    is_global: bool
    data: Mapping[str, Any]
    newline: str = "\n"

    def entries(self) -> list[Entry]:
        return [Entry(*item) for item in self.data["skills"].items()]

    def find(self, name: str) -> Entry | None:
        """The entry that owns the folder which a name would get."""
        owners = (entry for entry in self.entries() if folder_name(entry.name) == folder_name(name))
        return min(owners, key=lambda entry: entry.name != name, default=None)

    def source_of(self, entry: Entry) -> Source:
        kind, address = entry.text("sourceType"), entry.text("source") or ""
        url = entry.text("sourceBaseUrl") or entry.text("sourceUrl") or address
        if kind == sources.LOCAL:
            return Source(kind, str(self.machine.resolve(address, self.base)))
        if kind == sources.WELL_KNOWN:
            return sources.parse_source(url, self.machine, self.base)._replace(skill=None)
        if kind not in (sources.GITHUB, sources.GITLAB, sources.GIT):
            raise RefusedError(
                f"Skillsight cannot fetch the `sourceType` {code(json.dumps(kind))}."
            )
        if kind == sources.GITHUB and ":" not in url:
            url = sources.github(url).url
        ref = entry.text("ref") or entry.text("pinnedRef")
        return Source(kind, url, ref, sources.folder_in(entry.text("skillPath") or ""))

    def marketplace_of(self, entry: Entry) -> Source | None:
        fields = table(entry.own, "marketplace")
        return self.source_of(Entry(entry.name, fields)) if fields else None

    def has_source(self, entry: Entry, package: Package) -> bool:
        """Whether both come from one repository, site or folder, directly or by its marketplace."""
        locked = self.marketplace_of(entry) or self.source_of(entry)
        return locked.address == (package.marketplace or package.source).address

    def has_place(self, entry: Entry, package: Package) -> bool:
        """Whether an entry would name the package's source, ref and folder as it does now."""
        locked, offered = self.source_of(entry), package.source
        return locked.spelled == offered.spelled and (
            locked.path == offered.path or not offered.is_git
        )

    def entry_for(self, package: Package, copies: Iterable[str], now: str) -> Entry:
        old = self.find(package.name) or Entry(package.name, {})
        own = {
            "version": _OWN_VERSION,
            "installedHash": content_hash(package.files),
            "copies": sorted(copies) or None,
            "marketplace": _present(self._origin(package.marketplace))
            if package.marketplace
            else None,
        }
        fields = self._origin(package.source) | self._hashes(package)
        fields |= {"pluginName": package.plugin, "commit": package.commit, _OWN: _present(own)}
        if self.is_global:
            fields |= {"installedAt": now, "updatedAt": now}
        unknown = {key: value for key, value in old.data.items() if key not in _WRITTEN}
        if unknown.get("pinnedRef") != package.source.ref:
            unknown.pop("pinnedRef", None)
        return Entry(package.name, _present(fields) | unknown)

    def _origin(self, source: Source) -> dict[str, Any]:
        address, url = source.address, without_credentials(source.url)
        if source.kind == sources.WELL_KNOWN:
            address = (urlsplit(url).hostname or "").removeprefix("www.")
        elif source.kind == sources.LOCAL and not self.is_global:
            address = relative(self.machine.path(url), self.base)
            if address.split("/")[0] not in (".", "..") and not self.machine.path(address).anchor:
                address = f"./{address}"
        needs_url = self.is_global or source.kind not in (sources.GITHUB, sources.LOCAL)
        return {
            "source": address,
            "sourceUrl": url if needs_url else None,
            "ref": source.ref,
            "sourceType": source.kind,
            "skillPath": source.skill_path if source.is_git else None,
        }

    def _hashes(self, package: Package) -> dict[str, Any]:
        if not self.is_global:
            return {
                "computedHash": computed_hash(package.original),
                "wellKnownDigest": package.digest,
            }
        if package.source.kind == sources.WELL_KNOWN:
            return {
                "sourceUrl": without_credentials(package.artifact),
                "skillFolderHash": "",
                "sourceBaseUrl": package.source.address,
                "wellKnownDigest": package.digest,
            }
        if package.source.kind == sources.GITHUB:
            return {"skillFolderHash": package.tree or tree_id(package.original)}
        return {"skillFolderHash": computed_hash(package.original)}

    def text_with(self, old: Entry | None, new: Entry | None) -> str:
        """The file with one entry added, replaced or removed, laid out as `skills` does it."""
        skills = dict(self.data["skills"])
        if old and not (new and new.name == old.name):
            del skills[old.name]
        if new:
            skills[new.name] = new.data
        data = {**self.data, "skills": skills if self.is_global else dict(sorted(skills.items()))}
        text = json.dumps(data, indent=2, ensure_ascii=False) + ("" if self.is_global else "\n")
        return text.replace("\n", self.newline)


def read_lock(data: bytes | None, machine: Machine, base: PurePath, is_global: bool) -> Lock:
    """Parse a lock file. Without data there is no file yet, and the lock is empty."""
    version = 3 if is_global else 1
    if data is None:
        return Lock(machine, base, is_global, {"version": version, "skills": {}})
    try:
        content = parse_json(data)
    except JsonError as error:
        conflict = b"<<<<<<<" in data
        raise RefusedError("It has a merge conflict." if conflict else str(error)) from error
    json.loads(data, object_pairs_hook=_require_single_keys)
    skills = content.get("skills") if isinstance(content, dict) else None
    if not isinstance(skills, dict) or not all(
        isinstance(fields, dict) for fields in skills.values()
    ):
        raise RefusedError("Its `skills` is not an object with an object for each skill.")
    if content.get("version") != version:
        raise RefusedError(
            f"Its `version` is {code(json.dumps(content.get('version')))}, not `{version}`."
        )
    lock = Lock(machine, base, is_global, content, newline_of(data.decode(errors="replace")))
    if any(entry.own.get("version", _OWN_VERSION) != _OWN_VERSION for entry in lock.entries()):
        raise RefusedError("It is from a newer Skillsight.")
    return lock


def _may_be(locked: str, installed: Files) -> bool:
    """The hashes of `skills` pass over links and dependencies, so a folder with any is in doubt."""
    is_plain = computed_hash(installed) == content_hash(installed)
    return locked in (hashes_of(installed) if is_plain else [tree_id(installed)])


def _require_single_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A merge can leave a key twice. Writing the lock back would lose the first without a word."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value:
            raise RefusedError(f"It has {code(key)} twice, with different values. Keep one.")
    return fields


def _present(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}
