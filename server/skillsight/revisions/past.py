"""A scratch copy of the repository at an earlier commit, which stands in for the work tree."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from skillsight import progress
from skillsight.git import GitError
from skillsight.revisions.commits import Checkout
from skillsight.store.trust import is_trusted
from skillsight.workspace.paths import add_lineages, lineage, links_on_the_way
from skillsight.workspace.repository import repository_top
from skillsight.workspace.workspace import Workspace
from skillsight_model.machine import Machine, StandIn, is_within
from skillsight_model.settings import PROJECT_FILE
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.wording import code, first_few
from skillsight_model.workspace.layout import Layout
from skillsight_protocol.errors import ErrorCode, SkillsightError


class Past(NamedTuple):
    workspace: Workspace
    stand_in: StandIn
    notes: tuple[str, ...]
    """What keeps it from being whole."""
    own_settings: dict[str, str]
    """What the commit has in each of our settings files, by path in the copy.

    The copy has today's instead, or naming one's agents there would make every old finding new.
    """

    def then(self, path: str) -> str:
        return str(self.stand_in.in_copy(Path(path)))

    def now(self, path: str) -> str:
        return str(self.stand_in.in_original(Path(path)))


class _CopiedWorkspace(Workspace):
    """The copy has the trust that the user gave to the original."""

    def __init__(self, folders: list[Path], machine: Machine) -> None:
        super().__init__(folders)
        self._machine = machine

    def _guarded(self) -> list[str]:
        original = self._machine.in_original
        return [top for top in super()._guarded() if not is_trusted(str(original(Path(top))))]


class Revision(NamedTuple):
    checkout: Checkout
    name: str
    commit: str


def find_revision(workspace: Workspace, name: str) -> Revision:
    """In the repository of the first workspace folder."""
    start = str(workspace.snapshot.layout.folders[0])
    if (top := repository_top(start)) is None:
        message = f"{code(start, 400)} is in no git repository, so it has no {code(name)}."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, "Run it in a clone.")
    checkout = Checkout(Path(top))
    return Revision(checkout, name, checkout.commit(name))


@contextmanager
def at_revision(workspace: Workspace, found: Revision) -> Iterator[Past]:
    """All that git does not keep is as it is now: the home, and the files that git ignores."""
    checkout, revision, commit = found
    layout = workspace.snapshot.layout
    start, top = Path(layout.folders[0]), checkout.top
    progress.step(f"Reading {revision}")
    with tempfile.TemporaryDirectory(prefix="skillsight-past-") as made:
        scratch = Path(made).resolve()
        copy, store = scratch / "tree" / top.name, scratch / "store"  # A skill may go by that name.
        try:
            missing, ignored = checkout.unpack(commit, copy, store), checkout.ignored()
        except GitError as error:
            message = f"git could not read {code(revision)}: {code(str(error), 300)}."
            raise SkillsightError(ErrorCode.IO_FAILED, message, "Fetch all of it.") from None
        if layout.main_checkout:
            (store / "commondir").write_bytes(os.fsencode(layout.main_checkout / ".git"))
        stand_in = StandIn(top, copy)
        read = _paths_read(workspace)
        own = (path for path in read if is_within(path, str(top)))
        _carry_over((Path(path) for path in own if _is_beyond_git(path, ignored)), top, copy)
        own_settings = _take_todays_settings(start, stand_in)
        _repoint_links(stand_in)
        folders = [Path(stand_in.in_copy(folder)) for folder in layout.folders]
        machine = layout.machine._replace(
            home=stand_in.in_copy(layout.machine.home), stand_in=stand_in
        )
        notes = _incomplete(layout, revision, missing, read) if missing else ()
        yield Past(_CopiedWorkspace(folders, machine), stand_in, notes, own_settings)


def _incomplete(
    layout: Layout, revision: str, missing: list[Path], read: set[str]
) -> tuple[str, ...]:
    """Of what is missing, only skills and what the snapshot rests on can change an answer."""
    needed = add_lineages(set(), read)
    lacking = [path for path in missing if path.name == SKILL_FILE or str(path) in needed]
    if not lacking:
        return ()
    names = first_few([code(layout.show(str(path)), 200) for path in lacking], 3)
    return (f"This clone lacks {names} as of {code(revision)}, so that was taken to be absent.",)


def _paths_read(workspace: Workspace) -> set[str]:
    """The real places of the files and links that the snapshot rests on."""
    skills = workspace.snapshot.skills.values()
    paths = {*workspace.settings_paths, *(at.path for skill in skills for at in skill.locations)}
    for file in (skill.file for skill in skills):
        paths.update(os.path.join(os.path.dirname(file.real), name) for name in file.bundled)
    return {*map(os.path.realpath, paths), *links_on_the_way(*paths)}


def _is_beyond_git(path: str, ignored: set[str]) -> bool:
    """git keeps no empty folder, though one may show that an agent is in use."""
    is_empty = os.path.isdir(path) and not any(files for _, _, files in os.walk(path))
    return is_empty or not ignored.isdisjoint(lineage(path))


def _carry_over(paths: Iterable[Path], top: Path, copy: Path) -> None:
    for path in filter(os.path.lexists, paths):
        place = copy / path.relative_to(top)
        if os.path.lexists(place) or not _make_folder(place.parent, copy):
            continue
        if path.is_symlink() or path.is_file():
            shutil.copy(path, place, follow_symlinks=False)
        else:
            place.mkdir()


def _make_folder(folder: Path, copy: Path) -> bool:
    """False if the commit has a file on the way, or a link, which might lead out of the copy."""
    steps = [step for step in (folder, *folder.parents) if step.is_relative_to(copy)]
    if any(step.is_symlink() or step.is_file() for step in steps):
        return False
    folder.mkdir(parents=True, exist_ok=True)
    return True


def _repoint_links(stand_in: StandIn) -> None:
    """A link that leaves the repository, or names it in full, has to mean the same in the copy."""
    for folder, folders, files in os.walk(stand_in.copy):
        for link in filter(
            os.path.islink, (os.path.join(folder, name) for name in folders + files)
        ):
            written = os.readlink(link)
            if not is_within(os.path.normpath(os.path.join(folder, written)), str(stand_in.copy)):
                meant = os.path.normpath(stand_in.in_original(Path(folder)) / written)
                os.unlink(link)
                os.symlink(stand_in.in_copy(Path(meant)), link)


def _take_todays_settings(start: Path, stand_in: StandIn) -> dict[str, str]:
    committed = {}
    for folder in (step for step in (start, *start.parents) if step.is_relative_to(stand_in.top)):
        today, old = folder / PROJECT_FILE, Path(stand_in.in_copy(folder / PROJECT_FILE))
        if old.is_dir() or not _make_folder(old.parent, Path(stand_in.copy)):
            continue
        is_plain = old.is_file() and not old.is_symlink()
        committed[str(old)] = old.read_text("utf-8", "replace") if is_plain else ""
        old.unlink(missing_ok=True)
        if today.is_file():
            shutil.copyfile(today, old, follow_symlinks=False)
    return committed
