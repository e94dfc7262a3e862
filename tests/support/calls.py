"""Skills that are called, with what Claude Code did. The real one is held to the same answers."""

import json

SCRIPT = "${CLAUDE_SKILL_DIR}/scripts/go.sh"

# The `allowed-tools`, an inline command, and whether Claude Code refused it.
COMMANDS = [
    ("", "git status --short | head -5", False),
    ("", "git branch --show-current 2>/dev/null || echo none", False),
    ("", "cat ${CLAUDE_SKILL_DIR}/SKILL.md | wc -l", False),
    ("", 'echo "Today is $(date)"', False),
    ("", "[ -f README.md ] && echo yes || true", False),
    ("", "python3 --version", False),
    ("", "python3 -V", True),
    ("", "git fetch", True),
    ("", "git config user.name", True),
    ("", "git config --default '' --get user.name", True),
    ("", "git version", True),
    ("", "gh auth status", True),
    ("", "make --version", True),
    ("", "<command>", True),
    ("Bash(git remote show *)", "git remote show", False),
    ("", "git status && touch made", True),
    ("", "ls | awk '{print $1}'", True),
    ("", "echo a > made", True),
    ("", SCRIPT, True),
    ("Bash", "echo $(touch made)", False),
    ("Read, Bash(*)", "touch a b", False),
    ("Read Bash(touch:*)", "touch a b", False),
    ('[Read, "Bash(touch a b *)"]', "touch a b", False),
    ("\n  - Read\n  - Bash(* b)", "touch a b", False),
    ("\n  - Read", "touch a b", True),
    ("[Read]", "touch a b", True),
    ("bash", "touch a b", True),
    ("Bash(touch)", "touch a b", True),
    ("Bash(tou:*)", "touch a b", True),
    ("Bash(t* a:*)", "touch a b", True),
    ("Bash(ls *, touch *)", "touch a b", True),
    ("Bash(git status *)", SCRIPT, True),
    ("Bash(scripts/go.sh)", SCRIPT, True),
    (f"Bash({SCRIPT} *)", f'"{SCRIPT}" x', False),
    ("Bash(${CLAUDE_PROJECT_DIR}/.claude/*)", SCRIPT, False),
    ("Bash(${CLAUDE_SKILL_DIR}/scripts/:*)", SCRIPT, True),
    (f"Bash(sh {SCRIPT} *)", f'sh "{SCRIPT}" x', True),
    ("Bash(sh *)", "timeout 5 sh -c 'true; true' 2>&1 | tail -1", False),
    ("Bash(sh *)", "if true; then sh -c true; fi", False),
    ("Bash(sh *)", "NODE_ENV=test sh -c true", False),
    ("Bash(sh *)", "/bin/sh -c true", True),
    ("Bash(sh *)", "(sh -c true)", True),
    ("Bash(sh *)", "sh -c true $(pwd)", True),
    ("Bash(sh *)", 'sh -c true "$(pwd)"', True),
    ("Bash(sh *)", 'sh -c true "$OTHER"', True),
    ("Bash(sh *)", 'sh -c true "$ARGUMENTS" $HOME', False),
    ("Bash(sh *)", "for a in 1 2; do echo $a; done", True),
    ("Bash(sh *)", 'echo "a $(touch made)"', True),
    ("Bash(cat *)", "cat ~/notes.md", True),
    ("Read(~/notes.md)", "cat ~/notes.md", False),
    ("", 'echo $((1+1)) "in $PWD"', False),
    ("Bash(touch a > b)", "touch a > b", True),
    ("Bash(echo $(date))", "echo $(date)", False),
    ("Bash(sh * | tee *)", "sh -c true | tee /dev/null", True),
    ("", "dash -c true", False),  # The settings allow it.
    ("Bash(nl *)", "nl README.md", True),  # The settings deny it.
]
SETTINGS = {"permissions": {"allow": ["Bash(dash *)"], "deny": ["Bash(nl *)"]}}

# A script's name, text and mode, how an inline command calls it, and whether that failed.
SCRIPTS = [
    ("go.sh", "#!/bin/sh\necho fine\n", 0o755, "{}", False),
    ("go.sh", "#!/bin/sh\necho fine\n", 0o644, "sh {}", False),
    ("go.sh", "#!/bin/sh\necho fine\n", 0o644, "{}", True),
    ("go.sh", "#!/bin/sh\r\necho fine\r\n", 0o755, "{}", True),
    ("go.sh", "if true; then\r\necho fine\r\nfi\r\n", 0o644, "bash {}", True),
    ("go.sh", "echo fine\n", 0o755, "{}", False),
    ("go.py", "print('fine')\n", 0o755, "{}", True),
    ("go.py", "\ufeff#!/usr/bin/env python3\nprint('fine')\n", 0o755, "{}", True),
    ("go.py", "#!/usr/bin/env python3\r\nprint('fine')\r\n", 0o644, "python3 {}", False),
    ("go.py", "#!/usr/bin/env python3\nprint('fine')\r\n", 0o755, "{}", False),
    ("go.sh", "#!/bin/sh\necho fine\n", 0o755, "./scripts/go.sh", True),
]

# An entry of a subagent's `skills`, and whether the subagent started without it.
PRELOADS = [
    ("plain", False),
    ("second-name", False),
    ("by-folder", False),
    ("for-model", False),
    ("at-home", False),
    ("notes:jot", False),
    ("jot", False),
    ("flagged", True),
    ("on-paths", True),
    ("switched", True),
    ("elsewhere", True),
    ("Plain", True),
    ("/plain", True),
    ("gone", True),
]


def write_commands(world):
    """Returns each skill's name with its answer."""
    world.write(".claude/settings.local.json", json.dumps(SETTINGS))
    world.write("README.md", "Text.")
    for number, (allowed, command, _) in enumerate(COMMANDS):
        fields = f"allowed-tools: {allowed}\n" if allowed else ""
        world.skill(folder := f".claude/skills/c{number}", fields=fields, body=f"Now: !`{command}`")
        world.write(f"{folder}/scripts/go.sh", "#!/bin/sh\necho fine\n").chmod(0o755)
    return {f"c{number}": case[-1] for number, case in enumerate(COMMANDS)}


def write_scripts(world):
    for number, (name, text, mode, call, _) in enumerate(SCRIPTS):
        body = f"Now: !`{call.format('${CLAUDE_SKILL_DIR}/scripts/' + name)}`"
        world.skill(
            folder := f".claude/skills/s{number}", fields="allowed-tools: Bash\n", body=body
        )
        world.write(f"{folder}/scripts/{name}", text).chmod(mode)
    return {f"s{number}": case[-1] for number, case in enumerate(SCRIPTS)}


def write_subagents(world):
    """The skill of each subagent's name starts it. Every skill that it may get says PRELOADED."""
    for folder, fields in {
        ".claude/skills/plain": "",
        ".claude/skills/for-model": "user-invocable: false\n",
        ".claude/skills/flagged": "disable-model-invocation: true\n",
        ".claude/skills/on-paths": "paths: src/**\n",
        ".claude/skills/switched": "",
        ".codex/skills/elsewhere": "",
        "~/.claude/skills/at-home": "",
    }.items():
        world.skill(folder, fields=fields, body="PRELOADED")
    world.skill(".claude/skills/by-folder", name="second-name", body="PRELOADED")
    world.write(".claude/commands/notes/jot.md", "Jots.\n\nPRELOADED")
    world.write(".claude/settings.json", '{"skillOverrides": {"switched": "user-invocable-only"}}')
    for number, (entry, _) in enumerate(PRELOADS):
        text = f'---\nname: a{number}\ndescription: A.\nskills: ["{entry}"]\n---\nWork.\n'
        world.write(f".claude/agents/team/a{number}.md", text)
        world.skill(f".claude/skills/a{number}", fields=f"context: fork\nagent: a{number}\n")
    return {f"a{number}": case[-1] for number, case in enumerate(PRELOADS)}
