"""The workspace that both editors are tried on, and what starting either takes."""

import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

from tests.market.sources import serve_artifacts
from tests.support.servers import CHAT, configure, words
from tests.support.world import skill_text

# Taken now, since the `world` fixture empties PATH.
PATH = f"{os.environ['PATH']}:/usr/sbin"

BROKEN = ".claude/skills/rollback/SKILL.md"
WINNER, SHADOWED = ".claude/skills/review/SKILL.md", ".agents/skills/review/SKILL.md"
AT_HOME = "~/.claude/skills/standup/SKILL.md"
WORKFLOW = ".claude/skills/rollback/workflows/greet.yaml"
INSTALLED, SETTINGS = ".agents/skills/pdf/SKILL.md", "~/.config/skillsight/config.toml"

FILES = f"""
=== {BROKEN}
---
name: rollback
description: Rolls production back by one release.
  Use when: a deploy fails.
---
Find the last good release, and deploy it.
=== {WINNER}
---
name: review
description: Reviews a change against the team's checklist.
---
Check tests, migrations and naming.
=== {SHADOWED}
---
name: review
description: Reviews $(pwd) for style.
---
Check naming.
=== {AT_HOME}
---
name: standup
description: Turns rough notes into three bullets.
---
Yesterday, today, blockers.
=== .claude/skills/release-notes/SKILL.md
---
name: release-notes
description: Writes the notes for one release.
---
Write the notes of $version for $audience.
=== .claude/skills/release-notes/service.yaml
title: Release notes
outputHint: One page of Markdown.
slotSchema:
  - {{key: version, label: Version, type: text, required: true, placeholder: 1.4.0}}
  - {{key: audience, label: Audience, type: enum, required: true, options: [customers, engineers]}}
  - {{key: milestone, label: Milestone, type: url, helpText: The page that lists its issues.}}
=== {WORKFLOW}
name: greet
steps:
  - {{id: name, type: human_input, prompt: "Who gets ${{input}}?"}}
  - {{id: sure, type: human_approval, prompt: "Send it?"}}
  - {{id: send, type: assign, parameters: {{value: "Sent to ${{input}}."}}}}
=== ~/.config/opencode/opencode.json
{{}}
=== todo.md
"""

ADAPTERS = """
=== ~/adapters/top.yaml
site: forum
name: top
description: The best posts
browser: false
args:
  limit: {type: int, required: true}
columns: [title]
pipeline:
  - fetch: SITE/posts
  - limit: ${{ args.limit }}
=== ~/adapters/page.yaml
site: forum
name: page
pipeline:
  - navigate: SITE/posts
  - evaluate: "[{title: document.title}]"
=== ~/adapters/like.yaml
site: forum
name: like
pipeline:
  - navigate: SITE/posts
  - click: button
"""


def set_scene(world, model, tenant=None):
    """The model says its first words, and the rest once `model.released` is set.

    Its server is also the market, and the site that the adapters read.
    """
    world.unpack(FILES)
    configure(world, model, tenant)
    world.write(SETTINGS, f'{world.read(SETTINGS)}[[markets]]\nurl = "{model.url}"\n')
    publish_skill(model, "First edition.")
    world.unpack(ADAPTERS.replace("SITE", model.url))
    model.routes["/posts"] = 200, [{"title": "Green tea"}, {"title": "Black tea"}]
    model.routes[CHAT] = lambda handler: handler.events(
        words("# Release notes\n\nFirst wörds. "), model.released, words("Last words."), "[DONE]"
    )


def publish_skill(market, body):
    serve_artifacts(market, {"pdf": skill_text("pdf", body=body)})


def install_server(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "skillsight").symlink_to(Path(sys.executable).with_name("skillsight"))


def program(name):
    found = shutil.which(name, path=PATH)
    assert found, f"Install {name}."
    return found


def wait_until(condition, fail=True):
    """For what an editor does without a word, such as writing a file."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(OSError):  # A file may move while it is being looked at.
            if condition():
                return
        time.sleep(0.05)
    assert not fail, "It never came true."
