"""Time `check` beside agnix, in one run and on the same files: `make bench`. Linux only."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from make_workspace import make_bench

SKILLSIGHT = str(Path(sys.executable).with_name("skillsight"))
AGNIX = str(Path(__file__).parents[1] / ".tools/agnix/bin/agnix")
COMMANDS = {
    "skillsight check": [SKILLSIGHT, "check"],
    "agnix --target claude-code .": [AGNIX, "--target", "claude-code", "."],
}


def wall_seconds(command: list[str], workspace: Path, env: dict[str, str]) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=workspace, env=env, capture_output=True)
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"{command[0]} failed: {done.stderr.decode()}")
    return time.perf_counter() - started


def time_checks(workspace: Path, env: dict[str, str], runs: int) -> dict[str, float]:
    """Medians. The commands take turns, so that a busy spell slows them alike."""
    rounds = [
        [wall_seconds(each, workspace, env) for each in COMMANDS.values()] for _ in range(runs)
    ]
    return dict(zip(COMMANDS, map(statistics.median, zip(*rounds, strict=True)), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        env = {"HOME": str(Path(scratch, "home")), "PATH": "/usr/bin:/bin"}
        for count in (100, 1000):
            workspace = Path(scratch, str(count))
            make_bench(workspace, count)
            (workspace / ".git").mkdir()
            for name, seconds in time_checks(workspace, env, arguments.runs).items():
                print(f"{count:>6,} skills  {name:<30}{seconds:6.2f} s")


if __name__ == "__main__":
    main()
