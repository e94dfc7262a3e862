#!/usr/bin/env python3
"""Write a workspace of valid skills of about 6 KB that refer to each other, the same each time.

make_workspace.py FOLDER --count 1000
"""

from __future__ import annotations

import argparse
import random
from pathlib import Path

ROOTS = (".claude/skills", ".agents/skills", ".codex/skills")
VERBS = [
    "audit",
    "build",
    "deploy",
    "export",
    "format",
    "migrate",
    "profile",
    "review",
    "summarize",
    "triage",
]
TOPICS = [
    "alerts",
    "backups",
    "billing",
    "charts",
    "docs",
    "invoices",
    "logs",
    "queues",
    "schemas",
    "tests",
]
ACTIONS = [
    "Check",
    "Compare",
    "Record",
    "Confirm",
    "Collect",
    "Inspect",
    "Update",
    "List",
    "Measure",
    "Verify",
]
OBJECTS = (
    "the changed files",
    "the release notes",
    "each failing case",
    "the service owner",
    "the staging output",
    "the last good build",
    "the open tickets",
    "the schema version",
    "the rollback plan",
    "the generated report",
    "the retry budget",
    "the sample rows",
)
CLAUSES = (
    "before the next step starts",
    "against the values from the previous run",
    "and note any difference in the summary",
    "so that a reviewer can repeat the work",
    "once the build has finished",
    "for every environment named in the request",
    "and stop when two sources disagree",
    "with the date and the commit it came from",
)
SECTIONS = ("Inputs", "Preparation", "Procedure", "Verification", "Recovery", "Reporting")


def skill_name(index: int) -> str:
    return f"{VERBS[index % 10]}-{TOPICS[index // 10 % 10]}-{index:05d}"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def bench_skill(index: int, count: int) -> str:
    """One SKILL.md: five front matter keys, six /references, a link and a code block."""
    rng = random.Random(index)
    name = skill_name(index)
    verb, topic, _ = name.split("-")

    def sentence() -> str:
        return f"{rng.choice(ACTIONS)} {rng.choice(OBJECTS)} {rng.choice(CLAUSES)}."

    lines = [
        "---",
        f"name: {name}",
        f"description: Runs the {verb} routine for the {topic} of service {index}. {sentence()}"
        f" Use when the user asks to {verb} {topic} for service {index}.",
        "license: MIT",
        "allowed-tools: Read Grep Glob",
        "metadata:",
        f"  author: team-{index % 17}",
        f'  version: "1.{index % 9}.0"',
        "---",
        "",
        f"# {verb.title()} {topic} for service {index}",
        "",
        "Background is in [the notes](references/notes.md).",
    ]
    for section in SECTIONS:
        lines += ["", f"## {section}", "", " ".join(sentence() for _ in range(5)), ""]
        lines += [f"{step}. {sentence()}" for step in range(1, 9)]
        lines += ["", f"Then run /{skill_name(rng.randrange(count))} on the result."]
    lines += ["", "```bash", f"make {verb} SERVICE={index}", "```", ""]
    return "\n".join(lines)


def make_bench(target: Path, count: int) -> None:
    for index in range(count):
        folder = target / ROOTS[index % len(ROOTS)] / skill_name(index)
        write(folder / "SKILL.md", bench_skill(index, count))
        write(folder / "references/notes.md", f"# Notes\n\nService {index} ships weekly.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("target", type=Path)
    parser.add_argument("--count", type=int, default=100)
    args = parser.parse_args()
    if args.target.exists() and any(args.target.iterdir()):
        parser.error(f"{args.target} is not empty")
    make_bench(args.target, args.count)


if __name__ == "__main__":
    main()
