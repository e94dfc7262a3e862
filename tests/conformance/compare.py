"""Hold Skillsight against the real agents: `python -m tests.conformance.compare --help`."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from tests.conformance.agents import ask
from tests.conformance.cases import HERE, HOST_IDS, build, disagreements, predicted, recorded
from tests.conformance.generate import generated_case

# Codex leaves skills out of its listing once that is full, which hides them from the oracle.
BATCH = 400


def compare(case, host):
    """What the agent loads, and where Skillsight says otherwise."""
    with tempfile.TemporaryDirectory() as top:
        world, env = build(case, Path(top).resolve())
        ours = predicted(world, case, host, env)
        theirs = ask(world, host, case.get("cwd", "."), env)["skills"]
    return theirs, disagreements(ours, theirs, host)


def merged(cases):
    """The cases that can share a workspace, as one."""
    files = {
        name: text for case in cases if case.get("batched") for name, text in case["files"].items()
    }
    return {"case": "batched", "files": files, "verdicts": HOST_IDS}


def record(path):
    """Add what the agents do to each case in a file that has no verdicts yet."""
    data = json.loads(path.read_text("utf-8"))
    for case in data["cases"]:
        for host, verdict in case.setdefault("verdicts", dict.fromkeys(HOST_IDS)).items():
            if verdict is None:
                keep = ("name", "description", "enabled", "model_visible", "in_menu")
                skills = [
                    {key: each[key] for key in keep if key in each}
                    for each in compare(case, host)[0]
                ]
                case["verdicts"][host] = {"skills": skills}
    path.write_text(json.dumps(data, indent=1) + "\n", "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seeds", type=int, nargs="*", default=range(5), help=f"{BATCH} files each"
    )
    parser.add_argument("--generated-only", action="store_true")
    parser.add_argument("--record", action="store_true", help="fill in surprises.json and stop")
    arguments = parser.parse_args()
    if arguments.record:
        return record(HERE / "surprises.json")
    cases = [] if arguments.generated_only else recorded()
    cases = [
        *([merged(cases)] if cases else []),
        *(each for each in cases if not each.get("batched")),
    ]
    cases += [generated_case(seed, BATCH) for seed in arguments.seeds]
    surprises = 0
    for case in cases:
        for host in filter(HOST_IDS.__contains__, case.get("verdicts", HOST_IDS)):
            for name, difference in sorted(compare(case, host)[1].items()):
                surprises += 1
                text = case["files"].get(f"project/.claude/skills/{name}/SKILL.md")
                print(f"{case['case']} {host} {name}: {difference}\n    {text!r}")
    print(f"{len(cases)} workspaces, {surprises} surprises")
    return int(surprises > 0)


if __name__ == "__main__":
    sys.exit(main())
