"""`diff`, against real repositories."""

import json
import shutil

from tests.support.git import commit_all, git


def changes(world, *arguments, **options):
    found = world.json("diff", "HEAD", *arguments, **options)["changes"]
    return {(c["host"], c["name"]): (c["before"], c["after"]) for c in found if not c["published"]}


def assert_unchanged(world, **options):
    result = world.json("diff", "HEAD", **options)
    assert (result["changes"], result["listings"]) == ([], [])


def test_each_agent_gets_its_own_answer(clone):
    clone.write(".skillsight.toml", 'hosts = ["claude-code", "codex"]')
    file = clone.skill(".agents/skills/tidy")
    clone.link(".claude/skills/tidy", "../../.agents/skills/tidy")
    clone.skill(".claude/skills/old")
    commit_all(clone)
    assert clone.run("diff", "HEAD").out.startswith("Nothing changes")
    file.write_text("No front matter.\n")
    shutil.rmtree(clone.path(".claude/skills/old"))
    clone.skill(".codex/skills/fresh")
    assert changes(clone) == {
        ("claude-code", "old"): ("active", None),
        ("claude-code", "tidy"): ("active", "active"),
        ("codex", "tidy"): ("active", "dropped"),
        ("codex", "fresh"): (None, "active"),
    }
    assert {host for host, _ in changes(clone, "--host", "codex")} == {"codex"}
    assert "Loses `tidy`. The file has no front matter" in clone.run("diff", "HEAD").out


def test_a_growing_listing_names_who_loses_a_description(clone):
    clone.skill(".claude/skills/zebra", "Paints stripes. " * 40)
    commit_all(clone)
    before = clone.json("diff", "HEAD")
    for number in range(60):
        clone.skill(f".claude/skills/job-{number}", "Paints stripes. " * 40)
    result = clone.json("diff", "HEAD")
    (listing,) = result["listings"]
    assert before["listings"] == [] and listing["after"] > listing["budget"] > listing["before"]
    (zebra,) = (change for change in result["changes"] if change["name"] == "zebra")
    assert (zebra["modelSaw"], zebra["modelSees"], zebra["kind"]) == ("full", "name", "seen-less")
    text = clone.run("diff", "HEAD", "--format", "markdown").out
    assert f"- Its listing grows by {listing['after'] - listing['before']:,} characters" in text
    assert "- Loses the description of `zebra`" in text and "#### Claude Code\n" in text


def test_a_name_stays_text_in_markdown(clone):
    commit_all(clone)
    clone.skill(".codex/skills/x", name='"a` <img src=x> ![b](c)"')
    text = clone.run("diff", "HEAD", "--format", "markdown").out
    assert "- Gains `` a` <img src=x> ![b](c) ``" in text


def test_the_copy_is_known_to_every_agent_as_the_project_is(clone):
    """Trust and switches go by paths, and so do some listings."""
    hosts = ["claude-code", "codex", "opencode", "copilot", "gemini", "pi", "qwen", "droid"]
    clone.write(".skillsight.toml", f"hosts = {json.dumps(hosts)}")
    off = clone.skill(".agents/skills/off")
    for folder in (".agents/skills/a", ".gemini/skills/b", ".pi/skills/c", ".github/skills/d"):
        clone.skill(folder)
    clone.write(".github/copilot/settings.json", '{"disabledSkills": ["d"]}')
    clone.write("~/.copilot/config.json", json.dumps({"trustedFolders": [str(clone.top)]}))
    clone.write("~/.gemini/trustedFolders.json", json.dumps({str(clone.top): "TRUST_FOLDER"}))
    clone.write("~/.pi/agent/trust.json", json.dumps({str(clone.project): True}))
    clone.write("~/.codex/config.toml", f'[[skills.config]]\npath = "{off}"\nenabled = false\n')
    commit_all(clone)
    assert_unchanged(clone)
    shutil.rmtree(clone.path(".gemini/skills/b"))
    assert changes(clone) == {("gemini", "b"): ("active", None)}


def test_what_git_does_not_keep_is_no_change(clone):
    clone.write("~/.config/git/ignore", "settings.local.json\n")
    clone.write(".gitignore", "/.agents\n")
    clone.skill(".claude/skills/tidy")
    clone.skill("../shared/beside")
    clone.link(".claude/skills/beside", "../../../shared/beside")
    clone.skill("lib/inside")
    clone.link(".claude/skills/inside", str(clone.path("lib/inside")))
    commit_all(clone)
    clone.skill(".agents/skills/mine")
    clone.path(".cursor").mkdir()
    clone.write(".claude/settings.local.json", '{"skillOverrides": {"tidy": "off"}}')
    assert_unchanged(clone)
    clone.write("lib/inside/SKILL.md", "---\ndescription: Another.\n---\n")
    assert set(changes(clone)) == {("claude-code", "inside"), ("cursor", "inside")}


def test_a_sparse_checkout_loses_nothing(clone):
    clone.skill("a/.claude/skills/one"), clone.skill("b/.claude/skills/two")
    commit_all(clone)
    git(clone, "sparse-checkout", "set", "a")
    assert_unchanged(clone)


def test_a_submodule_is_read_at_its_pinned_commit(clone):
    inner = ".claude/skills/kit"
    clone.skill(inner)
    for words in (["init"], ["add", "."], ["commit", "-m", "One"]):
        git(clone, "-C", inner, *words)
    commit_all(clone)
    assert_unchanged(clone)
    clone.skill(inner, "Does another thing.")
    assert "Has another description for `kit`" in clone.run("diff", "HEAD").out


def test_a_package_with_its_own_root_is_named(clone):
    clone.skill(".claude/skills/top")
    commit_all(clone)
    clone.skill("apps/web/.claude/skills/deploy")
    (change,) = (c for c in clone.json("diff", "HEAD")["changes"] if not c["published"])
    assert (change["name"], change["folder"]) == ("deploy", "apps/web")


def test_an_agent_whose_folder_is_removed_loses_its_skills(clone):
    clone.skill(".qwen/skills/tidy")
    commit_all(clone)
    shutil.rmtree(clone.path(".qwen"))
    assert changes(clone) == {("qwen", "tidy"): ("active", None)}


def published(world, *arguments):
    found = world.json("diff", "HEAD", *arguments)["changes"]
    return {(c["host"], c["name"]): c["kind"] for c in found if c["published"]}


def test_a_manifest_decides_what_those_who_install_get(clone):
    def offer(*names):
        entry = {"name": "kit", "source": "./", "strict": False}
        entry["skills"] = [f"./skills/{name}" for name in names]
        shop = {"name": "shop", "owner": {"name": "Someone"}, "plugins": [entry]}
        clone.write(".claude-plugin/marketplace.json", json.dumps(shop))

    clone.skill("skills/tidy"), clone.skill("skills/sort", "Sorts the rows of a table.")
    offer("tidy")
    commit_all(clone)
    assert_unchanged(clone)
    offer("sort")
    assert published(clone, "--host", "claude-code") == {
        ("claude-code", "kit:tidy"): "lost",
        ("claude-code", "kit:sort"): "gained",
    }
    assert "Its listing grows by 11 characters" in clone.run("diff", "HEAD").out
    clone.write(".claude-plugin/marketplace.json", "{")
    assert published(clone)["claude-code", "kit:tidy"] == "lost"
    assert [found["code"] for found in clone.findings("--since", "HEAD")] == ["rejected-manifest"]


def test_a_plain_skills_folder_is_published_to_each_agent(clone):
    clone.skill("skills/tidy"), clone.skill(".agents/skills/ours")
    commit_all(clone)
    clone.skill("skills/sort"), clone.skill(".agents/skills/more")
    assert published(clone) == {("skills", "sort"): "gained"}
    assert published(clone, "--host", "pi") == {("pi", "sort"): "gained"}
    clone.write("skills/tidy/SKILL.md", "No front matter.\n")
    assert published(clone)["codex", "tidy"] == "lost"
