"""What the real agents do with a case, cached by version so that mending reruns only our side."""

import hashlib
import json

from tests.conformance.cases import built
from tests.conformance.oracle import PINNED, ask, installed_version

CACHE = PINNED.parent / "answers"
DECISIVE = ("files", "symlinks", "git", "shell", "cwd", "env", "trusted", "prompt")


def fresh_answer(case, agent, installation=PINNED):
    prompt = {"prompt": case["prompt"]} if "prompt" in case else {}
    with built(case, agent) as scene:
        return ask(agent, scene, installation=installation, **prompt)


def answer(case, agent, installation=PINNED, afresh=False):
    content = json.dumps([case.get(key) for key in DECISIVE], sort_keys=True)
    folder = CACHE / f"{agent}-{installed_version(agent, installation)}"
    path = folder / f"{hashlib.sha256(content.encode()).hexdigest()[:32]}.json"
    if afresh or not path.exists():
        text = json.dumps(fresh_answer(case, agent, installation))
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_text(text, "utf-8")
        draft.replace(path)
    return json.loads(path.read_text("utf-8"))
