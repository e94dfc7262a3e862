"""The recorded cases, and what each agent did with them.

`recorded/cases` holds lists of cases. Beside the keys that `cases` describes, one may have:

- `agents`: those that it is for, if not all.
- `batched`: true if it can share a workspace with others, except for the agents in `alone`.
- `by_chance`: the agents in which another start may give another winner.

`recorded/verdicts` has a file for each agent: the skills that it loaded, by case. They were
seen on Linux x86-64, offline and not signed in. A skill has a `model_description` only where the
model was shown something other than its description, and null there is the bare name.
"""

import json
from functools import cache
from pathlib import Path

from tests.conformance.cases import batch
from tests.conformance.judging import by_name
from tests.conformance.oracle import DRIVERS

RECORDED = Path(__file__).parent / "recorded"


@cache
def recorded():
    files = sorted((RECORDED / "cases").glob("*.json"))
    return [case for file in files for case in json.loads(file.read_text("utf-8"))]


def cases_for(agent):
    return [case for case in recorded() if agent in case.get("agents", DRIVERS)]


def _verdict_file(agent):
    return RECORDED / "verdicts" / f"{agent}.json"


def recorded_version(agent):
    return json.loads(_verdict_file(agent).read_text("utf-8"))["version"]


def verdicts(agent):
    return json.loads(_verdict_file(agent).read_text("utf-8"))["cases"]


def save_verdicts(agent, version, skills_by_case):
    lines = ",\n".join(
        f"{json.dumps(name)}: {json.dumps(skills, ensure_ascii=False)}"
        for name, skills in sorted(skills_by_case.items())
    )
    text = f'{{"version": "{version}", "cases": {{\n{lines}\n}}}}\n'
    _verdict_file(agent).write_text(text, "utf-8")


def verdict_of(skills):
    """The part of an answer's skills that is worth recording."""
    return [_essentials(skill) for skill in skills if skill.get("enabled", True)]


def _essentials(skill):
    kept = ["name", "description", "model_visible", "in_menu"]
    if skill.get("model_visible") and skill.get("model_description") != skill["description"]:
        kept.append("model_description")
    return {key: skill[key] for key in kept if key in skill}


def in_few_starts(agent):
    """An agent's recorded cases and their verdicts, with all that can share a workspace as one."""
    known = verdicts(agent)
    cases = [case for case in cases_for(agent) if case["case"] in known]
    shared = [case for case in cases if case.get("batched") and agent not in case.get("alone", ())]
    files = {path: text for case in shared for path, text in case["files"].items()}
    together = [skill for case in shared for skill in known[case["case"]]]
    apart = [(case, known[case["case"]]) for case in cases if case not in shared]
    return [(batch("batched", files, agent), together), *apart]


def changes(before, now):
    """By name: how an agent's verdict differs from the recorded one, in all that both tell."""
    old, new = by_name(before), by_name(now)

    return {
        name: {"recorded": old[name], "now": new[name]}
        for name in sorted(old.keys() | new.keys())
        if _differ(old[name], new[name])
    }


def _differ(old, new):
    facts = ("description", "model_visible", "in_menu")
    shared = [key for key in facts if all(key in skill for skill in old + new)]

    def summary(skills):
        return sorted(repr([skill[key] for key in shared]) for skill in skills)

    return summary(old) != summary(new)
