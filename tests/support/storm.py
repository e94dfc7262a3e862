"""Random file operations on skills at home, in a project, in its packages, and behind links."""

import json
import shutil
from contextlib import suppress

ROOTS = (
    *(".claude/skills", ".agents/skills", "~/.codex/skills", "~/library", "skills"),
    *("packages/api/.claude/skills", "packages/web/.codex/skills", "packages/web/docs"),
)
FOLDERS = ("a", "b", "group/c", "a/inner")
HOLDERS = ("packages", "packages/api", "packages/web", "packages/old", ".claude", "~/.codex")
DESCRIPTIONS = ("Fine.", "Also fine.", "Issue #1", "a: b", '""')
BODIES = ("Body.", "See [it](notes.md).", "See [it](../b/SKILL.md).")


def change_something(world, rng):
    skill, other = (f"{rng.choice(ROOTS)}/{rng.choice(FOLDERS)}" for _ in range(2))
    root, other_root = rng.choices(ROOTS, k=2)
    holder, other_holder = rng.choices(HOLDERS, k=2)
    name = rng.choice("xyz")

    def remove(path):
        path = world.path(path)
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    def move(path, to):
        world.path(to).parent.mkdir(parents=True, exist_ok=True)
        world.path(path).rename(world.path(to))

    def link(path, to):
        world.link(path, str(world.path(to)))

    def write_skill():
        world.skill(skill, rng.choice(DESCRIPTIONS), body=rng.choice(BODIES), name=name)

    changes = [
        (14, write_skill),
        (1, world.write, f"{skill}/SKILL.md", "---\nname: ["),
        (1, world.write, f"{skill}/notes.md", "Notes."),
        (1, world.write, f"{skill}/agents/openai.yaml", rng.choice(("policy: [", "policy: {}"))),
        (1, world.write, f"{root}/.codex-plugin/plugin.json", json.dumps({"name": name})),
        (1, world.write, ".skillsight.toml", f'modes.agentic.{name} = "disabled"'),
        (1, world.write, rng.choice((".gitignore", "packages/.gitignore")), rng.choice("ab#")),
        (1, remove, f"{skill}/{rng.choice(('SKILL.md', 'notes.md'))}"),
        (2, remove, skill),
        (1, remove, rng.choice((root, root, holder))),
        (4, move, skill, other),
        (1, move, root, other_root),
        (1, move, holder, other_holder),
        (3, link, skill, other),
        (1, link, f"{skill}/SKILL.md", f"{other}/SKILL.md"),
        (1, link, root, other_root),
    ]
    ((_, change, *arguments),) = rng.choices(changes, [weight for weight, *_ in changes])
    with suppress(OSError):  # Many of them cannot be done to the tree as it is.
        change(*arguments)
