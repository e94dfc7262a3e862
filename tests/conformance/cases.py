"""A case is a small workspace, as plain data. Its paths start with `project/` or `home/`.

- `case`: its name.
- `files`: text by path, written byte for byte. A path may start with `{root}`, which is a root of
  the agent that is asked. In a text, `{top}` is the folder that holds `project` and `home`.
- `symlinks`: a relative target by path.
- `git`: the folders that are repositories. The default is `project`.
- `shell`: a script that runs in the top folder once the files are written.
- `cwd`: the start folder, from `project`.
- `env`: variables. A value that starts with `home/` is that absolute path, and `{top}` is filled.
- `trusted`: false if nothing but the case's own files vouches for the project.
- `prompt`: what the agent is sent.
"""

import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.conformance.oracle import DRIVERS, Scene
from tests.conformance.oracle.isolation import SYSTEM_PATH
from tests.support.world import World


def build(case, agent, top):
    """Lay a case out under `top`, for one agent."""
    world = World(top, git=False)
    for name, text in case["files"].items():
        path = top / name.replace("{root}", DRIVERS[agent].root)
        world.write(path, text.replace("{top}", str(top)))
    for name, target in case.get("symlinks", {}).items():
        world.link(top / name.replace("{root}", DRIVERS[agent].root), target)
    for name in case.get("git", ["project"]):
        # The least that git, and so every agent, takes for a repository.
        world.write(top / name / ".git/HEAD", "ref: refs/heads/main\n")
        for part in ("objects", "refs"):
            (top / name / ".git" / part).mkdir()
    if "shell" in case:
        script = case["shell"].replace("{top}", str(top))
        env = world.env | {"PATH": SYSTEM_PATH}
        subprocess.run(["sh", "-ec", script], cwd=top, env=env, check=True, capture_output=True)
    variables = {
        name: str(top / value) if value.startswith("home/") else value.replace("{top}", str(top))
        for name, value in case.get("env", {}).items()
    }
    scene = Scene(top, case.get("cwd", "."), variables, case.get("trusted", True))
    scene.start.mkdir(parents=True, exist_ok=True)
    return scene


@contextmanager
def built(case, agent):
    """The case in a folder whose path is always as long, since paths take room in a listing."""
    with tempfile.TemporaryDirectory(prefix="case-", ignore_cleanup_errors=True) as top:
        yield build(case, agent, Path(top).resolve())


def batch(name, files, agent):
    """A case with many skills, under limits that let the agent show them all."""
    driver = DRIVERS[agent]
    return {"case": name, "files": driver.roomy_files | files, "env": driver.roomy}


def batches(name, files, agent):
    """Pairs of a path and a text, in as few cases as they fit."""
    driver = DRIVERS[agent]
    for label, spoils in (("from", False), ("apart-from", True)):
        group = [(path, text) for path, text in files if driver.spoils_batch(text) is spoils]
        for first in range(0, len(group), driver.batch):
            yield batch(f"{name}-{label}-{first}", dict(group[first : first + driver.batch]), agent)
