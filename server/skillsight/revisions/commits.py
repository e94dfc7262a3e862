"""Reading a commit out of the user's repository, which is never written to.

That repository's config can name programs, such as filters, and remotes from which git fetches what
is missing. So it is asked only for names. The files come through a repository of our own, which
borrows its objects.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from skillsight.git import Git, GitError
from skillsight_model.wording import code
from skillsight_protocol.errors import ErrorCode, SkillsightError

_SUBMODULE_MODE = "160000"
_SINCE_FORK = "..."
_HOW_FILES_ARE_WRITTEN = r"^core\.(autocrlf|eol|symlinks)$"


class Checkout:
    """A repository with its work tree."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self._git = Git.offline(top / ".git", top)

    def commit(self, revision: str) -> str:
        """The id of a commit. `REV...` is the one at which HEAD left REV, as in `git diff`."""
        named = revision.removesuffix("HEAD").removesuffix(_SINCE_FORK)
        is_fork = revision.endswith((_SINCE_FORK, f"{_SINCE_FORK}HEAD"))
        try:
            commit = self._parsed(f"{self._parsed(named if is_fork else revision)}^{{commit}}")
            return self._git.run("merge-base", commit, "HEAD") if is_fork else commit
        except GitError as error:
            cause = f" git says: {code(str(error), 300)}." if str(error) else ""
            message = f"{code(revision)} names no commit of this repository.{cause}"
            raise SkillsightError(ErrorCode.INVALID_PARAMS, message, self._how_to_name()) from None

    def _parsed(self, revision: str) -> str:
        if revision.startswith(("-", "^")) or not revision.isprintable():
            raise GitError("")
        return self._git.run("rev-parse", "--verify", "--quiet", revision)

    def _how_to_name(self) -> str:
        with suppress(GitError):
            if self._git.run("rev-parse", "--is-shallow-repository") == "true":
                return (
                    "This clone is shallow. Fetch the commit, or check out with `fetch-depth: 0`."
                )
        return "Name a branch, tag or commit, such as `origin/main` or `HEAD~1`."

    def ignored(self) -> set[str]:
        """The untracked files that git ignores. A folder stands for all that is in it."""
        names = self._names("--others", "--ignored", "--exclude-standard", "--directory")
        return {str(self.top / name) for name in names}

    def unpack(self, commit: str, folder: Path, store: Path) -> list[Path]:
        """Write a commit's files as a checkout here would, and make `store` their repository.

        Returns the work tree's paths of the files and submodules that this clone does not have.
        """
        folder.mkdir(parents=True, exist_ok=True)
        ours = self._borrow(folder, store)
        ours.run("read-tree", commit)
        listed = ours.run("ls-files", "-z", "--stage").split("\0")[:-1]
        entries = {name: entry.split() for entry, name in (row.split("\t", 1) for row in listed)}
        # What a sparse checkout leaves out is absent now, and so has to be absent then.
        unwanted = {row[2:] for row in self._names("-t") if row.startswith("S ")}
        wanted = [name for name in entries if name not in unwanted]
        (store / "wanted").write_bytes(os.fsencode("\0".join(wanted)))
        # It goes on past a file that is missing from a partial clone.
        with suppress(GitError), open(store / "wanted", "rb") as names:
            ours.run("checkout-index", "-z", "--stdin", given=names)
        (folder / ".git").write_bytes(b"gitdir: " + os.fsencode(store))
        missing = [self.top / name for name in wanted if not os.path.lexists(folder / name)]
        for number, name in enumerate(wanted):
            mode, pinned, _ = entries[name]
            if mode == _SUBMODULE_MODE and (self.top / name / ".git").exists():
                try:
                    inner = Checkout(self.top / name)
                    missing += inner.unpack(pinned, folder / name, store / f"module-{number}")
                except GitError:
                    missing.append(self.top / name)
        return missing

    def _borrow(self, folder: Path, store: Path) -> Git:
        settings: list[str] = []
        with suppress(GitError):  # None is set.
            rows = self._git.run("config", "--get-regexp", _HOW_FILES_ARE_WRITTEN).splitlines()
            settings = [row.replace(" ", "=", 1) for row in rows]
        ours = Git.offline(store, folder, settings)
        ours.create(f"--object-format={self._git.run('rev-parse', '--show-object-format')}")
        objects, excludes = (
            self.top / self._git.run("rev-parse", "--git-path", name)
            for name in ("objects", "info/exclude")
        )
        (store / "objects/info/alternates").write_bytes(os.fsencode(objects))
        if excludes.is_file():
            shutil.copyfile(excludes, store / "info/exclude")
        return ours

    def _names(self, *options: str) -> list[str]:
        return self._git.run("ls-files", "-z", *options).split("\0")[:-1]
