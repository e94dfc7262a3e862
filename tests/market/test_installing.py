import json
import os
import shutil
from pathlib import Path

import pytest

from tests.market.sources import Repository, contents
from tests.support.world import skill_text

PDF = {"SKILL.md": skill_text("pdf"), "scripts/fill.py": "print(1)\n"}
FOLDER, LINK = ".agents/skills/pdf", ".claude/skills/pdf"


@pytest.fixture(autouse=True)
def published(world, repository):
    world.write("~/.claude/settings.json", "{}")
    repository.commit({f"skills/pdf/{name}": text for name, text in PDF.items()})


@pytest.fixture
def installed(world, repository):
    assert world.run("install", repository.url, "--yes").status == 0


def lock(world):
    return json.loads(world.read("skills-lock.json"))["skills"]


def change(world, *words):
    (only,) = world.json(*words, "--yes")["skills"]
    return only


def error(world, *words):
    before = contents(world.project)
    ran = world.run(*words, "--format", "json")
    assert (ran.status, contents(world.project)) == (1, before)
    return ran.json["error"]


def revise(repository, body="New."):
    return repository.commit({"skills/pdf/SKILL.md": skill_text("pdf", body=body)})


def test_the_preview_tells_all_and_writes_nothing(world, repository):
    world.skill("~/.codex/skills/pdf", body="Mine.")
    revise(repository, "See [it](gone.md), and !`date`.")
    (found,) = world.json("install", repository.url, "--dry-run")["skills"]
    assert (found["files"], found["scripts"]) == (list(PDF), ["scripts/fill.py"])
    assert [world.short(link["path"]) for link in found["links"]] == [LINK]
    assert [shadowed["key"] for shadowed in found["shadows"]] == ["home:codex:pdf"]
    assert "`date`" in found["notes"][0]
    assert error(world, "install", repository.url)["code"] == "needs-confirmation"
    asked = world.run("install", repository.url)
    assert asked.status == 1
    assert all(
        words in asked.out for words in ("fill.py", "dead-link", "~/.codex/skills/pdf", LINK)
    )
    assert contents(world.project) == {}

    done = change(world, "install", repository.url)
    assert (done["findings"], done["hosts"]) == (world.findings(), found["hosts"])
    assert "dead-link" in [finding["code"] for finding in done["findings"]]


def test_an_install_is_found_linked_and_locked(world, repository):
    done = change(world, "install", repository.url)
    assert contents(world.path(FOLDER)) == PDF
    assert os.readlink(world.path(LINK)) == "../../.agents/skills/pdf"
    assert {"claude-code", "codex"} <= set(done["hosts"])
    assert world.states("--host", "claude-code") == {"project:claude:pdf": "active"}
    assert lock(world)["pdf"]["commit"] == repository.git("rev-parse", "HEAD")
    assert change(world, "install", repository.url)["action"] == "keep"


@pytest.mark.parametrize("state", ["", "~/state"])
def test_a_global_install_leaves_the_project_alone(world, repository, state):
    world.env |= {"XDG_STATE_HOME": str(world.path(state))} if state else {}
    change(world, "install", repository.url, "--global")
    path = f"{state}/skills/.skill-lock.json" if state else "~/.agents/.skill-lock.json"
    first = json.loads(world.read(path))
    assert (first["version"], contents(world.path(f"~/{LINK}"))) == (3, PDF)
    revise(repository)
    assert change(world, "update", "--global")["action"] == "update"
    entry = json.loads(world.read(path))["skills"]["pdf"]
    assert entry["installedAt"] == first["skills"]["pdf"]["installedAt"] < entry["updatedAt"]
    change(world, "uninstall", "pdf", "--global")
    assert (world.states(), contents(world.project)) == ({}, {})


def test_github_is_locked_by_its_short_name(world, repository):
    world.write("~/.gitconfig", f'[url "{repository.url}"]\ninsteadOf = https://github.com/o/r.git')
    repository.git("tag", "v1")
    revise(repository)
    change(world, "install", "o/r#v1@pdf")
    entry = lock(world)["pdf"]
    assert [
        entry.get(key) for key in ("source", "sourceType", "ref", "skillPath", "sourceUrl")
    ] == [*("o/r", "github", "v1", "skills/pdf/SKILL.md", None)]
    assert change(world, "update")["action"] == "keep"
    assert change(world, "install", "o/r/skills/pdf")["action"] == "update"
    assert "ref" not in lock(world)["pdf"]


@pytest.mark.parametrize("layout", ["no claude", "linked root", "linked root as a file"])
def test_no_link_is_made_where_none_is_needed(world, repository, layout):
    if layout == "no claude":
        shutil.rmtree(world.path("~/.claude"))
    elif layout == "linked root":
        world.link(".claude/skills", "../.agents/skills")
    else:
        world.write(".claude/skills", "../.agents/skills")
    done = change(world, "install", repository.url)
    assert (done["links"], "claude-code" in done["hosts"]) == ([], layout == "linked root")
    change(world, "uninstall", "pdf")
    assert not any("pdf" in path for path in contents(world.project))


def test_a_copy_stands_in_for_a_link_and_is_cared_for(world, repository, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "symlink_to", refuse)
    done = change(world, "install", repository.url)
    assert (done["links"][0]["copied"], done["shadowedBy"]) == (True, None)
    assert "claude-code" in done["hosts"]
    revise(repository)
    change(world, "update")
    assert "New." in world.read(f"{LINK}/SKILL.md")
    world.write(f"{LINK}/mine.md", "Mine.\n")
    assert "+Mine." in change(world, "uninstall", "pdf")["diff"]
    change(world, "uninstall", "pdf", "--force")
    assert list(contents(world.project)) == ["skills-lock.json"]


def test_an_update_follows_the_source_even_to_another_folder(world, repository, installed):
    repository.commit({"README.md": "Not the skill."})
    assert [skill["state"] for skill in world.json("outdated")["skills"]] == ["current"]
    repository.git("mv", "skills", "moved")
    commit = repository.commit({"moved/pdf/scripts/fill.py": None, "moved/pdf/b.md": "B"})
    (found,) = world.json("outdated")["skills"]
    assert (found["state"], found["modified"], found["latestCommit"]) == ("outdated", False, commit)
    assert "at `moved/pdf/SKILL.md`" in change(world, "update", "pdf")["notes"][0]
    assert list(contents(world.path(LINK))) == ["SKILL.md", "b.md"]
    assert lock(world)["pdf"]["skillPath"] == "moved/pdf/SKILL.md"
    repository.commit({"moved/pdf/SKILL.md": None})
    assert "no longer has it" in error(world, "update", "--yes")["message"]


EDITS = {
    "text": lambda world: world.write(f"{FOLDER}/SKILL.md", skill_text("pdf", body="Mine.")),
    "new file": lambda world: world.write(f"{FOLDER}/.env", "KEY=1"),
    "removed file": lambda world: world.path(f"{FOLDER}/scripts/fill.py").unlink(),
    "link": lambda world: world.link(f"{FOLDER}/notes", "~/notes"),
    "repository": lambda world: world.write(f"{FOLDER}/.git/HEAD", "ref"),
}


@pytest.mark.parametrize(
    ("verb", "edit"),
    [*(("update", edit) for edit in EDITS), ("uninstall", "link"), ("install", "text")],
)
def test_an_edit_is_never_lost(world, repository, installed, edit, verb):
    EDITS[edit](world)
    revise(repository)
    words = verb, repository.url if verb == "install" else "pdf"
    before, mine = contents(world.project), contents(world.path(FOLDER))
    ran = world.run(*words, "--yes", "--format", "json")
    (skipped,) = ran.json["skills"]
    assert (ran.status, skipped["action"], contents(world.project)) == (1, "skip", before)
    assert skipped["diff"] and "New." not in skipped["diff"]

    forced = change(world, *words, "--force")
    assert contents(Path(forced["backupPath"], "agents/pdf")) == mine
    assert [skill["modified"] for skill in world.json("outdated")["skills"]] == (
        [] if verb == "uninstall" else [False]
    )


def test_the_diff_is_offered(world, repository, installed):
    EDITS["text"](world)
    assert "Nothing to do for pdf, which has local changes" in world.run("update").out
    revise(repository)
    assert "--diff" in world.run("update", "--yes").err
    assert "-Body.\n+Mine.\n" in world.run("update", "--diff").out


def test_line_ends_and_caches_are_no_edit(world, repository, installed):
    world.write(f"{FOLDER}/SKILL.md", PDF["SKILL.md"].replace("\n", "\r\n"))
    world.write(f"{FOLDER}/scripts/__pycache__/fill.pyc", b"\0")
    revise(repository)
    assert change(world, "update")["action"] == "update"


def test_an_edit_back_to_an_earlier_version_is_an_edit(world, repository, installed):
    revise(repository)
    change(world, "update")
    world.write(f"{FOLDER}/SKILL.md", PDF["SKILL.md"])
    assert change(world, "install")["action"] == "skip"


def test_no_diff_is_made_up_for_what_cannot_be_compared(world, installed):
    for number in range(1000):
        world.write(f"{FOLDER}/node_modules/{number}.js")
    assert change(world, "uninstall", "pdf")["diff"].startswith(f"{FOLDER} is not compared")
    world.path(FOLDER).rename(world.path("mine"))
    world.link(FOLDER, "../../mine")
    assert change(world, "uninstall", "pdf")["diff"] == f"{FOLDER} is now a link, not a folder.\n"


def test_without_the_locked_version_the_diff_is_from_the_latest(world, repository):
    change(world, "install", repository.folder)
    revise(repository)
    EDITS["text"](world)
    skipped = change(world, "uninstall", "pdf")
    assert "-New.\n+Mine.\n" in skipped["diff"] and "from the latest" in skipped["notes"][0]


@pytest.mark.parametrize("source", ["gone", "linked back", "replaced"])
def test_the_last_copy_of_a_local_skill_is_backed_up(world, repository, source):
    world.skill("drafts/pdf", body="Mine.")
    change(world, "install", "./drafts/pdf")
    shutil.rmtree(world.path("drafts/pdf"))
    if source == "linked back":
        world.link("drafts/pdf", f"../{FOLDER}")
    words = ("install", repository.url, "--force") if source == "replaced" else ("uninstall", "pdf")
    assert "Mine." in Path(change(world, *words)["backupPath"], "agents/pdf/SKILL.md").read_text()


def as_skills_writes_it(world):
    entry = {k: v for k, v in lock(world)["pdf"].items() if k not in ("commit", "skillsight")}
    world.write("skills-lock.json", json.dumps({"version": 1, "skills": {"pdf": entry}}))


@pytest.mark.parametrize("commit", ["locked", "not locked", "rewritten"])
def test_a_restore_gives_the_locked_version(world, repository, installed, commit):
    if commit == "not locked":
        as_skills_writes_it(world)
    if commit == "rewritten":
        repository.git("commit", "--amend", "--message", "Reworded")
        repository.git("reflog", "expire", "--expire=now", "--all")
        repository.git("gc", "--prune=now")
    before = contents(world.project)
    revise(repository)
    shutil.rmtree(world.path(".agents"))
    shutil.rmtree(world.path(".claude"))
    assert world.json("outdated")["skills"][0]["state"] == "missing"
    assert change(world, "install")["action"] == "install"
    assert contents(world.project) == before

    shutil.rmtree(repository.folder)
    world.path(LINK).unlink()
    assert world.run("install", "--yes").status == 0
    assert contents(world.project) == before


@pytest.mark.parametrize("verb", ["install", "update"])
def test_a_lock_that_was_pulled_is_no_edit(world, repository, installed, verb):
    revise(repository)
    world.path("../teammate").mkdir()
    world.run("install", repository.url, "--yes", cwd="../teammate")
    world.write("skills-lock.json", world.read("../teammate/skills-lock.json"))
    (found,) = world.json("outdated")["skills"]
    assert (found["state"], found["modified"], found["commit"]) == ("outdated", False, None)
    mine = world.write(f"{FOLDER}/mine.md")
    assert change(world, "install")["action"] == "skip"
    mine.unlink()
    assert change(world, verb)["action"] == "update"
    assert "New." in world.read(f"{LINK}/SKILL.md")


def test_only_where_skills_makes_copies_is_an_edited_one_the_locks(world, repository, installed):
    as_skills_writes_it(world)
    world.path(LINK).unlink()
    world.path(FOLDER).rename(world.path(LINK))
    world.write(f"{LINK}/mine.md")
    own = world.skill(".codex/skills/pdf", body="Mine.")
    revise(repository)
    assert change(world, "update")["action"] == "skip"
    change(world, "update", "--force")
    assert "New." in world.read(f"{LINK}/SKILL.md") and "Mine." in own.read_text()


def test_two_names_cannot_share_a_folder(world, repository):
    repository.commit({f"{name}/SKILL.md": skill_text(name) for name in ("表格", "文档")})
    change(world, "install", repository.url, "--skill", "表格")
    assert "`表格`" in error(world, "install", repository.url, "--skill", "文档", "-y")["message"]
    assert error(world, "uninstall", "文档", "--yes")["code"] == "not-found"


def test_a_restore_takes_no_other_version(world, repository):
    change(world, "install", repository.folder)
    assert lock(world)["pdf"]["source"] == "../tools é.git"
    shutil.rmtree(world.path(FOLDER))
    revise(repository)
    assert "skillsight update pdf" in error(world, "install", "--yes")["hint"]
    change(world, "update")
    assert "New." in world.read(f"{LINK}/SKILL.md")


def test_what_the_lock_does_not_own_stays(world, repository):
    world.skill(FOLDER, body="Mine.")
    assert error(world, "install", repository.url, "--yes", "--force")["code"] == "conflict"
    assert error(world, "uninstall", "pdf", "--yes", "--force")["code"] == "not-found"
    shutil.rmtree(world.path(FOLDER))

    world.skill(LINK, body="Mine.")
    world.write(".codex/skills/pdf/SKILL.md", PDF["SKILL.md"])
    world.write(".codex/skills/pdf/scripts/fill.py", PDF["scripts/fill.py"])
    before = contents(world.project)
    done = change(world, "install", repository.url)
    assert done["shadowedBy"]["key"] == "project:claude:pdf"
    assert "claude-code" not in done["hosts"]
    change(world, "uninstall", "pdf", "--force")
    assert contents(world.project) == before | {"skills-lock.json": world.read("skills-lock.json")}


def test_an_equal_folder_is_taken_on_and_the_preview_says_so(world, repository):
    shutil.copytree(repository.folder / "skills/pdf", world.path(FOLDER))
    assert "From now on the lock owns" in world.run("install", repository.url, "--dry-run").out


def test_another_source_takes_force(world, installed):
    other = Repository(world.top / "other")
    other.commit({"SKILL.md": skill_text("pdf", body="Other.")})
    assert "--force" in error(world, "install", other.url, "--yes")["hint"]
    change(world, "install", other.url, "--force")
    assert lock(world)["pdf"]["skillPath"] == "SKILL.md"


def test_a_skill_is_not_installed_into_itself(world):
    world.skill(".", name="whole")
    assert "into itself" in error(world, "install", ".", "--yes")["message"]


def test_no_name_leads_out_of_the_root(world, repository):
    repository.commit({"skills/odd/SKILL.md": skill_text("../../Odd One")})
    change(world, "install", repository.url, "--skill", "odd-one")
    assert list(contents(world.path(".agents"))) == ["skills/odd-one/SKILL.md"]
    world.write("src/main.py", "Mine.")
    entries = {name: {"source": "./src", "sourceType": "local"} for name in ("../../src", "..")}
    world.write("skills-lock.json", json.dumps({"version": 1, "skills": entries}))
    assert world.run("uninstall", *entries, "--yes", "--force").status == 0
    assert (world.read("src/main.py"), world.path(".agents/skills/odd-one").exists()) == (
        "Mine.",
        True,
    )


def test_an_untrusted_project_cannot_claim_a_folder_outside_it(world, repository, installed):
    world.write("~/papers/pdf/thesis.md", "Mine.")
    shutil.rmtree(world.path(".agents"))
    world.link(".agents/skills", "~/papers")
    assert error(world, "update", "--yes", "--force")["code"] == "needs-trust"
    world.run("trust")
    assert change(world, "update")["action"] == "keep"
    assert contents(world.path("~/papers")) == {"pdf/thesis.md": "Mine."}


def test_unknown_keys_and_the_way_a_lock_was_saved_are_kept(world, repository, installed):
    other = {"source": "pkg", "sourceType": "node_modules", "via": "é"}
    skills = {"pdf": lock(world)["pdf"] | {"subagents": ["a"]}, "zed": other}
    text = json.dumps({"version": 1, "team": "x", "skills": skills}, indent=2)
    world.write("skills-lock.json", "\ufeff" + text.replace("\n", "\r\n"))
    revise(repository)
    result = world.json("update", "--yes")
    assert [skill["name"] for skill in (*result["skills"], *result["refused"])] == ["pdf", "zed"]
    assert '"team": "x",\r\n' in world.read("skills-lock.json")
    assert (lock(world)["pdf"]["subagents"], lock(world)["zed"]) == (["a"], other)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n<<<<<<< HEAD\n"version": 1', "merge conflict"),
        ("", "not valid JSON"),
        ('{"version": 1, "skills": []}', "`skills`"),
        ('{"version": 2, "skills": {}}', "`version`"),
        ('{"version": 1, "skills": {"a": {"skillsight": {"version": 2}}}}', "newer"),
    ],
)
def test_a_lock_that_cannot_be_read_is_left_alone(world, repository, text, cause):
    world.write("skills-lock.json", text)
    for words in (["install", repository.url], ["install"], ["update"], ["uninstall", "pdf"]):
        assert cause in error(world, *words, "--yes", "--force")["message"]
    assert error(world, "outdated")["code"] == "invalid-file"
