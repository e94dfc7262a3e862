"""Hold Skillsight against the real agents. This is `make conformance ARGS="..."`."""

import argparse
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from skillsight_model.hosts import HOSTS
from tests.conformance import listings, records
from tests.conformance.answers import answer
from tests.conformance.generate import FILES_PER_SEED, generated_cases
from tests.conformance.judging import surprises
from tests.conformance.oracle import DRIVERS, PINNED, OracleError, installed_version
from tests.conformance.piles import generated_pile, published_pile
from tests.conformance.published import published_cases
from tests.conformance.publishing import installs
from tests.conformance.worlds import FURNISHERS, generated_world
from tests.support.world import REPOSITORY

NEWEST = PINNED.parent / "newest-agents"


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--agents", nargs="+", choices=DRIVERS, default=list(DRIVERS), metavar="ID")
    add("--recorded", action="store_true", help="try the recorded cases")
    add("--seeds", type=int, nargs="+", default=[], help=f"try {FILES_PER_SEED} files for each")
    add("--worlds", type=int, nargs=2, metavar=("FIRST", "LAST"), help="try a world for each seed")
    add("--piles", type=int, nargs=2, metavar=("FIRST", "LAST"), help="try a pile for each seed")
    add(
        "--marketplaces",
        type=int,
        nargs=2,
        metavar=("FIRST", "LAST"),
        help="install a generated repository for each seed, also with the `skills` package",
    )
    add("--piles-from", type=Path, metavar="FOLDER", help="draw the piles from these skills")
    add("--skills", type=Path, nargs="+", default=[], help="try each SKILL.md in these folders")
    add("--newest", action="store_true", help="take the newest releases, not the modelled ones")
    add("--afresh", action="store_true", help="ask again, although an answer is cached")
    add("--collect", action="store_true", help="only cache the answers, and show none")
    add("--record", action="store_true", help="record the verdicts that are missing or outdated")
    options = parser.parse_args()
    asked = options.seeds, options.worlds, options.piles, options.skills, options.marketplaces
    if not (options.recorded or any(asked)):
        options.recorded, options.seeds, options.piles = True, [0], [1, 3]
        options.marketplaces = [1, 10]
    options.installation = NEWEST if options.newest else PINNED
    return options


def install(options):
    newest = ["--newest"] if options.newest else []
    script = REPOSITORY / "scripts/install-agents"
    subprocess.run([script, *newest, options.installation, *options.agents], check=True)


def trials(agent, options):
    """Each case to try, with its recorded verdict if it has one."""
    if options.recorded:
        yield from records.in_few_starts(agent)
    for seed in options.seeds:
        yield from ((case, None) for case in generated_cases(seed, agent))
    if options.worlds and agent in FURNISHERS:
        first, last = options.worlds
        yield from ((generated_world(seed, agent), None) for seed in range(first, last + 1))
    for folder in options.skills:
        yield from ((case, None) for case in published_cases(folder, agent))


def observe(case, agent, options):
    return answer(case, agent, options.installation, options.afresh)["skills"]


def record(agent, options):
    version = installed_version(agent, options.installation)
    known = records.verdicts(agent) if version == records.recorded_version(agent) else {}
    verdicts = {
        case["case"]: known[case["case"]]
        if case["case"] in known
        else records.verdict_of(observe(case, agent, options))
        for case in records.cases_for(agent)
    }
    records.save_verdicts(agent, version, verdicts)
    listings.record(agent, lambda case: observe(case, agent, options))
    print(f"{agent} {version}: {len(verdicts.keys() - known.keys())} verdicts recorded")


def report(kind, case, agent, differences):
    for name, difference in differences.items():
        print(f"{kind}: {agent}, {case['case']}, {name}: {difference}")
        if (number := re.search(r"\d{4}", name)) and (
            text := case["files"].get(f"{{root}}/gen{number[0]}/SKILL.md")
        ):
            print(f"    {text!r}")
    return len(differences)


def compare(agent, options):
    """Print where the agent has changed and where Skillsight is wrong. True if it is nowhere."""
    starts = loaded = changed = wrong = 0
    for case, verdict in trials(agent, options):
        skills = observe(case, agent, options)
        starts, loaded = starts + 1, loaded + len(skills)
        if options.collect:
            continue
        if verdict is not None and agent not in case.get("by_chance", ()):
            changes = records.changes(verdict, records.verdict_of(skills))
            changed += report("changed", case, agent, changes)
        if agent in HOSTS:
            wrong += report("surprise", case, agent, surprises(case, agent, skills))
    version, before = (
        installed_version(agent, options.installation),
        records.recorded_version(agent),
    )
    title = f"{agent} {version}" if version == before else f"{agent} {before} -> {version}"
    counts = [f"{starts} workspaces"]
    if not options.collect:
        counts += [f"{loaded} skills loaded", f"{changed} changed since recorded"]
        counts.append(f"{wrong} surprises" if agent in HOSTS else "not modelled")
    print(f"{title}: {', '.join(counts)}", flush=True)
    return not wrong


def compare_piles(agent, options):
    """Print where Skillsight is wrong about what the model is shown. True if it is nowhere."""
    first, last = options.piles
    seen, wrong = Counter(), 0
    for seed in range(first, last + 1):
        folder = options.piles_from
        case = published_pile(folder, seed, agent) if folder else generated_pile(seed, agent)
        skills = observe(case, agent, options)
        seen.update(listings.observed_sees(skill, agent) for skill in skills)
        if not options.collect:
            wrong += report("surprise", case, agent, listings.surprises(case, agent, skills))
    if not options.collect:
        kinds = ", ".join(f"{count} {sees}" for sees, count in seen.most_common())
        print(f"{agent}: {seen.total()} skills in piles ({kinds}), {wrong} surprises", flush=True)
    return not wrong


def main():
    options = parse_options()
    install(options)
    agreed = True
    for agent in options.agents:
        try:
            if options.record:
                record(agent, options)
            else:
                if options.recorded or options.seeds or options.worlds or options.skills:
                    agreed &= compare(agent, options)
                if options.piles and agent in HOSTS:
                    agreed &= compare_piles(agent, options)
        except OracleError as error:
            print(error, file=sys.stderr)
            agreed = False
    if options.marketplaces:
        agreed &= installs.compare(options)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
