"""Run actionlint on the action, and on the manual's workflows that use it.

actionlint reads only an action's inputs, so its steps are also laid out as a workflow of their own.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

REPOSITORY = Path(__file__).parents[1]


def steps_as_workflow() -> str:
    action = yaml.safe_load((REPOSITORY / "action.yml").read_text("utf-8"))
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    job = {
        "runs-on": "ubuntu-latest",
        "env": {f"DEFAULT_{n}": it["default"] for n, it in enumerate(action["inputs"].values())},
        "steps": action["runs"]["steps"],
    }
    return yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}})


def manual_workflows() -> list[str]:
    page = (REPOSITORY / "docs/pull-requests.md").read_text("utf-8")
    blocks = re.findall(r"(?ms)^```yaml\n(.*?)^```$", page)
    return [re.sub(r"OWNER/skillsight@\w+", "./", block) for block in blocks]


def main(tools: Path) -> int:
    with tempfile.TemporaryDirectory() as top:
        Path(top, ".git").mkdir()
        (workflows := Path(top, ".github/workflows")).mkdir(parents=True)
        shutil.copy(REPOSITORY / "action.yml", top)
        for number, text in enumerate([steps_as_workflow(), *manual_workflows()]):
            (workflows / f"{number}.yml").write_text(text, "utf-8")
        linter = [tools / "actionlint", "-shellcheck", tools / "shellcheck"]
        status = subprocess.run(linter, cwd=top).returncode
    return (
        status or subprocess.run([tools / "shellcheck", REPOSITORY / "scripts/action"]).returncode
    )


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
