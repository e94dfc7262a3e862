"""`list`, `why`, `status` and `install` in a publisher's repository."""

import pytest

from tests.publishing.repositories import market, plugin


@pytest.fixture
def shop(world):
    market(world, {"name": "kit", "source": "./", "skills": ["./skills/sort"]})
    for folder in ("skills/sort", "skills/tidy", "notes/drafts/next"):
        world.skill(folder)
    world.write("commands/go.md", "---\ndescription: Goes.\n---\nGo.\n")
    return world


def fates(published):
    return {
        skill["name"]: {way["way"]: way["name"] or way["state"] for way in skill["deliveries"]}
        for skill in published
    }


def test_list_shows_what_each_way_delivers(shop):
    listed = shop.json("list")
    assert fates(listed["published"]) == {
        "go": {"claude-code": "kit:go"},
        "next": {"claude-code": "unseen", "skills": "unseen"},
        "sort": {"claude-code": "kit:sort", "skills": "sort"},
        "tidy": {"claude-code": "unseen", "skills": "tidy"},
    }
    rows = [skill["name"] for skill in listed["skills"] if skill["state"] == "published"]
    assert rows == ["go", "sort", "tidy"]
    printed = [line.split() for line in shop.run("list").out.splitlines()]
    assert ["sort", "in", "kit", "yes"] in printed
    assert ["tidy", "-", "yes"] in printed
    below = fates(shop.json("list", cwd="skills/sort")["published"])
    assert (below["sort"], below["tidy"]["skills"]) == (fates(listed["published"])["sort"], "tidy")


def test_an_agents_own_list_keeps_them_apart(shop):
    listed = shop.json("list", "--host", "codex")
    assert listed["skills"] == []
    assert fates(listed["published"])["sort"] == {"codex": "kit:sort", "skills": "sort"}


def test_why_says_who_receives_a_skill(shop):
    for name in ("sort", "kit:sort", "/kit:sort"):
        assert "published for Claude Code and `npx skills`" in shop.json("why", name)["summary"]
    assert "claude plugin install kit@shop" in shop.json("why", "kit:go")["page"]
    assert "No installation delivers it." in shop.json("why", "next")["summary"]
    assert "Add `./skills/tidy` to `skills` there." in " ".join(shop.run("why", "tidy").out.split())


def test_status_has_a_row_for_each(shop):
    status = shop.json("status")
    assert [(row["name"], row["health"], row["label"]) for row in status["skills"]] == [
        ("tidy", "warning", "left out"),
        ("go", "fine", "published"),
        ("sort", "fine", "published"),
        ("next", "off", "not published"),
    ]
    assert status["attention"] == 1
    assert "This repository publishes 3 skills." in shop.run("status").out


def test_a_project_that_only_uses_skills_publishes_none(world):
    world.skill(".claude/skills/release")
    assert world.json("list")["published"] == world.json("status")["published"] == []


@pytest.mark.parametrize("source", ["./kit", "other"])
def test_install_follows_a_source_as_claude_code_does(world, source):
    market(world, {"name": "ours", "source": source}, metadata={"pluginRoot": "./all"})
    plugin(world, "kit", "plain")
    plugin(world, "all/other", "bare")
    result = world.json("install", "./", "--skill", "ours", "--dry-run")
    assert [skill["name"] for skill in result["skills"]] == ["plain" if "/" in source else "bare"]
