"""Which folders a lock's entry owns, and whether someone has edited them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from skillsight.market.folders import UNREAD
from skillsight.market.receipts import is_as_written
from skillsight.market.scope import Scope, Surroundings
from skillsight.workspace.links import is_link
from skillsight_model.market import sources
from skillsight_model.market.files import Files, diff
from skillsight_model.market.gh_skill import before_rewriting, has_rewritten
from skillsight_model.market.lock import Entry
from skillsight_model.market.package import Package

ELSEWHERE = "`gh skill` installed it, and not in your home. Run `gh skill update` in its project."


class OwnedFolders(NamedTuple):
    folders: dict[Path, Files]
    edited: list[Path]
    original: Package | None = None
    """The locked version, if it had to be fetched to tell what is edited."""
    superseded: Sequence[Path] = ()
    """The folders that are untouched, but of another version than the lock now names."""


def lies_elsewhere(entry: Entry, around: Surroundings) -> bool:
    """Whether no folder at home is the one that `gh skill` wrote for an entry of its own."""
    return entry.may_lie_elsewhere and not any(map(has_rewritten, around.contents.values()))


def owned_folders(
    scope: Scope,
    entry: Entry,
    around: Surroundings,
    latest: Package | None,
    locked: Callable[[], Package | None],
    claims_only_copy: bool = False,
) -> OwnedFolders:
    """Find an entry's folders. `locked` is asked only where the lock's hash leaves a doubt.

    `skills` records no copies, so an untouched one is known by its content. For a single agent
    that does not read our root it makes a copy and nothing else, which with `claims_only_copy` is
    the lock's even if edited.
    """
    recorded = [
        path
        for path in around.contents
        if path == around.folder or scope.label(path) in entry.copies
    ]
    unrecorded = [
        path for path in around.contents if not (entry.own or _is_in_source(scope, entry, path))
    ]
    if claims_only_copy and not recorded:
        places = scope.places_to_link(entry.name, in_use_only=False)
        recorded = [path for path in unrecorded if path in places and not is_link(path)]
    candidates = {
        path: files for path, files in around.contents.items() if path in (*recorded, *unrecorded)
    }
    doubtful = [path for path, files in candidates.items() if not entry.vouches_for(files)]
    superseded = [
        path for path in doubtful if path in recorded and is_as_written(path, candidates[path])
    ]
    doubtful = [path for path in doubtful if path not in superseded]
    original = None
    if doubtful:
        original = latest if latest and entry.describes(latest) else locked()
    versions = [version for version in (original, latest) if version]
    changed = [
        path
        for path in doubtful
        if not any(version.is_installed_as(candidates[path]) for version in versions)
    ]
    folders = {
        path: files for path, files in candidates.items() if path in recorded or path not in changed
    }
    return OwnedFolders(
        folders, [path for path in changed if path in recorded], original, superseded
    )


def local_changes(scope: Scope, owned: OwnedFolders, latest: Package | None) -> str:
    """A diff from the locked version, or failing that from the latest."""
    base, label = owned.original or latest, "locked" if owned.original else "latest"
    if base is None:
        return ""
    return "".join(
        _diff(base, owned.folders[path], (label, scope.label(path))) for path in owned.edited
    )


def _diff(base: Package, files: Files, labels: tuple[str, str]) -> str:
    if files is UNREAD:
        return f"{labels[1]} is not compared: it holds more than a skill may, or a special file.\n"
    if "." in files:
        return f"{labels[1]} is now a {'link' if files['.'].is_link else 'file'}, not a folder.\n"
    return diff(base.as_in(files), before_rewriting(files, base.files), labels)


def _is_in_source(scope: Scope, entry: Entry, path: Path) -> bool:
    """A skill may have been installed from an agent's own folder, which is then no copy."""
    source = scope.layout.machine.resolve(entry.text("source") or "", scope.base)
    return entry.text("sourceType") == sources.LOCAL and path.is_relative_to(Path(source).resolve())
