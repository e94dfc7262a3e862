"""Measure Skillsight against its targets: `make bench`. Linux only."""

import argparse
import statistics
import tempfile
from pathlib import Path

import large_repository
import many_skills

PARTS = {"many-skills": many_skills, "large-repository": large_repository}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", choices=PARTS, help="run one part")
    arguments = parser.parse_args()
    for part in [PARTS[arguments.only]] if arguments.only else PARTS.values():
        with tempfile.TemporaryDirectory() as scratch:
            part.prepare(Path(scratch))
            # A round takes all measures in turns, so that a busy spell slows all alike.
            rounds = [part.one_round(Path(scratch)) for _ in range(arguments.runs)]
        part.report({key: statistics.median(run[key] for run in rounds) for key in rounds[0]})
        print()


if __name__ == "__main__":
    main()
