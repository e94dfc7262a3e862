"""Getting a repository's files, without running anything of it and without waiting on a prompt."""

import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from skillsight import progress
from skillsight.programs import find_program
from skillsight_model.market.addresses import concealed, without_credentials
from skillsight_model.wording import code
from skillsight_protocol.errors import ErrorCode, SkillsightError

_PATIENCE_SECONDS = 600
_RECENT_COMMITS = 200
_CHECK_OUT = ("read-tree", "--reset", "-u", "--no-recurse-submodules")
_REF = re.compile(r"(?![-+])[^\x00-\x20\x7f~^:?*\[\\]+")  # Neither an option nor a refspec.
_COMMIT = re.compile(r"[0-9a-fA-F]{4,64}")
_NO_ACCESS = re.compile(r"Authentication failed|could not read Username|Repository not found|: 403")
_QUIET = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "gc.auto=0",
    "maintenance.auto=false",
)
"""With these, git starts nothing of its own accord."""
_FETCHING = (
    "core.autocrlf=false",  # The same commit gives the same bytes on every system.
    "core.eol=lf",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
)
_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "LC_ALL": "C",
}
# Inside a git hook these point at the user's own repository.
_REPOSITORY_VARIABLES = ("GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


class GitError(Exception):
    """git failed. The message is the cause that it gave."""


class Commit(NamedTuple):
    id: str
    trees: Mapping[str, str]
    """The id of each folder, by its path. The top's path is empty."""


def checkout(url: str, ref: str | None, folder: Path) -> Commit:
    """Put the files of a branch, tag or commit into an empty folder, and return the commit.

    Without a ref, those of the default branch. The folder gets no `.git`.
    """
    with _repository(url, ref, folder) as git:
        commit = git.run("rev-parse", "--verify", f"{_fetch(git, url, ref, 1)}^{{commit}}")
        return _checked_out(git, commit)


def history(url: str, ref: str | None, path: str, folder: Path) -> Generator[Commit, None, None]:
    """Check out each recent commit that changed a path, the newest first."""
    with _repository(url, ref, folder) as git:
        tip = _fetch(git, url, ref, _RECENT_COMMITS)
        for commit in git.run("rev-list", tip, "--", f":(top,literal){path}").split():
            progress.step()
            yield _checked_out(git, commit)


def _checked_out(git: "Git", commit: str) -> Commit:
    git.run(*_CHECK_OUT, commit)
    rows = git.run("ls-tree", "-r", "-d", "-z", "--full-tree", commit).split("\0")[:-1]
    trees = {path: facts.split()[2] for facts, path in (row.split("\t", 1) for row in rows)}
    return Commit(commit, trees | {"": git.run("rev-parse", f"{commit}^{{tree}}")})


@contextmanager
def _repository(url: str, ref: str | None, folder: Path) -> Iterator["Git"]:
    shown = code(without_credentials(url), 200)
    if url.startswith("-") or not url.isprintable():
        raise SkillsightError(ErrorCode.FETCH_FAILED, f"{shown} is no git URL.", "Check it.")
    if ref is not None and not _REF.fullmatch(ref):
        message = f"{code(ref)} is not the name of a branch, tag or commit."
        raise SkillsightError(ErrorCode.FETCH_FAILED, message, "Check it.")
    progress.step(f"Fetching {without_credentials(url)}" + (f" at {ref}" if ref else ""))
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="skillsight-git-") as store:
        git = Git(Path(store), folder.resolve(), _FETCHING)
        try:
            git.create()
            yield git
        except GitError as error:
            what = f"{code(ref)} of {shown}" if ref else shown
            raise SkillsightError(
                ErrorCode.FETCH_FAILED,
                f"git could not fetch {what}: {code(concealed(str(error), url), 300)}.",
                "Check the address. A private repository needs a credential helper or an SSH key.",
            ) from None


def _fetch(git: "Git", url: str, ref: str | None, depth: int) -> str:
    """Fetch a ref, and return a name by which git now knows it."""
    try:
        return _fetch_from(git, url, ref, depth)
    except GitError as refusal:
        for way, other_url, options in (
            _other_ways_in(url) if _NO_ACCESS.search(str(refusal)) else ()
        ):
            progress.step(f"It may be private. Trying {way}")
            with suppress(GitError):
                return _fetch_from(git, other_url, ref, depth, options)
        raise


def _other_ways_in(url: str) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """How else a user reaches their own repository on GitHub: a name, a URL and git's options."""
    host, _, path = url.removeprefix("https://").partition("/")
    if host in ("github.com", os.environ.get("GH_HOST", "").strip() or None):
        if gh := find_program("gh"):
            helper = f"credential.helper=!{shlex.quote(Path(gh).as_posix())} auth git-credential"
            yield "the login of `gh`", url, ("-c", helper)
        yield "SSH", f"git@{host}:{path}", ()


def _fetch_from(
    git: "Git", url: str, ref: str | None, depth: int, options: Sequence[str] = ()
) -> str:
    fetch = (*options, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
    try:
        git.run(*fetch, f"--depth={depth}", "--", url, ref or "HEAD")
    except GitError as error:
        if ref and _COMMIT.fullmatch(ref):  # No server takes a short id, and some take none.
            git.run(*fetch, "--", url, "+refs/heads/*:refs/all/*", "+refs/tags/*:refs/tags/*")
            return ref
        if "shallow" not in str(error):  # A static server cannot cut a history short.
            raise
        git.run(*fetch, "--", url, ref or "HEAD")
    return "FETCH_HEAD"


class Git:
    def __init__(self, store: Path, folder: Path, settings: Sequence[str]) -> None:
        """`store` is the repository, and `folder` its work tree."""
        if (program := find_program("git")) is None:
            raise SkillsightError(
                ErrorCode.FETCH_FAILED, "`git` is not on the PATH.", "Install it."
            )
        options = (word for setting in (*_QUIET, *settings) for word in ("-c", setting))
        self._store, self._command = store, [program, *options]
        kept = {key: value for key, value in os.environ.items() if key not in _REPOSITORY_VARIABLES}
        self._env = kept | _VARIABLES | {"GIT_DIR": str(store), "GIT_WORK_TREE": str(folder)}
        if sys.platform == "win32":  # Elsewhere ssh cannot ask, having no terminal.
            self._env.setdefault("GIT_SSH_COMMAND", "ssh -o BatchMode=yes")

    @classmethod
    def offline(cls, store: Path, folder: Path, settings: Sequence[str] = ()) -> "Git":
        """One that reaches no remote, and counts paths from the top of the work tree."""
        git = cls(store, folder, settings)
        git._command += ("-C", str(folder))
        git._env |= {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
        return git

    def create(self, *options: str) -> None:
        """Make the repository, in such a way that a checkout runs no filter."""
        self.run("init", "--template=", *options)
        (self._store / "info").mkdir(exist_ok=True)
        (self._store / "info/attributes").write_text("* -filter\n")  # Outranks its own.

    def run(self, *words: str, given: IO[bytes] | None = None) -> str:
        """What it prints. Paths in that are decoded as the file system's are."""
        with subprocess.Popen(
            [*self._command, *words],
            env=self._env,
            stdin=given or subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            try:
                output, complaint = _output_of(process)
            except BaseException:
                _kill(process.pid)
                raise
        if process.returncode:
            lines = complaint.decode(errors="replace").splitlines()
            causes = (line for line in lines if not line.lower().startswith("warning:"))
            first = next(causes, "").removeprefix("fatal: ")
            raise GitError(first.replace("Needed a single revision", "there is no such commit"))
        return os.fsdecode(output).rstrip("\n")


def _output_of(process: "subprocess.Popen[bytes]") -> tuple[bytes, bytes]:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=0.1)
        progress.step()
    raise GitError(f"no end after {_PATIENCE_SECONDS} seconds")


def _kill(pid: int) -> None:
    """Kill git, together with the helpers that it started."""
    if sys.platform == "win32":
        taskkill = os.path.expandvars(r"%SYSTEMROOT%\System32\taskkill.exe")
        subprocess.run([taskkill, "/T", "/F", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
