"""The computer that an agent runs on, and the folder that it starts in."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath, PurePosixPath, PureWindowsPath
from typing import Literal, NamedTuple, Protocol

from skillsight_model.wording import code

Platform = Literal["linux", "macos", "windows"]


class StandIn:
    """A copy of a repository that takes its place, as that of an earlier commit does."""

    def __init__(self, top: PurePath, copy: PurePath) -> None:
        self.top, self.copy = top, copy

    def in_copy(self, path: PurePath) -> PurePath:
        is_there = path.is_relative_to(self.copy)  # The copy may lie inside the repository.
        return path if is_there else _moved(path, self.top, self.copy)

    def in_original(self, path: PurePath) -> PurePath:
        return _moved(path, self.copy, self.top)


def _moved(path: PurePath, source: PurePath, target: PurePath) -> PurePath:
    return target / path.relative_to(source) if path.is_relative_to(source) else path


class Machine(NamedTuple):
    platform: Platform
    home: PurePath
    env: Mapping[str, str]
    has_program: Callable[[str], bool] = lambda name: False
    """Whether a program of this name is on the PATH."""
    stand_in: StandIn | None = None

    def in_original(self, path: PurePath) -> PurePath:
        """The path by which the user's settings know a folder, as in a list of trusted ones."""
        return self.stand_in.in_original(path) if self.stand_in else path

    def path(self, text: str) -> PurePath:
        return PureWindowsPath(text) if self.platform == "windows" else PurePosixPath(text)

    def resolve(self, text: str, base: PurePath) -> PurePath:
        """A path as a user writes it in a setting: from `~`, from `base`, or absolute."""
        parts = self.path(text).parts
        home, base = self.in_original(self.home), self.in_original(base)
        joined = home.joinpath(*parts[1:]) if parts[:1] == ("~",) else base.joinpath(*parts)
        resolved = self.path(joined.anchor)
        for part in joined.relative_to(resolved).parts:
            resolved = resolved.parent if part == ".." else resolved / part
        return self.stand_in.in_copy(resolved) if self.stand_in else resolved

    def shorten(self, path: PurePath, base: PurePath, in_project: bool) -> str:
        """A path as a user writes it: from `base` if it is the project's, else from `~`."""
        if in_project and base != self.home:
            return relative(path, base)
        return (
            f"~/{relative(path, self.home)}" if path.is_relative_to(self.home) else path.as_posix()
        )

    def variable_path(self, name: str) -> PurePath | None:
        return self.resolve(value, self.home) if (value := self.env.get(name)) else None

    def flag(self, name: str) -> bool:
        return self.env.get(name, "").lower() in ("1", "true")

    def xdg_config(self) -> PurePath:
        """`~/.config` or its override, for programs that use it on every platform."""
        return self.variable_path("XDG_CONFIG_HOME") or self.home / ".config"

    def native_config(self) -> PurePath:
        return self._application_data() or self.xdg_config()

    def native_data(self) -> PurePath:
        xdg = self.variable_path("XDG_DATA_HOME") or self.home / ".local/share"
        return self._application_data() or xdg

    def _application_data(self) -> PurePath | None:
        if self.platform == "windows":
            return self.variable_path("APPDATA") or self.home / "AppData/Roaming"
        return self.home / "Library/Application Support" if self.platform == "macos" else None


class Files(Protocol):
    """The files outside skills that decide where an agent looks: settings and markers."""

    def text(self, path: PurePath) -> str | None: ...

    def exists(self, path: PurePath) -> bool: ...

    def is_file(self, path: PurePath) -> bool: ...

    def real(self, path: PurePath) -> PurePath:
        """The path with its links resolved."""

    def folders(self, parent: PurePath, holding: str = "") -> Sequence[str]:
        """The sorted names of a folder's subfolders, or only of those in which `holding` exists."""


class Place(NamedTuple):
    """An agent's surroundings when it starts in one folder."""

    machine: Machine
    start: PurePath
    files: Files

    def repository(self, markers: Sequence[str] = (".git",)) -> tuple[PurePath, ...]:
        """The folders from the start up to the repository root. Empty outside a repository."""
        folders = (self.start, *self.start.parents)
        for index, folder in enumerate(folders):
            if any(self.files.exists(folder / marker) for marker in markers):
                return folders[: index + 1]
        return ()

    def project(self) -> tuple[PurePath, ...]:
        """The folders up to the repository root, or just the start."""
        return self.repository() or (self.start,)

    def climb(self) -> tuple[PurePath, ...]:
        """The folders up to the repository root, or up to the top of the file system."""
        return self.repository() or (self.start, *self.start.parents)

    def main_checkout(self) -> PurePath | None:
        """Where the start lies in a linked worktree, the checkout that holds its repository."""
        top = self.project()[-1]
        pointer = self.files.text(top / ".git") if self.files.is_file(top / ".git") else None
        if not pointer or not pointer.startswith("gitdir:"):
            return None
        record = self.machine.resolve(pointer.removeprefix("gitdir:").strip(), top)
        # A submodule has no `commondir`, and that of a bare repository leads to no checkout.
        common = self.machine.resolve(
            (self.files.text(record / "commondir") or ".").strip(), record
        )
        return common.parent if common != record and common.name == ".git" else None

    def quote(self, path: PurePath) -> str:
        """A path for a message, as its user would write it."""
        in_project = path.is_relative_to(self.main_checkout() or self.start) or path.is_relative_to(
            self.project()[-1]
        )
        return code(self.machine.shorten(path, self.start, in_project), 200)


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it. Both are absolute and normalised."""
    stem = folder.rstrip("/\\")
    return path.startswith(stem) and path[len(stem) : len(stem) + 1] in ("", "/", "\\")


def relative(path: PurePath, base: PurePath) -> str:
    """`path` as seen from `base`, with forward slashes. Absolute if they share no drive."""
    for steps, parent in enumerate((base, *base.parents)):
        if path.is_relative_to(parent):
            return "/".join([".."] * steps + list(path.relative_to(parent).parts)) or "."
    return path.as_posix()
