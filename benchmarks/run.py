"""Time `check` beside agnix, and the server at several sizes: `make bench`. Linux only."""

import argparse
import json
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


SERVER_FIGURES = {
    "ready": "start until all complete, ms",
    "completion_p50": "completion, ms",
    "diagnostics_p50": "edit to diagnostics, ms",
    "peak_rss_mb": "peak memory, MB",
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


def time_server(workspace: Path, env: dict[str, str]) -> dict[str, float]:
    """Milliseconds, as medians over three fresh servers."""
    driver = [sys.executable, str(Path(__file__).with_name("lsp_drive.py")), str(workspace)]
    command = [*driver, "--runs", "3", "--", SKILLSIGHT, "serve"]
    figures: dict[str, float] = json.loads(subprocess.check_output(command, env=env))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        env = {"HOME": str(Path(scratch, "home")), "PATH": "/usr/bin:/bin"}
        for count in (100, 1000, 10_000):
            workspace = Path(scratch, str(count))
            make_bench(workspace, count)
            (workspace / ".git").mkdir()
            print(f"{count:,} skills")
            if count < 10_000:
                for name, seconds in time_checks(workspace, env, arguments.runs).items():
                    print(f"  {name:<32}{seconds:9.2f} s")
            figures = time_server(workspace, env)
            for key, name in SERVER_FIGURES.items():
                print(f"  {name:<32}{figures[key]:9.1f}")


if __name__ == "__main__":
    main()
