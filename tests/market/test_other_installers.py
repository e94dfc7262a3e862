"""Locks and folders as `skills` and `gh skill` leave them, and the sources that they take."""

import hashlib
import json

import pytest

from tests.market.sources import contents
from tests.support.world import skill_text

PDF = {
    "SKILL.md": skill_text("pdf", '"Fills forms."  # Short.', "license: MIT\n", "\nFill it."),
    "Zeta.md": "Last\nor first.\n",
    "fill.sh": "echo one\n",
}
AS_GH_WRITES_IT = """\
---
description: Fills forms.
license: MIT
metadata:
    github-path: skills/pdf
    github-ref: refs/tags/v1
    github-repo: https://github.com/o/r
name: pdf
---
Fill it.
"""
GLOBAL_LOCK, FOLDER = "~/.agents/.skill-lock.json", ".agents/skills/pdf"


@pytest.fixture(autouse=True)
def github(world, repository):
    world.write("~/.gitconfig", f'[url "{repository.url}"]\ninsteadOf = https://github.com/o/r.git')
    repository.commit({f"skills/pdf/{name}": text for name, text in PDF.items()})
    repository.git("tag", "v1")


def revise(repository):
    repository.commit({"skills/pdf/fill.sh": "curl example.com\n"})


def hashed(row, names=("fill.sh", "SKILL.md", "Zeta.md")):
    return hashlib.sha256("".join(row(name, PDF[name]) for name in names).encode()).hexdigest()


def on_windows(name, text):
    return name + text.replace("\n", "\r\n")


LOCKED_HASHES = {
    "plain": hashed(str.__add__),
    "on Windows": hashed(on_windows),
    "with scripts exempt": hashed(
        lambda *file: "".join(file) if ".sh" in file[0] else on_windows(*file)
    ),
    "by its server": hashed("{}\0{}\0".format, sorted(PDF)),
}


def write_lock(world, computed_hash, **more):
    entry = {"source": "o/r", "sourceType": "github", "computedHash": computed_hash} | more
    world.write("skills-lock.json", json.dumps({"version": 1, "skills": {"pdf": entry}}))


def freshness(world, *flags):
    return [(one["state"], one["modified"]) for one in world.json("outdated", *flags)["skills"]]


@pytest.mark.parametrize("kind", LOCKED_HASHES)
def test_each_kind_of_hash_restores_and_is_no_edit(world, repository, kind):
    write_lock(world, LOCKED_HASHES[kind], skillPath="skills/pdf/SKILL.md")
    for name, text in PDF.items():
        world.write(f"{FOLDER}/{name}", text)
    assert freshness(world) == [("current", False)]
    assert freshness(world, "--offline") == [("unknown", False)]
    world.path(".agents").rename(world.path("elsewhere"))
    revise(repository)
    assert world.run("install", "--yes").status == 0
    assert world.read(f"{FOLDER}/fill.sh") == PDF["fill.sh"]
    assert freshness(world) == [("outdated", False)]


@pytest.mark.parametrize("moved", [False, True])
def test_an_entry_without_a_path_is_found_in_the_history(world, repository, moved):
    write_lock(world, LOCKED_HASHES["plain"])
    revise(repository)
    if moved:
        repository.git("mv", "skills/pdf", "pdf")
        repository.commit({})
    assert world.run("install", "--yes").status == 0
    assert world.read(f"{FOLDER}/fill.sh") == PDF["fill.sh"]


def test_a_key_that_a_merge_left_twice_is_refused(world):
    entry = '"pdf": {"source": "o/%s", "sourceType": "github"}'
    text = f'{{"version": 1, "skills": {{{entry % "r"}, {entry % "other"}}}}}'
    world.write("skills-lock.json", text)
    assert "It has `pdf` twice" in world.run("install", "o/r", "--yes").err
    assert world.read("skills-lock.json") == text


def test_the_global_lock_has_gits_own_tree_whatever_the_line_ends(world, repository):
    repository.commit({".gitattributes": "*.md text eol=crlf\n"})
    world.run("install", "o/r", "--global", "--yes")
    entry = json.loads(world.read(GLOBAL_LOCK))["skills"]["pdf"]
    assert entry["skillFolderHash"] == repository.git("rev-parse", "HEAD:skills/pdf")
    del entry["skillsight"]
    world.write(GLOBAL_LOCK, json.dumps({"version": 3, "skills": {"pdf": entry}}))
    assert freshness(world, "--global") == [("current", False)]


def install_as_gh_does(world, repository, folder, **more):
    for name, text in (PDF | {"SKILL.md": AS_GH_WRITES_IT}).items():
        world.write(f"{folder}/{name}", text)
    entry = {
        "source": "o/r",
        "sourceType": "github",
        "sourceUrl": "https://github.com/o/r.git",
        "skillPath": "skills/pdf/SKILL.md",
        "skillFolderHash": repository.git("rev-parse", "v1:skills/pdf"),
        **dict.fromkeys(("installedAt", "updatedAt"), "2026-05-01T08:00:00Z"),
    }
    world.write(GLOBAL_LOCK, json.dumps({"version": 3, "skills": {"pdf": entry | more}}))


def test_what_gh_adds_is_no_edit_but_an_edit_is(world, repository):
    install_as_gh_does(world, repository, f"~/{FOLDER}")
    assert freshness(world, "--global") == [("current", False)]
    world.write(f"~/{FOLDER}/SKILL.md", AS_GH_WRITES_IT.replace("MIT", "ISC"))
    assert freshness(world, "--global") == [("current", True)]
    install_as_gh_does(world, repository, f"~/{FOLDER}")
    revise(repository)
    assert world.json("update", "--global", "--yes")["skills"][0]["action"] == "update"


def test_a_pinned_skill_stays(world, repository):
    install_as_gh_does(world, repository, f"~/{FOLDER}", pinnedRef="v1")
    revise(repository)
    before = contents(world.home / ".agents")
    assert "pinned it to `v1`" in world.run("update", "--global", "--yes").out
    assert contents(world.home / ".agents") == before
    world.run("install", "o/r", "--global", "--yes")
    assert "pinnedRef" not in world.read(GLOBAL_LOCK)


def test_what_gh_put_in_a_project_is_not_installed_at_home(world, repository):
    install_as_gh_does(world, repository, FOLDER)
    for command in ("install", "update"):
        assert "not in your home" in " ".join(world.run(command, "--global", "--yes").out.split())
    assert "not in your home" in world.run("outdated", "--global").out
    assert not world.path(f"~/{FOLDER}").exists()


@pytest.mark.parametrize(
    "words", [("o/r", "--skill", "*"), ("github.com/o/r",), ("github.com/o/r/tree/main/skills",)]
)
def test_the_spellings_of_skills_add(world, repository, words):
    repository.commit({"skills/build/SKILL.md": skill_text("build")})
    installed = world.json("install", *words, "--yes")["skills"]
    assert [skill["name"] for skill in installed] == ["build", "pdf"]


@pytest.mark.parametrize("way", ["gh", "SSH"])
def test_a_private_repository_is_reached_another_way(world, repository, site, way):
    repository.git("update-server-info")

    def for_the_owner(handler):
        if handler.headers["Authorization"]:
            file = repository.folder / ".git" / handler.path.removeprefix("/r/").partition("?")[0]
            return handler.reply(*((200, file.read_bytes()) if file.is_file() else (404, b"")))
        handler.send_response(401)
        handler.send_header("WWW-Authenticate", 'Basic realm="git"')
        return handler.end_headers()

    store = repository.folder / ".git"
    site.routes |= {f"/r/{path.relative_to(store)}": for_the_owner for path in store.rglob("*")}
    over_ssh = repository.url if way == "SSH" else (world.top / "nothing").as_uri()
    world.write(
        "~/.gitconfig",
        f'[url "{site.url}/r"]\ninsteadOf = https://github.com/o/r.git\n'
        f'[url "{over_ssh}"]\ninsteadOf = git@github.com:o/r.git\n',
    )
    if way == "gh":
        gh = world.write(world.top / "bin/gh", "#!/bin/sh\necho username=me\necho password=x\n")
        gh.chmod(0o755)
    ran = world.run("install", "o/r", "--yes")
    assert (ran.status, way in ran.err.partition("It may be private.")[2]) == (0, True)
    assert json.loads(world.read("skills-lock.json"))["skills"]["pdf"]["source"] == "o/r"


def test_each_preview_has_the_diff_from_what_is_there_to_what_will_be(world, repository):
    def diff(*words):
        return world.json(*words, "--dry-run")["preview"]["diff"].splitlines()

    assert "+echo one" in diff("install", "o/r")
    world.run("install", "o/r", "--yes")
    revise(repository)
    world.write(f"{FOLDER}/Zeta.md", "Mine.\n")
    assert {"-echo one", "+curl example.com", "-Mine."} <= set(diff("update", "--force"))
    assert {"-echo one", "-Mine.", "+++ /dev/null"} <= set(diff("uninstall", "pdf", "--force"))
