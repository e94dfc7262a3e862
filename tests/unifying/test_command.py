"""`skillsight unify`: what it links and folds, and what it leaves alone."""

import io
import json

import pytest

from skillsight.cli.main import main
from tests.support.interruptions import Saved, at_step, forks, interrupted
from tests.support.trees import tree
from tests.unifying.scene import FIVE, left, links, loaded, use

SHARED, CLAUDE, CODEX = ".agents/skills", ".claude/skills", ".codex/skills"


def unify(world, *arguments):
    return world.json("unify", "--yes", *arguments)


def drift(world):
    use(world, "claude-code", "codex")
    for root, body in ((SHARED, "Old."), (CLAUDE, "New."), (CODEX, "Old.")):
        world.skill(f"{root}/pdf", body=body)


def test_every_agent_gets_the_same_skills_from_one_copy_and_undo_takes_it_back(world):
    use(world, *FIVE)
    for folder in (f"{SHARED}/a", f"{CLAUDE}/b", f"{CODEX}/c", f"{SHARED}/team/d"):
        world.skill(folder)
    for root in (SHARED, CLAUDE, ".gemini/skills"):
        world.skill(f"{root}/twin")
        world.write(f"{root}/twin/run.sh", "#!/bin/sh\n").chmod(0o750)
    before = tree(world.project)
    assert world.run("unify", "--check").status == 1
    assert world.run("unify").status == 1
    assert not world.json("unify", "--dry-run")["done"]
    assert tree(world.project) == before

    assert unify(world)["unified"]
    assert links(world) == {
        f"{CLAUDE}/a": "../../.agents/skills/a",
        f"{SHARED}/b": "../../.claude/skills/b",
        f"{CLAUDE}/c": "../../.codex/skills/c",
        f"{SHARED}/c": "../../.codex/skills/c",
        f"{CLAUDE}/d": "../../.agents/skills/team/d",
        f"{SHARED}/d": "team/d",
        f"{CLAUDE}/twin": "../../.agents/skills/twin",
        ".gemini/skills/twin": "../../.agents/skills/twin",
    }
    for host in FIVE:
        assert loaded(world, host) == {name: ["active"] for name in ("a", "b", "c", "d", "twin")}
    assert (world.run("unify", "--check").status, unify(world)["done"]) == (0, False)
    assert world.json("undo", "--yes")["done"]
    assert tree(world.project) == before


def test_the_preview_gives_the_effect_on_each_agent(world):
    use(world, "claude-code", "codex", "opencode")
    world.skill(f"{CLAUDE}/deploy", fields="disable-model-invocation: true\n")
    world.skill(f"{CLAUDE}/twin")
    world.skill(f"{SHARED}/twin")
    report = world.json("unify", "--dry-run")
    assert [
        (row["host"], row["name"], row["before"], row["after"]) for row in report["effects"]
    ] == [
        ("codex", "deploy", None, "active"),
        ("opencode", "twin", "contested", "active"),
    ]
    for line in (
        "replaces .claude/skills/twin with a link to ../../.agents/skills/twin",
        "effect   Codex loads `deploy`.",
        "effect   OpenCode has a defined winner for `twin`.",
        "warning  Codex offers its model `deploy`, which another agent keeps from its own.",
    ):
        assert line in report["text"]


def test_the_preview_warns_of_what_an_agent_gains_only_in_part(world):
    use(world, "claude-code", "codex")
    world.skill(f"{SHARED}/compact")
    world.skill(f"{SHARED}/dashes", '"Before --- after"')
    text = world.json("unify", "--dry-run")["text"]
    assert "warning  Claude Code gives up its built-in command for `compact`." in text
    assert "warning  Claude Code misreads `dashes`." in text


def test_yes_leaves_copies_that_differ_alone_and_keep_chooses(world):
    drift(world)
    before = tree(world.project)
    report = unify(world)
    assert (report["done"], report["unified"], tree(world.project)) == (False, False, before)
    old, new = report["drifted"][0]["versions"]
    assert (old["label"], old["hosts"]) == (f"{SHARED}/pdf and {CODEX}/pdf", ["codex"])
    assert "-Old.\n+New.\n" in new["diff"]
    assert "+New." in world.run("unify", "pdf", "--dry-run").out
    assert world.run("unify", "--check").status == 1

    assert world.run("unify", "--yes", "--keep", "pdf").status == 2
    assert unify(world, "--keep", new["key"])["unified"]
    assert set(links(world).values()) == {"../../.claude/skills/pdf"}
    world.run("undo", "--yes")
    assert tree(world.project) == before


@pytest.mark.parametrize(("typed", "linked"), [("9\nd\n1\ny\n", 2), ("\n", 0), ("2\nn\n", 0)])
def test_a_terminal_shows_the_difference_and_asks(world, monkeypatch, capsys, typed, linked):
    drift(world)
    monkeypatch.setattr("sys.stdin", terminal := io.StringIO(typed))
    terminal.isatty = lambda: True
    main(["unify"])
    assert ("-Old.\n+New.\n" in capsys.readouterr().out, terminal.read()) == (True, "")
    assert list(links(world).values()) == ["../../.agents/skills/pdf"] * linked


@pytest.mark.parametrize("name", ["notes.md", ".env", "node_modules/a/index.js", "inner/SKILL.md"])
def test_a_bundled_file_makes_copies_differ(world, name):
    use(world, "claude-code", "codex")
    for root in (SHARED, CLAUDE):
        world.skill(f"{root}/pdf")
        world.write(f"{root}/pdf/{name}", root)
    assert f"differs in {name}" in unify(world)["drifted"][0]["versions"][1]["detail"]
    assert links(world) == {}
    assert "drifted-copy" in {finding["code"] for finding in world.findings()}


def test_a_chosen_copy_does_not_replace_the_folder_that_it_links_into(world):
    drift(world)
    world.write(f"{CODEX}/pdf/data.csv", "1,2")
    world.link(f"{CLAUDE}/pdf/data.csv", f"../../../{CODEX}/pdf/data.csv")
    report = unify(world, "--keep", "project:claude:pdf")
    assert "has a link into it" in left(report)["pdf",]
    assert world.read(f"{CLAUDE}/pdf/data.csv") == "1,2"


def test_it_makes_no_clash(world):
    use(world, "claude-code", "codex")
    world.skill(f"{SHARED}/deploy")
    world.skill(f"~/{CLAUDE}/deploy", body="Mine.")
    world.skill(f"{CLAUDE}/skill-creator")
    world.skill(f"{CLAUDE}/outer")
    world.skill(f"{CLAUDE}/outer/templates/deploy", body="A template.")
    world.skill(f"{SHARED}/pdf")
    world.skill(f"~/{CLAUDE}/pdf")
    assert left(unify(world)) == {
        (
            "deploy",
            "claude-code",
        ): f"In Claude Code it would clash with `~/{CLAUDE}/deploy/SKILL.md`.",
        ("outer", "codex"): f"In Codex it would clash with `{SHARED}/deploy/SKILL.md` and "
        f"`{CLAUDE}/outer/templates/deploy/SKILL.md`.",
        ("pdf", "claude-code"): f"It loads `~/{CLAUDE}/pdf/SKILL.md`, an equal copy.",
        ("skill-creator", "codex"): "In Codex it would clash with a built-in skill.",
    }
    assert links(world) == {}


def test_what_is_turned_off_stays_off(world):
    use(world, "claude-code", "codex", "opencode")
    for folder in (f"{CLAUDE}/retired", f"{SHARED}/unwanted", f"{SHARED}/twin", f"{CODEX}/twin"):
        world.skill(folder)
    overrides = {"retired": "off", "unwanted": "off", "twin": "off"}
    world.write(".claude/settings.json", json.dumps({"skillOverrides": overrides}))
    off = f'[[skills.config]]\npath = "{world.path(CODEX)}/twin/SKILL.md"\nenabled = false\n'
    world.write("~/.codex/config.toml", off)
    reasons = left(unify(world))
    assert "turned off in `.claude/settings.json`" in reasons["retired", "claude-code", "codex"]
    assert "turned off in `.claude/settings.json`" in reasons["unwanted", "claude-code"]
    assert "Codex would no longer load `twin`" in reasons["twin",]
    assert (links(world), world.run("unify", "--check").status) == ({}, 0)


def test_a_skill_can_be_kept_for_some_agents(world):
    kept = '[only_for]\ndeploy = "claude-code"\n"ci-*" = ["claude-code", "codex"]\ntuned = []\n'
    use(world, "claude-code", "codex", "gemini", settings=kept)
    for folder in (f"{CLAUDE}/deploy", f"{CLAUDE}/ci-logs", f"{CLAUDE}/tuned", f"{CODEX}/tuned"):
        world.skill(folder, body=folder)
    assert unify(world)["unified"]
    assert links(world) == {f"{CODEX}/ci-logs": "../../.claude/skills/ci-logs"}
    assert "unseen-skills" not in {finding["code"] for finding in world.findings()}


def test_a_slip_in_the_setting_is_reported_and_spreads_nothing(world):
    use(world, "claude-code", "codex", settings='[only_for]\ndeploy = ["claude"]\n')
    world.skill(f"{CLAUDE}/deploy")
    assert "The nearest is `claude-code`" in world.findings()[0]["message"]
    assert "The nearest is `claude-code`" in unify(world)["text"]
    for broken in (b"[only_for\n", "[only_for]\n".encode("utf-16")):
        world.write(".skillsight.toml", broken)
        assert unify(world)["error"]["code"] == "invalid-file"
    assert links(world) == {}


def test_it_says_what_else_stops_an_agent(world):
    use(world, "claude-code", "gemini")
    del world.env["GEMINI_CLI_TRUST_WORKSPACE"]
    world.write(f"{CLAUDE}/nameless/SKILL.md", "---\ndescription: Has no name.\n---\nBody.\n")
    world.skill(f"{CLAUDE}/fine")
    world.skill(f"{SHARED}/blocked")
    world.write(f"{CLAUDE}/blocked/notes.txt", "Mine.")
    report = unify(world)
    assert links(world) == {f"{SHARED}/fine": "../../.claude/skills/fine"}
    assert "Gemini loads no project skill until this folder is trusted" in report["text"]
    assert "`name`" in left(report)["nameless", "gemini"]
    assert left(report)["blocked", "claude-code"] == f"`{CLAUDE}/blocked` is in the way."


def test_the_home_and_the_project_are_unified_apart(world):
    use(world, "claude-code", "codex")
    for folder in (f"~/{CLAUDE}/mine", f"{CLAUDE}/ours", f"{CLAUDE}/other"):
        world.skill(folder)
    world.skill(f"~/{CODEX}/.system/bundled")
    assert world.json("unify", "mine")["error"]["code"] == "not-found"
    unify(world, "ours")
    assert list(links(world)) == [f"{SHARED}/ours"]
    unify(world, "--global")
    assert list(links(world)) == [f"{SHARED}/ours", f"~/{SHARED}/mine"]
    world.run("undo", "--yes")
    assert world.json("unify", "--yes", cwd="~/")["paths"] == [str(world.path(f"~/{SHARED}/mine"))]


def test_a_root_that_is_a_link_counts_as_the_root_it_leads_to(world):
    use(world, "claude-code", "codex", "gemini")
    world.skill(f"{SHARED}/a")
    world.skill(f"{CODEX}/b")
    world.link(CLAUDE, "../.agents/skills")
    assert unify(world)["paths"] == [str(world.path(f"{SHARED}/b"))]


def test_the_copy_that_is_kept_is_one_that_teammates_have(world):
    use(world, "claude-code", "codex")
    world.write(".gitignore", ".agents/\n")
    for folder in (f"{SHARED}/twin", f"{CLAUDE}/twin", f"{SHARED}/private", "../elsewhere/far"):
        world.skill(folder)
    world.skill(f"{CLAUDE}/clone")
    world.skill(f"{CODEX}/clone")
    world.write(f"{CODEX}/clone/.git/HEAD", "ref: refs/heads/main\n")
    world.link(f"{CLAUDE}/far", str(world.top / "elsewhere/far"))
    assert "git ignores `private`" in unify(world)["text"]
    assert {name: target for name, target in links(world).items() if target[0] == "."} == {
        f"{SHARED}/twin": "../../.claude/skills/twin",
        f"{SHARED}/far": "../../.claude/skills/far",
        f"{CLAUDE}/clone": "../../.codex/skills/clone",
        f"{CLAUDE}/private": "../../.agents/skills/private",
    }


def test_an_installed_skill_can_still_be_updated_and_removed(world):
    use(world, "codex")
    world.skill("../source/pdf", body="One.")
    world.run("install", "../source", "--yes")
    use(world, "codex", "claude-code")
    assert unify(world)["done"]
    world.skill("../source/pdf", body="Two.")
    assert world.run("update", "--yes").status == 0
    assert "Two." in world.read(f"{CLAUDE}/pdf/SKILL.md")
    assert world.run("uninstall", "pdf", "--yes").status == 0
    assert links(world) == {}


async def test_an_editor_s_approval_holds_only_for_what_was_shown(world, editor):
    use(world, "claude-code", "codex")
    world.skill(f"{SHARED}/twin")
    world.skill(f"{CLAUDE}/twin")
    await editor.start()
    preview = (await editor.ask("skillsight.unify", {"dryRun": True}))["preview"]
    world.skill(f"{CLAUDE}/twin", body="Edited meanwhile.")
    report = await editor.ask("skillsight.unify", preview["choices"][0]["params"])
    assert (report["done"], report["drifted"][0]["name"], links(world)) == (False, "twin", {})


async def test_many_steps_do_not_push_the_effect_out_of_sight(world, editor):
    use(world, "claude-code", "codex")
    for number in range(40):
        world.skill(f"{SHARED}/s{number}")
    await editor.start()
    in_editor = (await editor.ask("skillsight.unify", {"dryRun": True}))["preview"]["text"]
    in_terminal = world.run("unify", "--dry-run").out
    assert "Claude Code loads 40 skills" in "".join(in_editor.splitlines()[:10])
    assert "Claude Code loads 40 skills" in "".join(in_terminal.splitlines()[-10:])


@forks
def test_a_kill_at_any_step_leaves_the_old_state_or_the_new(world):
    use(world, "claude-code", "codex")
    for folder in (f"{SHARED}/twin", f"{CLAUDE}/twin", f"{CLAUDE}/alone"):
        world.skill(folder)
    saved, old = Saved(world), tree(world.project)
    unify(world)
    new, seen = tree(world.project), []
    while True:
        saved.put_back()
        if not interrupted(world, lambda: unify(world), at_step(len(seen)), kill=True):
            break
        world.run("list")
        seen.append(tree(world.project))
    assert (old in seen, new in seen) == (True, True)
    assert all(state in (old, new) for state in seen)
