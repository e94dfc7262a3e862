"""Holding `modelSees` and the budget warning against what an agent really showed its model.

`recorded/listings.json` keeps what the agents did with some generated piles: by agent and seed,
the first letter of what the model saw of each skill that it was told of, in the order of the names.
"""

import html
import json

from tests.conformance.cases import built
from tests.conformance.judging import predicted, say
from tests.conformance.oracle import DRIVERS
from tests.conformance.piles import generated_pile
from tests.conformance.records import RECORDED

FILE = RECORDED / "listings.json"
RECORDED_SEEDS = {
    "claude-code": range(1, 13),
    "codex": range(1, 13),
    "opencode": range(1, 2),
    "copilot": range(1, 4),
    "gemini": range(1, 2),
    "pi": range(1, 2),
}


def observed_sees(skill, agent):
    if not skill.get("model_visible"):
        return "nothing"
    shown = skill.get("model_description")
    if not shown:
        return "name"
    # More than the description may be shown, or may be cut off, such as `when_to_use`.
    whole = (skill["description"] or "").strip()
    plugin = f"({skill['name'].partition(':')[0]}) "
    is_whole = (
        html.unescape(shown) == whole
        or shown.startswith(whole.removeprefix(plugin))
        or DRIVERS[agent].same_description({"description": shown}, skill)
    )
    # Of a skill outside the menu, the oracle knows no more than the listing shows.
    ends_early = shown.endswith("…") and not (whole.endswith("…") and skill.get("in_menu", True))
    return "full" if is_whole and not ends_early else "cut"


def observed(skills, agent):
    """By name, what the model saw of the skills that it was told of."""
    seen = {skill["name"]: observed_sees(skill, agent) for skill in skills}
    return {name: sees for name, sees in sorted(seen.items()) if sees != "nothing"}


def expected(scene, agent):
    """The oracle goes by names, so of two namesakes the one that is listed counts."""
    skills = sorted(
        predicted(scene, agent), key=lambda skill: (skill["name"], skill["modelVisible"])
    )
    return {skill["name"]: skill["modelSees"] for skill in skills}


def letters(sees_by_name):
    return "".join(sees[0] for sees in sees_by_name.values() if sees != "nothing")


def surprises(case, agent, skills):
    """By name, where `list` or `listing` is wrong. A warning though all fit is under `check`."""
    seen = observed(skills, agent)
    with built(case, agent) as scene:
        ours = expected(scene, agent)
        texts = {
            entry["name"]: entry["description"] for entry in say(scene, agent, "listing")["skills"]
        }
        findings = say(scene, agent, "check")["findings"]
    differences = {
        name: {"predicted": ours.get(name), "observed": seen.get(name, "nothing")}
        for name in sorted(ours.keys() | seen.keys())
        if ours.get(name) != seen.get(name, "nothing")
    }
    for skill in skills:
        name, shown = skill["name"], skill.get("model_description")
        if seen.get(name) == "cut" and name not in differences and texts[name] != shown:
            differences[name] = {"predicted": len(texts[name]), "observed": len(shown)}
    alarms = [
        finding["message"]
        for finding in findings
        if (finding["code"], finding["severity"]) == ("listing-budget", "warning")
    ]
    if alarms and all(seen.get(name) == "full" for name in texts):
        differences["check"] = {"predicted": alarms[0], "observed": "all fit"}
    return differences


def recorded():
    return json.loads(FILE.read_text("utf-8"))


def record(agent, observe):
    """`observe` gives the skills of the agent's answer to a case."""
    by_seed = {
        seed: letters(observed(observe(generated_pile(seed, agent)), agent))
        for seed in RECORDED_SEEDS.get(agent, ())
    }
    if by_seed:
        FILE.write_text(json.dumps(recorded() | {agent: by_seed}, indent=1) + "\n", "utf-8")
