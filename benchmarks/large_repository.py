"""A monorepo of 100,000 tracked source files and a few skills, with and without its `.gitignore`.

Times are CPU times, which a busy machine disturbs far less than the clock's.
"""

import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lsp_client import Client
from make_workspace import bench_skill, skill_name, write
from many_skills import SKILLSIGHT, Figures

IGNORE_FILE = Path(__file__).with_suffix(".gitignore")
PACKAGES, FEATURES, FILES = 100, 100, 10
DEPENDENCIES = 7500
SKILL_HOLDERS = (
    *[".claude/skills"] * 6,
    *("packages/package-0/skills", "packages/package-1/skills"),
    *("packages/package-2/.claude/skills", "packages/package-3/.agents/skills"),
)
UNRELATED = ("README.md", "packages/package-0/README.md", "packages/package-50/README.md")
LOGGING_LISTINGS = """
import os, sys
from skillsight.cli.main import run
log = open(os.path.expanduser("~/listed"), "a", buffering=1)
listings = ("os.scandir", "os.listdir")
sys.addaudithook(lambda event, args: event in listings and print(args, file=log))
run()
"""


def prepare(top: Path) -> None:
    """No two of the source folders share a name, so nothing is gained by remembering names."""
    project = top / "project"
    for package in range(PACKAGES):
        for feature in range(FEATURES):
            folder = project / f"packages/package-{package}/src/feature-{package}-{feature}"
            folder.mkdir(parents=True)
            for file in range(FILES):
                (folder / f"module-{file}.ts").touch()
    for name in UNRELATED:
        write(project / name, "# Notes\n")
    for index, holder in enumerate(SKILL_HOLDERS):
        write(project / holder / skill_name(index) / "SKILL.md", bench_skill(index, 6))
        write(project / holder / skill_name(index) / "references/notes.md", "# Notes\n")
    for words in (("init", "--quiet"), ("add", "--all")):
        subprocess.run(["git", *words], cwd=project, env=_fresh_home(top), check=True)
    for package in range(PACKAGES):  # Little is ignored, so the `.gitignore` saves next to no work.
        write(project / f"packages/package-{package}/dist/index.js", "")
    for package in range(2):
        for number in range(DEPENDENCIES):
            (project / f"packages/package-{package}/node_modules/{number}").mkdir(parents=True)


def one_round(top: Path) -> Figures:
    project, figures = top / "project", {}
    for variant in ("without", "with"):
        if variant == "with":
            shutil.copy(IGNORE_FILE, project / ".gitignore")
        figures[f"check {variant}"] = _check(project, _fresh_home(top))
        figures[f"start {variant}"] = _start(project, _fresh_home(top))
    figures |= _save_unrelated(project, _fresh_home(top))
    (project / ".gitignore").unlink()
    return figures


def _fresh_home(top: Path) -> dict[str, str]:
    return {"HOME": tempfile.mkdtemp(dir=top), "PATH": "/usr/bin:/bin"}


def _check(project: Path, env: dict[str, str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([SKILLSIGHT, "check"], cwd=project, env=env, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if f"{len(SKILL_HOLDERS)} skills".encode() not in done.stdout:
        sys.exit(f"`check` missed a skill: {done.stdout.decode()}{done.stderr.decode()}")
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000


def _until_watching(client: Client) -> None:
    client.initialize()
    while not client.watches():
        client.settle()
    client.settle()


def _start(project: Path, env: dict[str, str]) -> float:
    with Client([SKILLSIGHT, "serve"], project, env=env) as client:
        _until_watching(client)
        return client.cpu_ms()


def _save_unrelated(project: Path, env: dict[str, str]) -> Figures:
    def listings() -> int:
        """In the project and the home. The first open file also loads parts of Skillsight."""
        return Path(env["HOME"], "listed").read_text().count(str(project.parent))

    with Client([sys.executable, "-c", LOGGING_LISTINGS, "serve"], project, env=env) as client:
        _until_watching(client)
        if not (listed := listings()):
            sys.exit("The start listed no folder, so the log does not work.")
        cpu = client.cpu_ms()
        for file in (project / name for name in UNRELATED):
            client.open(file.as_uri(), file.read_text())
            file.write_text(file.read_text())
            client.notify("textDocument/didSave", {"textDocument": {"uri": file.as_uri()}})
            client.settle()
        return {
            "save": (client.cpu_ms() - cpu) / len(UNRELATED),
            "listed": listings() - listed,
            "watches": client.watches(),
        }


def report(figures: Figures) -> None:
    print("| In the large repository | Measured | At most | Holds |\n|---|---|---|---|")
    rows = []
    for title, name in (("`check`", "check"), ("The server's start", "start")):
        ours, without = figures[f"{name} with"], figures[f"{name} without"]
        shown = f"{ours:,.0f} ms; {without:,.0f} ms: {ours / without:.2f}"
        rows.append((f"{title} with the `.gitignore`; without", shown, ours / without, 1.5))
    saves = f"{figures['listed']:.0f}, in {figures['save']:.0f} ms a save"
    rows.append(("Folders listed after unrelated saves", saves, figures["listed"], 0))
    rows.append(("Watches", f"{figures['watches']:.0f}", figures["watches"], 100))
    for title, shown, value, most in rows:
        print(f"| {title} | {shown} | {most:g} | {'yes' if value <= most else '**no**'} |")
