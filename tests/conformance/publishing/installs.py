"""Comparing generated repositories with real installations, and recording some for `make test`."""

import json
from pathlib import Path

from tests.conformance.publishing.generate import INSTALLERS, generated_repository
from tests.conformance.publishing.judging import observed, surprises, version_of

RECORDED = Path(__file__).with_name("recorded.json")
"""By installer, its version and what it made of each seed."""


def compare(options):
    """Print where Skillsight is wrong about what arrives. True if it is nowhere."""
    first, last = options.marketplaces
    recorded, agreed = json.loads(RECORDED.read_text("utf-8")), True
    for installer in (name for name in INSTALLERS if name in (*options.agents, "skills")):
        verdicts, wrong = {}, 0
        for seed in range(first, last + 1):
            case = generated_repository(seed, installer)
            verdicts[seed] = observed(case, installer, options.installation, options.afresh)
            for difference in surprises(case, installer, verdicts[seed]):
                print(f"surprise: {installer}, repository {seed}: {difference}")
                wrong += 1
        version = version_of(installer, options.installation)
        arrived = sum(len(verdict["skills"]) for verdict in verdicts.values())
        counts = f"{len(verdicts)} repositories, {arrived} skills installed, {wrong} surprises"
        print(f"{installer} {version}: {counts}", flush=True)
        recorded[installer] = {"version": version, "seeds": verdicts}
        agreed &= not wrong
    if options.record:
        lines = (f"{json.dumps(name)}: {json.dumps(record)}" for name, record in recorded.items())
        RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    return agreed
