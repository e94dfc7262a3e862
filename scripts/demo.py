"""Show Skillsight on a copy of examples/demo, with a home of its own: `make demo`."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Each command with the status that it should end in. The example has errors on purpose.
TOUR = (("check", 1), ("why deploy", 0), ("list --host opencode", 0), ("check --fix", 0))


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        top = shutil.copytree(Path(__file__).parents[1] / "examples/demo", Path(scratch, "demo"))
        (top / "project/.git").mkdir()
        env = {name: os.environ[name] for name in ("TERM", "SYSTEMROOT") if name in os.environ}
        env |= dict.fromkeys(("HOME", "USERPROFILE"), str(top / "home"))
        for command, expected in TOUR:
            print(f"\n$ skillsight {command}\n", flush=True)
            arguments = [sys.executable, "-m", "skillsight", *command.split()]
            if subprocess.run(arguments, cwd=top / "project", env=env).returncode != expected:
                return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
