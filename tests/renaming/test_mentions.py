"""What a rename changes, and what it only lists. All that is not marked must stay as it is."""

import shutil
import subprocess

import pytest

from tests.renaming.scene import PROJECT, after, before, disk, expected_disk
from tests.support.world import skill_text

GIT = shutil.which("git")
DEPLOY = "=== .claude/skills/«deploy»/SKILL.md\n" + skill_text("«deploy»")
PERSONAL = "=== ~/.claude/skills/deploy/SKILL.md\n" + skill_text("deploy", body="See /deploy.")

CASES = {
    "a whole project": PROJECT,
    "Claude Code's settings": DEPLOY
    + r"""=== .claude/settings.json
{"permissions": {"allow": ["Skill(«deploy»)", "Skill(«deploy» *)", "Skill(deploy-notes)",
  "Bash(deploy:*)", "Bash(.claude/skills/«deploy»/go.sh:*)"],
  "deny": ["Read(./.claude/skills/«deploy»/.env)"]},
 "skillOverrides": {"«deploy»": "on"}, "env": {"deploy": "on"},
 "hooks": {"Stop": [{"hooks": [{"command": "$CLAUDE_PROJECT_DIR/.claude/skills/«deploy»/a.sh"},
  {"command": "\"${CLAUDE_PROJECT_DIR}\"/.claude/skills/«deploy»/b.sh"},
  {"command": "$OTHER_REPOSITORY/.claude/skills/deploy/c.sh"}]}]}}
=== .claude/settings.local.json
{"permissions": {"ask": ["Skill(«deploy»:*)"]}}
=== .gitignore
.claude/settings.local.json
""",
    "subagents": DEPLOY
    + """=== .claude/agents/one.md
---
name: deploy
skills: review, «deploy»
---
=== .claude/agents/ops/two.md
---
skills:
  - «deploy» # not deploy
  - "deploy-notes"
---
=== docs/resume.md
---
skills: [deploy]
---
""",
    "other agents' settings": DEPLOY.replace(".claude", ".agents")
    + """=== opencode.jsonc
{"permission": {"skill": {"«deploy»": "ask", /* a */ "*": "allow"}, "bash": {"deploy": "ask"}}}
=== .agents/skills/«deploy»/agents/openai.yaml
interface:
  default_prompt: Use $«deploy» to ship.
=== .claude/settings.json
{"permissions": {"allow": ["Skill(deploy)"]}}
""",
    "a plugin and its marketplace": """
=== plugins/ops/skills/«deploy»/SKILL.md
---
name: «deploy»
description: Ships it.
---
Run ${CLAUDE_PLUGIN_ROOT}/skills/«deploy»/go.sh, or call /ops:«deploy».
Use `ops:«deploy»`, not `npm run ops:deploy` or devops:deploy.
=== plugins/ops/.claude-plugin/plugin.json
{"name": "ops", "skills": ["./skills/«deploy»"]}
=== .claude-plugin/marketplace.json
{"plugins": [{"name": "deploy", "source": "./", "skills": ["./plugins/ops/skills/«deploy»"]}]}
=== plugins/ops/skills/README.md
[deploy](«deploy») and `«deploy»/SKILL.md`, but https://example.com/ops/skills/deploy.
"""
    + PERSONAL,
    "a service skill's key": DEPLOY
    + """=== .claude/skills/nightly/service.yaml
skillKey: «deploy»
title: deploy
=== catalog.json
{"items": [{"skillKey": "project:claude:«deploy»", "x": {"requiresSkillKey": "«deploy»"}}]}
""",
    "scripts and builds": DEPLOY
    + r"""=== .claude/skills/«deploy»/go.py
ENV = ".claude/skills/«deploy»/.env"
WINDOWS = ".claude\\skills\\«deploy»\\.env"
def deploy(): print("deploy/now")
=== Makefile
deploy:
	$(CURDIR)/.claude/skills/«deploy»/go.py
=== .github/workflows/ci.yml
run: ${{ github.workspace }}/.claude/skills/«deploy»/go.py
=== .github/CODEOWNERS
/.claude/skills/«deploy»/ @ops
=== CLAUDE.md
@.claude/skills/«deploy»/SKILL.md is **.claude/skills/«deploy»**. See .claude/skills/«deploy».
=== bin/go -> ../.claude/skills/«deploy»/go.py
=== .windsurf/skills/«deploy» -> ../../.claude/skills/«deploy»
""",
    "routes and variables": DEPLOY
    + """=== docs/api.md
Call GET /deploy to see.

| POST | /deploy | Starts one |

Then `/deploy` answers, unless you run /«deploy».
=== docs/table.md
| Endpoint | Does |
|---|---|
| `/deploy` | Starts one |

The probe is at /deploy?full=1.
=== docs/shell.md
First:

    echo $deploy
    /deploy

- Steps
    - then /«deploy»

Finally $«deploy».
=== docs/set.md
```sh
deploy=1
```
Now $deploy is one.
""",
    "a route in the project's code": DEPLOY
    + """Afterwards, /«deploy» again.
=== SKILL.md
---
name: project
description: The whole repository is a skill.
---
=== app.py
route("/deploy")
=== CHANGELOG.md
`/deploy` no longer leaks a token. The /«deploy» skill is new: use /«deploy», or $«deploy».
""",
    "other folders": DEPLOY
    + """=== .claude/skills/deploy.old/notes.txt
=== deploy/main.tf
=== README.md
.claude/skills/deploy.old/ .claude/skills/deploy-old/ .claude/skills/deploy.sh [a](deploy/main.tf)
.claude/skills/deploy*/ ~/.claude/skills/deploy/x other/.claude/skills/deploy/x
""",
    "a package's own skill": DEPLOY
    + f"""=== packages/api/.claude/skills/deploy/SKILL.md
{skill_text("deploy", body="Run .claude/skills/deploy/go.sh and /deploy.")}\
=== packages/api/.gitignore
.claude/skills/deploy/.env
=== packages/api/.claude/settings.json
{{"permissions": {{"allow": ["Skill(deploy)"]}}}}
=== packages/api/README.md
/deploy is ./.claude/skills/deploy, not ../../.claude/skills/«deploy».
=== packages/web/README.md
/«deploy» is .claude/skills/«deploy».
=== Makefile
a: packages/api/.claude/skills/deploy/go.sh
	cd packages/api && .claude/skills/deploy/go.sh
""",
    "a namesake at home": DEPLOY + PERSONAL + "=== CLAUDE.md\nUse /«deploy».\n",
    "a skill at home": """
=== ~/.claude/skills/«deploy»/SKILL.md
---
name: «deploy»
description: Mine.
---
Run ~/.claude/skills/«deploy»/go.sh or $HOME/.claude/skills/«deploy»/go.sh.
=== ~/.claude/CLAUDE.md
Use /«deploy».
=== ~/.claude/settings.json
{"permissions": {"allow": ["Skill(«deploy»)"]}}
=== ~/.claude/history.jsonl
{"display": "~/.claude/skills/deploy"}
=== ~/.codex/skills/«deploy» -> ../../.claude/skills/«deploy»
=== ~/.codex/config.toml
[[skills.config]]
name = "«deploy»"
enabled = true
[mcp_servers.a]
name = "deploy"
=== CLAUDE.md
Use /«deploy», not .claude/skills/deploy.
""",
    "a folder that only links reach": f"""
=== skills/«deploy»/SKILL.md
{skill_text("«deploy»")}\
=== .claude/skills/«deploy» -> ../../skills/«deploy»
=== README.md
/«deploy» lies in skills/«deploy».
""",
    "as Windows saves": DEPLOY.replace("---\n", "---\r\n").replace("»\n", "»\r\n")
    + "=== CLAUDE.md\n\ufeff/«deploy»\r\n使用 /«deploy»\r\n"
    + "=== .gitignore\n\ufeff.claude/skills/«deploy»/.env\r\n",
}


@pytest.mark.parametrize("archive", CASES.values(), ids=CASES)
def test_rename_changes_what_certainly_means_the_skill_and_undo_takes_it_back(world, archive):
    world.unpack(before(archive))
    assert world.run("rename", "deploy", "ship", "--yes").err == ""
    assert disk(world) == expected_disk(after(archive))
    assert world.run("undo", "--yes").err == ""
    assert disk(world) == expected_disk(before(archive))


def left(world):
    mentions = world.json("rename", "deploy", "ship", "--yes")["mentions"]
    return [
        (world.short(mention["path"]), mention["line"], mention["certainty"])
        for mention in mentions
    ]


def test_every_other_mention_is_listed_with_the_surest_first(world):
    world.unpack(before(DEPLOY))
    world.write("a.md", "We deploy on Fridays.\nInvoke the Deploy skill.\nGET /deploy\nredeploy\n")
    world.write(".claude/skills/deploy/go.sh", 'claude -p "/deploy"\n')
    world.write("latin.txt", "é .claude/skills/deploy/go.sh".encode("latin-1"))
    world.write("~/.claude/settings.json", '{"permissions": {"deny": ["Skill(deploy)"]}}')
    assert left(world) == [
        ("~/.claude/settings.json", 1, "certain"),
        ("latin.txt", 1, "certain"),
        (".claude/skills/ship/go.sh", 1, "doubtful"),
        ("a.md", 2, "doubtful"),
        ("a.md", 1, "unlikely"),
        ("a.md", 3, "unlikely"),
    ]
    assert "Skill(deploy)" in world.read("~/.claude/settings.json")


def test_a_file_of_secrets_is_listed_but_neither_edited_nor_quoted(world):
    world.unpack(before(DEPLOY))
    world.write(".claude/skills/deploy/.env", secrets := "KEY=hunter2 AT=.claude/skills/deploy\n")
    said = world.run("rename", "deploy", "ship", "--yes").out
    assert ".claude/skills/ship/.env:1" in said and "hunter2" not in said
    assert world.read(".claude/skills/ship/.env") == secrets


def ignored_by_git():
    command = [GIT, "ls-files", "--others", "--ignored", "--exclude-standard"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()


@pytest.mark.parametrize(
    ("file", "patterns"),
    [
        (".gitignore", ".claude/skills/deploy/.env"),
        (".gitignore", "/.claude/skills/deploy/*\n!/.claude/skills/deploy/SKILL.md"),
        (".gitignore", "**/deploy/.env"),
        (".gitignore", "*/skills/deploy/.env  "),
        (".gitignore", "deploy"),
        (".claude/.gitignore", "skills/deploy/"),
        (".claude/skills/.gitignore", "/deploy/.env"),
        (".git/info/exclude", ".claude/skills/deploy/.env"),
    ],
)
def test_git_goes_on_ignoring_just_what_it_did(world, file, patterns):
    subprocess.run([GIT, "init", "--quiet"], check=True)
    world.unpack(before(DEPLOY))
    for name in (".claude/skills/deploy/.env", "ops/deploy/.env", "ops/ship/.env"):
        world.write(name)
    world.write(file, patterns)
    ignored = ignored_by_git()
    assert ".claude/skills/deploy/.env" in ignored
    assert world.run("rename", "deploy", "ship", "--yes").status == 0
    assert ignored_by_git() == [path.replace("skills/deploy", "skills/ship") for path in ignored]


@pytest.mark.parametrize("file", [".gitignore", "~/.config/git/ignore"])
def test_a_rename_that_would_expose_a_file_is_refused(world, file):
    world.unpack(before(DEPLOY))
    world.write(".claude/skills/deploy/.env")
    world.write(file, ".claude/skills/dep*/.env\n")
    error = world.json("rename", "deploy", "ship", "--yes")["error"]
    assert "Git would no longer ignore `.claude/skills/deploy/.env`" in error["message"]
    assert world.path(".claude/skills/deploy/.env").exists()


def test_a_permission_rule_is_certain_only_in_the_files_that_hold_such_rules(world):
    rule = "claude --allowedTools 'Skill(«deploy»)'\n"
    rules = "".join(f"=== {name}\n{rule}" for name in ("a.md", "ci.yml", "go.sh"))
    archive = f"{DEPLOY}{rules}=== app.py\nregistry.add(Skill(deploy))\n"
    world.unpack(before(archive))
    assert left(world) == [("app.py", 1, "doubtful")]
    assert disk(world) == expected_disk(after(archive))


def test_paths_follow_a_folder_with_a_capital_beyond_ascii(world):
    world.skill(".claude/skills/Überblick", name="deploy")
    world.write("Makefile", "cat .claude/skills/Überblick/SKILL.md\n")
    assert world.run("rename", "deploy", "ship", "--yes").status == 0
    assert world.read("Makefile") == "cat .claude/skills/ship/SKILL.md\n"


def test_the_exclude_file_that_worktrees_share_is_listed_and_not_edited(world):
    world.unpack(before(DEPLOY))
    shutil.rmtree(world.path(".git"))
    world.write(".git", "gitdir: ../main/.git/worktrees/one\n")
    world.write("../main/.git/worktrees/one/commondir", "../..\n")
    exclude = world.write("../main/.git/info/exclude", pattern := ".claude/skills/deploy/.env\n")
    mentions = world.json("rename", "deploy", "ship", "--yes")["mentions"]
    assert [mention["path"] for mention in mentions] == [str(exclude.resolve())]
    assert exclude.read_text() == pattern
