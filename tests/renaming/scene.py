"""A project in which much depends on the name `deploy`. What a rename changes is marked «so»."""

import os

from tests.support.world import split_files

SKILL = ".agents/skills/deploy/SKILL.md"

PROJECT = """
=== .agents/skills/«deploy»/SKILL.md
---
name: «deploy»
description: Ships a release.
---
Run `.claude/skills/«deploy»/scripts/go.sh`, then /«deploy» again.
=== .agents/skills/«deploy»/scripts/go.sh
. "$CLAUDE_PROJECT_DIR"/.claude/skills/«deploy»/.env
=== .agents/skills/«deploy»/.env
TOKEN=secret
=== .claude/skills/«deploy» -> ../../.agents/skills/«deploy»
=== .gitignore
.agents/skills/«deploy»/.env
=== Makefile
deploy:
\t./.agents/skills/«deploy»/scripts/go.sh
=== .claude/settings.json
{"permissions": {"allow": ["Skill(«deploy»)"]}}
=== CLAUDE.md
Run /«deploy» to release.

| GET | /deploy | Its status |
"""
DOUBT = "\nOr invoke the deploy skill.\n"


def before(archive):
    return archive.replace("«", "").replace("»", "")


def after(archive, old="deploy", new="ship"):
    return before(archive.replace(f"«{old}»", new))


def expected_disk(archive):
    entries = ((*name.partition(" -> "), text) for name, text in split_files(archive).items())
    return {name: f"-> {target}" if target else text for name, _, target, text in entries}


def disk(world):
    """Every file and link of the project, and of the agents' folders at home."""
    tops = [world.project, *(world.home / name for name in (".claude", ".agents", ".codex"))]
    return {
        world.short(path): f"-> {os.readlink(path)}" if path.is_symlink() else world.read(path)
        for top in tops
        for path in top.rglob("*")
        if path.is_symlink() or path.is_file()
    }
