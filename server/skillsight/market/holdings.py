"""Which folders a lock's entry owns, and whether someone has edited them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from skillsight.market.folders import UNREAD
from skillsight.market.receipts import is_as_written
from skillsight.market.scope import Scope, Surroundings
from skillsight_model.market import sources
from skillsight_model.market.files import Files, diff
from skillsight_model.market.lock import Entry
from skillsight_model.market.package import Package


class Holding(NamedTuple):
    folders: dict[Path, Files]
    edited: list[Path]
    original: Package | None = None
    """The locked version, if it took that to tell."""
    superseded: Sequence[Path] = ()
    """Untouched, but of another version than the lock has come to name."""


def holding(
    scope: Scope,
    entry: Entry,
    around: Surroundings,
    latest: Package | None,
    locked: Callable[[], Package | None],
    claims_only_copy: bool = False,
) -> Holding:
    """`locked` is asked only where the lock's hash leaves a doubt.

    `skills` records no copies, so an untouched one is known by its content. For a single agent
    that does not read our root it makes a copy and nothing else, which with `claims_only_copy` is
    the lock's even if edited.
    """
    recorded = [
        each
        for each in around.contents
        if each == around.folder or scope.label(each) in entry.copies
    ]
    unrecorded = [x for x in around.contents if not (entry.own or _is_in_source(scope, entry, x))]
    if claims_only_copy and not recorded:
        places = scope.places_to_link(entry.name, in_use_only=False)
        recorded = [each for each in unrecorded if each in places and not each.is_symlink()]
    found = {x: files for x, files in around.contents.items() if x in (*recorded, *unrecorded)}
    doubtful = [path for path, files in found.items() if not entry.vouches_for(files)]
    superseded = [x for x in doubtful if x in recorded and is_as_written(x, found[x])]
    doubtful = [each for each in doubtful if each not in superseded]
    original = None
    if doubtful:
        original = latest if latest and entry.describes(latest) else locked()
    versions = [each for each in (original, latest) if each]
    changed = [x for x in doubtful if not any(each.is_installed_as(found[x]) for each in versions)]
    folders = {x: files for x, files in found.items() if x in recorded or x not in changed}
    return Holding(folders, [each for each in changed if each in recorded], original, superseded)


def local_changes(scope: Scope, held: Holding, latest: Package | None) -> str:
    """A diff from the locked version, or failing that from the latest."""
    base, label = held.original or latest, "locked" if held.original else "latest"
    if base is None:
        return ""
    return "".join(_diff(base, held.folders[x], (label, scope.label(x))) for x in held.edited)


def _diff(base: Package, files: Files, labels: tuple[str, str]) -> str:
    if files is UNREAD:
        return f"{labels[1]} is not compared: it holds more than a skill may, or a special file.\n"
    if "." in files:
        return f"{labels[1]} is now a {'link' if files['.'].is_link else 'file'}, not a folder.\n"
    return diff(base.as_in(files), files, labels)


def _is_in_source(scope: Scope, entry: Entry, path: Path) -> bool:
    """A skill may have been installed from an agent's own folder, which is then no copy."""
    source = scope.layout.machine.resolve(entry.text("source") or "", scope.base)
    return entry.text("sourceType") == sources.LOCAL and path.is_relative_to(Path(source).resolve())
