"""Holding what Skillsight says of an agent against what the agent did."""

from collections import defaultdict

from tests.conformance.cases import built
from tests.conformance.oracle import DRIVERS
from tests.conformance.oracle.isolation import SYSTEM_PATH
from tests.support.world import World


def say(scene, agent, *command):
    """The JSON of one of Skillsight's commands, run as the agent would be."""
    env = {"PATH": SYSTEM_PATH} | scene.env | DRIVERS[agent].prepare(scene)
    return World(scene.top, git=False).json(*command, "--host", agent, cwd=scene.start, env=env)


def predicted(scene, agent):
    """The user's skills that Skillsight says the agent loads."""
    return [
        skill
        for skill in say(scene, agent, "list")["skills"]
        if skill["state"] in ("active", "contested") and skill["level"] != "builtin"
    ]


def surprises(case, agent, observed):
    """Where Skillsight is wrong about the skills that an agent was seen to load in a case."""
    with built(case, agent) as scene:
        return disagreements(predicted(scene, agent), observed, agent)


def disagreements(predictions, observations, agent):
    """By name: what we say and what the agent did, wherever the two differ."""
    driver = DRIVERS[agent]
    ours = by_name(filter(driver.can_report, predictions))
    theirs = by_name(skill for skill in observations if skill.get("enabled", True))
    if driver.winner_by_chance:  # The copy that won may spell the name in another case.
        won = {name.lower() for name in theirs}
        for name in [name for name in ours if name not in theirs and name.lower() in won]:
            ours[name] = [skill for skill in ours[name] if skill.get("state") != "contested"]
    return {
        name: {
            "predicted": [
                (skill["description"], skill["modelVisible"], skill["userInvocable"])
                for skill in ours[name]
            ],
            "observed": [
                (skill["description"], skill.get("model_visible"), skill.get("in_menu"))
                for skill in theirs[name]
            ],
        }
        for name in sorted(ours.keys() | theirs.keys())
        if not _namesakes_agree(ours[name], theirs[name], driver)
    }


def by_name(skills):
    groups = defaultdict(list)
    for skill in skills:
        groups[skill["name"]].append(skill)
    return groups


def _namesakes_agree(predictions, observations, driver):
    kept_one = driver.winner_by_chance and len(observations) == 1
    return (kept_one or len(predictions) == len(observations)) and all(
        any(_agrees(prediction, observed, driver) for prediction in predictions)
        for observed in observations
    )


def _agrees(prediction, observed, driver):
    return (
        driver.same_description(prediction, observed)
        and prediction["modelVisible"] == observed.get("model_visible", prediction["modelVisible"])
        and prediction["userInvocable"] == observed.get("in_menu", prediction["userInvocable"])
    )
