"""Workspaces of 100 to 10,000 skills, measured beside agnix and a bare pygls server."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from make_workspace import make_bench, write

from skillsight_model.hosts import HOSTS

HERE = Path(__file__).parent
SKILLSIGHT = str(Path(sys.executable).with_name("skillsight"))
AGNIX = str(HERE.parent / ".tools/agnix/bin/agnix")
SIZES = (100, 1000, 10_000)

Figures = dict[str, float]
"""Milliseconds and megabytes, by a name such as `check 1000`."""

BARE_COMPLETION = "completion_p50 bare"
# A figure, the one that it is held against, and the most that their ratio may be.
TARGETS = (
    ("`check` at 1,000; `agnix .`", "check 1000", "agnix 1000", 1 / 8),
    ("`check` at 1,000; `agnix --target claude-code .`", "check 1000", "agnix-claude 1000", 1),
    ("`check` at 1,000, all agents in use; `agnix .`", "check-all 1000", "agnix 1000", 1 / 5),
    ("`check` at 100; `agnix .`", "check 100", "agnix 100", 1.5),
    ("`check` at 10,000; at 1,000", "check 10000", "check 1000", 11),
    ("`status` at 1,000; `check`", "status 1000", "check 1000", 2),
    ("`status` at 10,000; at 1,000", "status 10000", "status 1000", 11),
    ("Spawn until all complete, at 1,000; bare server", "ready 1000", "ready bare", 1.5),
    ("Spawn until all complete, at 10,000; bare server", "ready 10000", "ready bare", 4),
    ("Completion at 10,000; bare server", "completion_p50 10000", BARE_COMPLETION, 3),
    ("Completion at 10,000; at 100", "completion_p50 10000", "completion_p50 100", 2),
    ("Edit to diagnostics at 10,000; bare completion", "diagnostics_p50 10000", BARE_COMPLETION, 5),
    ("Edit to diagnostics at 10,000; at 100", "diagnostics_p50 10000", "diagnostics_p50 100", 2),
    ("Peak memory at 10,000; bare server", "settled_peak_mb 10000", "peak_rss_mb bare", 5),
)


def time_warm(command: list[str], workspace: Path, fresh: Callable[[], dict[str, str]]) -> float:
    """Of a second run. Else the first program of a round would warm the caches for the others."""
    run_command(command, workspace, fresh())
    return run_command(command, workspace, fresh())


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


def prepare(top: Path) -> None:
    for size in SIZES:
        make_bench(top / str(size), size)
        (top / str(size) / ".git").mkdir()


def one_round(top: Path) -> Figures:
    """Every process gets an empty home, so none finds a cache."""

    def fresh() -> dict[str, str]:
        return {"HOME": tempfile.mkdtemp(dir=top), "PATH": "/usr/bin:/bin"}

    bare = ["--floor", "--", sys.executable, str(HERE / "bare_server.py")]
    figures = {f"{key} bare": value for key, value in drive(bare, top / "100", fresh()).items()}
    for size in SIZES:
        workspace = top / str(size)
        commands = {name: [SKILLSIGHT, name] for name in ("check", "status")}
        if size < 10_000:  # agnix would take minutes.
            commands |= {
                "agnix": [AGNIX, "."],
                "agnix-claude": [AGNIX, "--target", "claude-code", "."],
            }
        for name, command in commands.items():
            figures[f"{name} {size}"] = time_warm(command, workspace, fresh)
        served = drive(["--", SKILLSIGHT, "serve"], workspace, fresh())
        figures |= {f"{key} {size}": value for key, value in served.items()}
    workspace = top / "1000"
    figures["check-all 1000"] = time_warm(
        [SKILLSIGHT, "check"], workspace, lambda: with_all_agents(fresh(), workspace)
    )
    return figures


def with_all_agents(env: dict[str, str], workspace: Path) -> dict[str, str]:
    """Put every agent in use for this home, each with the trust that makes it read the project."""
    home = Path(env["HOME"])
    write(home / ".config/skillsight/config.toml", f"hosts = {json.dumps(list(HOSTS))}\n")
    write(home / ".pi/agent/settings.json", '{"defaultProjectTrust": "always"}')
    return env | {"GEMINI_CLI_TRUST_WORKSPACE": "true", "OPENCLAW_WORKSPACE_DIR": str(workspace)}


def report(figures: Figures) -> None:
    print(
        "| Measure; against | Ours | Against | Ratio | At most | Holds |\n|---|---|---|---|---|---|"
    )
    for title, ours, theirs, most in TARGETS:
        unit, ratio = "MB" if "_mb" in ours else "ms", figures[ours] / figures[theirs]
        pair = (f"{figures[key]:,.{int(figures[key] < 20)}f} {unit}" for key in (ours, theirs))
        holds = "yes" if ratio <= most else "**no**"
        print(f"| {title} | {' | '.join(pair)} | {ratio:.3g} | {most:g} | {holds} |")
    names = ("change", "hover_during_change", "idle_cpu", "idle_wakeups")
    change, hover, cpu, wakeups = (round(figures[f"{name} 10000"]) for name in names)
    print(
        f"\nAt 10,000 skills, a changed file is announced in {change} ms, and the slowest hover "
        f"meanwhile takes {hover} ms.\nIn two idle seconds the server takes {cpu} ms of CPU, and "
        f"its threads wake {wakeups} times."
    )
