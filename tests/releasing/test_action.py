"""The action's checking step, run as a runner would: in a clone of one commit."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.git import commit_all, git
from tests.support.world import REPOSITORY

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text("utf-8"))


@pytest.fixture
def base(clone):
    clone.write("app/.codex/skills/old/SKILL.md", "No front matter.\n")
    clone.skill("app/.codex/skills/my tidy", name="tidy")
    commit = commit_all(clone)
    clone.write("app/.codex/skills/my tidy/SKILL.md", "Broken now.\n")
    commit_all(clone)
    git(clone, "clone", "--quiet", "--depth=1", clone.project.as_uri(), "../runner/work")
    (clone.top / "runner/skillsight").symlink_to(Path(sys.executable).parents[1])
    return commit


def run_step(world, **given):
    """Returns the exit status, the annotations and the job's summary."""
    inputs = {name: declared["default"] for name, declared in ACTION["inputs"].items()}
    inputs |= {name.replace("_", "-"): value for name, value in given.items()}

    def filled(text):
        return re.sub(r"\$\{\{ inputs\.([\w-]+) \}\}", lambda found: inputs[found[1]], text)

    step, runner = ACTION["runs"]["steps"][-1], world.top / "runner"
    (summary := runner / "summary.md").write_text("")
    env = {name: filled(value) for name, value in step["env"].items()} | {
        "PATH": os.pathsep.join([world.env["PATH"], os.defpath]),
        "GITHUB_ACTION_PATH": str(REPOSITORY),
        "GITHUB_WORKSPACE": str(runner / "work"),
        "GITHUB_STEP_SUMMARY": str(summary),
        "RUNNER_TEMP": str(runner),
    }
    done = subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        cwd=runner / "work" / filled(step["working-directory"]),
        env=world.env | env,
        capture_output=True,
        text=True,
    )
    files = re.findall(r"(?m)^::error file=([^,]+)", done.stdout)
    return done.returncode, files, summary.read_text()


def test_a_pull_request_gets_its_new_findings_and_a_summary(clone, base):
    given = {"working_directory": "app", "sarif_file": "out/all.sarif"}
    status, files, summary = run_step(clone, since=base, **given)
    assert (status, files) == (1, ["app/.codex/skills/my tidy/SKILL.md"])
    assert "#### Codex\n\n- Loses `tidy`." in summary
    (run,) = json.loads((clone.top / "runner/work/out/all.sarif").read_text())["runs"]
    assert sum(result["level"] == "error" for result in run["results"]) == 2


def test_a_push_gets_all_findings_and_inputs_stay_text(clone, base):
    exclude = "my tidy\n\n$(touch ran)\n"
    ran = run_step(clone, since="", fail_on="never", exclude=exclude, paths="app\n", host="codex")
    assert ran == (0, ["app/.codex/skills/old/SKILL.md"], "")
    assert not (clone.top / "runner/work/ran").exists()
