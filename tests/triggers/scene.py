import json

from tests.support.scripted_model import Use

DEPLOY = ".claude/skills/deploy"
CASES = f"{DEPLOY}/evals/trigger-evals.json"


def picks(name):
    return [Use("load_skill", {"name": name})]


def write_cases(world, should=(), should_not=(), path=CASES):
    cases = [
        {"query": query, "should_trigger": query in should} for query in (*should, *should_not)
    ]
    return world.write(path, json.dumps(cases, indent=1))


def outcomes(result):
    return {case["query"]: (case["outcome"], case["picked"]) for case in result["cases"]}
