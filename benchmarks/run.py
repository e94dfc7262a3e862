"""Measure Skillsight beside agnix and a bare pygls server: `make bench`. Linux only."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from make_workspace import make_bench

HERE = Path(__file__).parent
SKILLSIGHT = str(Path(sys.executable).with_name("skillsight"))
AGNIX = str(HERE.parent / ".tools/agnix/bin/agnix")
SIZES = (100, 1000, 10_000)

Figures = dict[str, float]
"""Milliseconds and megabytes, by a name such as `check 1000`."""

# A figure, the one that it is held against, and the most that their ratio may be.
TARGETS = (
    ("`check`, 1,000 skills, against `agnix .`", "check 1000", "agnix 1000", 1 / 8),
    ("… against `agnix --target claude-code .`", "check 1000", "agnix-claude 1000", 1),
    ("`check`, 100 skills, against `agnix .`", "check 100", "agnix 100", 1.5),
    ("`check`, 10,000 skills, against 1,000", "check 10000", "check 1000", 11),
    ("Spawn until all complete, 1,000, against the bare server", "ready 1000", "ready bare", 1.5),
    ("… 10,000", "ready 10000", "ready bare", 4),
    ("Completion, 10,000, against the bare server", "completion_p50 10000", "completion_p50 bare", 3),
    ("… against 100 skills", "completion_p50 10000", "completion_p50 100", 2),
    ("Edit to diagnostics, 10,000, against bare completion", "diagnostics_p50 10000", "completion_p50 bare", 5),
    ("… against 100 skills", "diagnostics_p50 10000", "diagnostics_p50 100", 2),
    ("Peak memory, 10,000, against the bare server", "settled_peak_mb 10000", "peak_rss_mb bare", 5),
)  # fmt: skip


def run_command(command: list[str], workspace: Path, env: dict[str, str]) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=workspace, env=env, capture_output=True)
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"{command[0]} failed: {done.stderr.decode()}")
    return (time.perf_counter() - started) * 1000


def drive(arguments: list[str], workspace: Path, env: dict[str, str]) -> Figures:
    command = [
        sys.executable,
        str(HERE / "lsp_drive.py"),
        str(workspace),
        "--runs",
        "1",
        *arguments,
    ]
    figures: Figures = json.loads(subprocess.check_output(command, env=env))
    return figures


def one_round(top: Path) -> Figures:
    """Every process gets an empty home, so none finds a cache."""

    def fresh() -> dict[str, str]:
        return {"HOME": tempfile.mkdtemp(dir=top), "PATH": "/usr/bin:/bin"}

    bare = ["--floor", "--", sys.executable, str(HERE / "bare_server.py")]
    figures = {f"{key} bare": each for key, each in drive(bare, top / "100", fresh()).items()}
    for size in SIZES:
        workspace, commands = top / str(size), {"check": [SKILLSIGHT, "check"]}
        if size < 10_000:  # agnix would take minutes.
            commands |= {
                "agnix": [AGNIX, "."],
                "agnix-claude": [AGNIX, "--target", "claude-code", "."],
            }
        for name, command in commands.items():
            figures[f"{name} {size}"] = run_command(command, workspace, fresh())
        served = drive(["--", SKILLSIGHT, "serve"], workspace, fresh())
        figures |= {f"{key} {size}": each for key, each in served.items()}
    return figures


def report(figures: Figures) -> None:
    print("| Measure | Skillsight | Against | Ratio | At most | Holds |\n|---|---|---|---|---|---|")
    for title, ours, theirs, most in TARGETS:
        unit, ratio = "MB" if "_mb" in ours else "ms", figures[ours] / figures[theirs]
        pair = (f"{each:,.{int(each < 20)}f} {unit}" for each in (figures[ours], figures[theirs]))
        print(
            f"| {title} | {' | '.join(pair)} | {ratio:.3g} | {most:g} | {'yes' if ratio <= most else '**no**'} |"
        )
    print(
        f"\nAt 10,000 skills, a changed file is announced after {figures['change 10000']:.0f} ms, and "
        f"the slowest hover meanwhile takes {figures['hover_during_change 10000']:.0f} ms. In "
        f"two idle seconds the server takes {figures['idle_cpu 10000']:.0f} ms of CPU, and its "
        f"threads wake {figures['idle_wakeups 10000']:.0f} times."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for size in SIZES:
            make_bench(Path(scratch, str(size)), size)
            Path(scratch, str(size), ".git").mkdir()
        # In turns, so that a busy spell slows all alike.
        rounds = [one_round(Path(scratch)) for _ in range(arguments.runs)]
    report({key: statistics.median(each[key] for each in rounds) for key in rounds[0]})


if __name__ == "__main__":
    main()
