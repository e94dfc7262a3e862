"""Installs a repository as its users would, with a fresh agent or with the `skills` package.

The repository is committed and fetched by a git URL, since a local folder is treated more
leniently. All of it runs in a network namespace that has only loopback. An answer is JSON:

- `skills`: what the agent then loads. Each has a `name`, and a `description` if the agent tells.
- `files`: for each installed SKILL.md's description, the files that can be read beside it.
- `log`: each command with its output.
- `validated`: for Claude Code, the errors of `claude plugin validate`.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.conformance.oracle import PINNED, REPOSITORY
from tests.conformance.oracle.agents import DRIVERS
from tests.conformance.oracle.driver import OracleError, Scene
from tests.conformance.oracle.isolated import environment
from tests.conformance.oracle.isolation import enable_loopback, without_network
from tests.conformance.oracle.mock_model import MockModel
from tests.conformance.oracle.program import Program

URL = "https://127.0.0.1/acme/shop.git"
SKILLS_PACKAGE = REPOSITORY / ".tools/skills/node_modules/skills/bin/cli.mjs"


def install(installer, repository, plugins=None, installation=PINNED):
    """`plugins` are ids in the repository's marketplace. With None it is installed as a whole."""
    asked = subprocess.run(
        without_network(sys.executable, "-m", __name__),
        input=json.dumps([installer, str(repository), plugins, str(installation)]),
        cwd=REPOSITORY,
        env={},
        capture_output=True,
        encoding="utf-8",
    )
    if asked.returncode:
        raise OracleError(f"{installer} gave no answer: {asked.stderr[-2000:]}")
    return json.loads(asked.stdout)


def _commands(installer, plugins):
    if installer == "skills":
        return [(str(SKILLS_PACKAGE), "add", URL, "--yes", "--agent", "codex")]
    if installer == "gemini":
        return [("extensions", "install", URL, "--consent", "--skip-settings")]
    if plugins is None and installer == "copilot":
        return [("plugin", "install", URL)]
    verb = "add" if installer == "codex" else "install"
    return [("plugin", "marketplace", "add", URL), *(("plugin", verb, name) for name in plugins)]


def _publish(repository, scene, env):
    """Commit into a bare repository, and have git take the URL for that."""
    bare = scene.top / "shop.git"
    (scene.home / ".gitconfig").write_text(
        f'[url "{bare.as_uri()}"]\ninsteadOf = {URL}\n[user]\nname = T\nemail = t@example.com\n'
    )
    git = "git", f"--git-dir={bare}", f"--work-tree={repository}"
    for command in (
        ("git", "init", "--bare", "-b", "main", bare),
        (*git, "add", "-A"),
        (*git, "commit", "-m", "All"),
    ):
        subprocess.run(command, env=env, cwd=repository, check=True, capture_output=True)


def _loaded(installer, program):
    if installer == "skills":
        files = sorted(program.scene.project.glob(".agents/skills/*/SKILL.md"))
        return [{"name": file.parent.name, "description": _description(file)} for file in files]
    with MockModel() as model:
        skills = DRIVERS[installer].ask(program, model, "say hi")["skills"]
    return [{"name": skill["name"], "description": skill["description"]} for skill in skills]


def _description(file):
    found = re.search(r"(?m)^description: (.*)", file.read_text("utf-8", "replace"))
    return found[1].strip() if found else ""


def _installed_files(scene):
    stores = ("*/plugins/cache", ".copilot/installed-plugins", ".gemini/extensions")
    folders = [scene.project, *(folder for store in stores for folder in scene.home.glob(store))]
    files = {}
    for top in folders:
        for folder, _, names in os.walk(top, followlinks=False):
            if "SKILL.md" in names and (file := Path(folder, "SKILL.md")).is_file():
                files[_description(file)] = sorted(
                    str(Path(below, name).relative_to(folder))
                    for below, _, names in os.walk(folder, followlinks=True)
                    for name in names
                    if Path(below, name).is_file() and ".git" not in Path(below, name).parts
                )
    return files


def _own_cache(shared, scratch):
    """Copilot keeps its clones of marketplaces beside its unpacked code, which alone is shared."""
    (shared / "pkg").mkdir(parents=True, exist_ok=True)
    (own := scratch / "cache").mkdir()
    (own / "pkg").symlink_to(shared / "pkg")
    return str(own)


def _answer(installer, repository, plugins, installation):
    installation = Path(installation).resolve()
    with tempfile.TemporaryDirectory(prefix="install-", ignore_cleanup_errors=True) as top:
        scene = Scene(Path(top).resolve())
        for folder in (scene.project, scene.home, scratch := scene.top / "scratch"):
            folder.mkdir()
        env = environment(scene, installation, scratch) | {"DISABLE_TELEMETRY": "1"}
        if driver := DRIVERS.get(installer):
            env |= driver.prepare(scene) | driver.quiet
        env["COPILOT_CACHE_HOME"] = _own_cache(Path(env["COPILOT_CACHE_HOME"]), scratch)
        program = Program(installation / "bin" / (driver.program if driver else "node"), scene, env)
        _publish(repository, scene, env)
        log = [
            [" ".join(command), "".join(program.run(*command, check=False))]
            for command in _commands(installer, plugins)
        ]
        answer = {"files": _installed_files(scene), "log": log}
        if installer == "claude-code":
            report, _ = program.run("plugin", "validate", "--json", repository, check=False)
            answer["validated"] = json.loads(report.replace(f"{repository}/", ""))
        return answer | {"skills": _loaded(installer, program)}


if __name__ == "__main__":
    enable_loopback()
    json.dump(_answer(*json.load(sys.stdin)), sys.stdout)
