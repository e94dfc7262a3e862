"""Two skills, cases for one of them, and an endpoint that gives one request to the rival."""

import json

from tests.support.servers import CHAT, configure

SKILL, CASES = ".claude/skills/tidy/SKILL.md", ".claude/skills/tidy/evals/trigger-evals.json"
RIVAL = ".claude/skills/sort/SKILL.md"
HIT, MISS, QUIET = "Tidy the report", "Put $(pwd) in order", "What time is it?"
_PICKS = {HIT: "tidy", MISS: "sort"}


def set_trigger_scene(world, model):
    world.skill(".claude/skills/tidy", "Tidies a report.")
    world.skill(".claude/skills/sort", "Sorts rows.")
    cases = [{"query": query, "should_trigger": query != QUIET} for query in (HIT, MISS, QUIET)]
    cases[1] = {"note": "größer"} | cases[1]  # So that its column differs in bytes.
    lines = ",\n".join(f"  {json.dumps(case, ensure_ascii=False)}" for case in cases)
    world.write(CASES, f"[\n{lines}\n]\n")
    configure(world, model)
    model.routes[CHAT] = _choose


def _choose(handler):
    message = {"content": "Noon."}
    if name := _PICKS.get(handler.body["messages"][-1]["content"]):
        function = {"name": "load_skill", "arguments": json.dumps({"name": name})}
        message = {"tool_calls": [{"id": "call", "type": "function", "function": function}]}
    handler.reply(200, {"choices": [{"message": message}]})
