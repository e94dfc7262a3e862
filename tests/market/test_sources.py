"""Repositories, marketplaces, sites and markets, the good and the bad."""

import json
import os
import tarfile
import threading

import pytest

from skillsight import progress
from tests.market.sources import (
    Repository,
    contents,
    link,
    serve_artifacts,
    serve_folders,
    tar,
    zipped,
)
from tests.support.world import IS_WINDOWS, skill_text

SKILL = "SKILL.md", skill_text("pdf")
SETTINGS = "~/.config/skillsight/config.toml"


def names(result):
    return [skill["name"] for skill in result["skills"]]


def refusal(world, *words):
    message = world.json("install", *words, "--yes")["error"]["message"]
    assert contents(world.project) == {}
    return message


def test_which_skills_a_repository_offers(world, repository):
    folders = ["top", "skills/a", "skills/.curated/b", "skills/x/y/c", ".claude/skills/d"]
    folders += ["skills/a/inner", "tests/data/sample", ".agents/skills/theirs", ".codex/skills/a"]
    repository.commit(
        {
            f"{folder}/SKILL.md": skill_text(os.path.basename(folder), body=folder)
            for folder in folders
        }
        | {"skills/e/SKILL.md": skill_text("e", fields="metadata:\n  internal: true\n")}
        | {"skills-lock.json": '{"skills": {"theirs": {}}}'}
    )
    assert names(world.json("install", repository.url, "--list")) == ["top", "b", "a", "c", "d"]
    result = world.json("install", repository.url, "--skill", "a", "e", "sample", "topp", "--yes")
    assert names(result) == ["a", "e", "sample"]
    assert "Did you mean `top`?" in result["refused"][0]["reason"]
    assert world.read(".agents/skills/a/SKILL.md").endswith("\nskills/a\n")


def test_a_source_says_truly_why_it_gives_nothing(world, repository):
    repository.commit({"a/SKILL.md": skill_text("a", fields="metadata:\n  internal: true\n")})
    world.write("~/.gitconfig", f'[url "{repository.url}"]\ninsteadOf = https://github.com/o/r.git')
    assert refusal(world, "o/r") == "`o/r` has only internal skills, such as `a`."
    assert refusal(world, "o/r/b") == "`b` in `o/r` has no skill."


def test_a_pointer_of_git_lfs_does_not_pass_for_its_file(world, repository):
    repository.commit(dict([SKILL, ("a.ttf", "version https://git-lfs.github.com/spec/v1\n")]))
    assert "only pointers: a.ttf." in world.run("install", repository.url, "--dry-run").out


def test_links_within_a_repository_become_files_and_nothing_runs(world, repository):
    script = f"#!/bin/sh\necho >{world.top}/mark\n"
    repository.commit({"pdf/SKILL.md": SKILL[1], "common/setup": script})
    (repository.folder / "common/setup").chmod(0o755)
    (repository.folder / "pdf/bin").symlink_to("../common")
    repository.commit({})
    assert world.json("install", repository.url, "--yes")["skills"][0]["scripts"] == ["bin/setup"]
    assert contents(world.path(".agents/skills/pdf")) == dict([SKILL, ("bin/setup", script)])
    assert os.access(world.path(".agents/skills/pdf/bin/setup"), os.X_OK)
    assert not (world.top / "mark").exists()
    assert world.json("outdated", "--offline")["skills"][0]["modified"] is False


@pytest.mark.parametrize("target", ["{home}/private", "../../home/private", "..", "odd", "../.git"])
def test_other_links_in_a_repository_are_refused(world, repository, target):
    world.write("~/private", "Private.")
    repository.commit({"pdf/SKILL.md": SKILL[1]})
    (repository.folder / "pdf/odd").symlink_to(target.format(home=world.home))
    repository.commit({})
    # In a checkout, which lies elsewhere and has no `.git`, two of them lead to nothing.
    for source in (repository.folder, *[repository.url] * (not target.startswith("../"))):
        assert "`pdf` is refused. The link `odd` leads" in refusal(world, source)


@pytest.mark.parametrize("target", ["gone", "/home/author/notes", "../../home/private", "../.git"])
def test_a_link_that_leads_to_nothing_is_left_out(world, repository, target):
    world.write("~/private", "Private.")
    repository.commit({"pdf/SKILL.md": SKILL[1]})
    (repository.folder / "pdf/odd").symlink_to(target)
    repository.commit({})
    (installed,) = world.json("install", repository.url, "--yes")["skills"]
    assert installed["notes"] == ["These links lead to nothing, and are left out: odd."]
    assert [path.name for path in world.path(".agents/skills/pdf").iterdir()] == ["SKILL.md"]
    (compared,) = world.json("outdated")["skills"]
    assert (compared["state"], compared["modified"]) == ("current", False)


def test_a_marketplace_leads_to_its_plugins_skills(world, repository):
    remote = Repository(world.top / "remote")
    first = remote.commit({"kit/skills/far/SKILL.md": skill_text("far", body="One.")})
    second = remote.commit(
        {f"kit/skills/{name}/SKILL.md": skill_text(name, body="Two.") for name in ("far", "kit")}
    )

    def publish(sha):
        pinned = {"source": "git-subdir", "url": remote.url, "path": "kit", "ref": "x", "sha": sha}
        plugins = [
            {"name": "docs", "source": "./docs", "skills": ["./parts/pdf"]},
            {"name": "plain", "source": "./plain"},
            {"name": "kit", "source": pinned},
            {"name": "shell", "source": {"source": "command", "command": "echo >mark"}},
            {"name": "out", "source": "../../home"},
        ]
        repository.commit(
            {
                ".claude-plugin/marketplace.json": json.dumps(
                    {"metadata": {"pluginRoot": "./all"}, "plugins": plugins}
                ),
                "all/docs/parts/pdf/SKILL.md": SKILL[1],
                "all/plain/skills/near/SKILL.md": skill_text("near"),
            }
        )

    publish(first)
    assert "never runs" in refusal(world, repository.url, "--skill", "shell")
    assert names(world.json("install", repository.url, "--list")) == ["pdf", "near", "kit"]
    for name, found in (("docs", "pdf"), ("kit", "far"), ("far", "far")):
        assert names(world.json("install", repository.url, "-s", name, "--dry-run")) == [found]
    result = world.json("install", repository.url, "--yes")
    assert names(result) == ["pdf", "near", "far"]
    assert [refusal["name"] for refusal in result["refused"]] == ["shell", "out"]
    assert "One." in world.read(".agents/skills/far/SKILL.md")
    publish(second)
    assert world.run("update", "--yes").status == 0
    assert "Two." in world.read(".agents/skills/far/SKILL.md")


def test_both_versions_of_the_index_install_and_update(world, site):
    odd_name = "a b#.md" if IS_WINDOWS else "a b#?.md"
    for body in ("One.", "Two."):
        texts = {name: skill_text(name, body=body) for name in ("a", "b", "c", "d")}
        artifacts = {
            "a": texts["a"],
            "b": tar(("./SKILL.md", texts["b"]), ("x/é", link("../SKILL.md")), (".git/config", "")),
            "c": zipped(("SKILL.md", texts["c"])),
        }
        serve_artifacts(site, artifacts)
        serve_folders(site, {"d": {"SKILL.md": texts["d"], odd_name: "A"}}, "/old")
        runs = (
            [["update"]]
            if body == "Two."
            else [["install", site.url + suffix] for suffix in ("", "/old")]
        )
        assert [world.run(*arguments, "--yes").status for arguments in runs] == [0] * len(runs)
        assert contents(world.path(".agents/skills")) == {
            **{f"{name}/SKILL.md": text for name, text in texts.items()},
            "b/x/é": texts["b"],
            f"d/{odd_name}": "A",
        }
    assert {skill["state"] for skill in world.json("outdated")["skills"]} == {"current"}
    assert "404" in world.json("install", f"{site.url}/other")["error"]["message"]


ARCHIVES = {
    "`../x` leads out": lambda pack: pack(SKILL, ("../x", "")),
    "`a\\..\\..\\x` leads out": lambda pack: pack(SKILL, ("a\\..\\..\\x", "")),
    "`/x` is an absolute": lambda pack: pack(SKILL, ("/x", "")),
    "`C:x` is an absolute": lambda pack: pack(SKILL, ("C:x", "")),
    "link `up` leads out": lambda pack: pack(SKILL, ("up", link("../other")), ("up/x", "")),
    "link `top` leads out": lambda pack: pack(SKILL, ("top", link("/x"))),
    "`SKILL.md` twice": lambda pack: pack(SKILL, ("./SKILL.md", "")),
    "both a file and a folder": lambda pack: pack(SKILL, ("a", ""), ("a/b", "")),
    "no `SKILL.md`": lambda pack: pack(("pdf/SKILL.md", "")),
    "1,000 files": lambda pack: pack(SKILL, *((f"f{n}", "") for n in range(1000))),
    "50 MiB": lambda pack: pack(SKILL, ("big", "0" * 50 * 2**20)),
    "cannot be read": lambda pack: pack(SKILL)[:-30],
}


@pytest.mark.parametrize("pack", [tar, zipped])
@pytest.mark.parametrize("reason", ARCHIVES)
def test_a_bad_archive_is_refused_by_name(world, site, reason, pack):
    serve_artifacts(site, {"pdf": ARCHIVES[reason](pack)})
    message = refusal(world, site.url)
    assert message.startswith("`pdf` is refused.") and reason in message


@pytest.mark.parametrize(
    ("member", "reason"),
    [
        ({"type": tarfile.FIFOTYPE}, "not a regular file"),
        ({"type": tarfile.LNKTYPE, "linkname": "../x"}, "leads out"),
    ],
)
def test_so_is_what_only_a_tar_can_hold(world, site, member, reason):
    serve_artifacts(site, {"pdf": tar(SKILL, ("a/odd", member))})
    assert reason in refusal(world, site.url)


def test_a_bad_index_is_refused(world, site):
    for changed, reason in (
        ({"digest": f"sha256:{'0' * 64}"}, "but the index says"),
        ({"digest": None}, "`digest`"),
        ({"url": world.write("~/x").as_uri()}, "not a web address"),
        ({"name": "../pdf"}, "Its name"),
    ):
        serve_artifacts(site, {"pdf": SKILL[1]}, **changed)
        assert reason in refusal(world, site.url)
    site.routes["/.well-known/agent-skills/index.json"] = 200, {"$schema": "next", "skills": []}
    assert "`$schema`" in refusal(world, site.url)
    serve_folders(site, {"pdf": dict([SKILL, ("../x", "")])})
    assert "`../x` leads out" in refusal(world, site.url)


def test_a_credential_is_used_but_neither_shown_nor_stored(world, site):
    serve_artifacts(site, {"pdf": SKILL[1]})
    url = site.url.replace("//", "//me:s3cret@")
    runs = [
        world.run("install", source, "--yes", *y)
        for source in (url, f"{url}/no")
        for y in ([], ["-g"])
    ]
    assert [run.status for run in runs] == [0, 0, 1, 1]
    assert all(authorization for _, authorization, _ in site.requests)
    locks = world.read("skills-lock.json"), world.read("~/.agents/.skill-lock.json")
    assert "s3cret" not in f"{runs}{locks}"


def test_search_asks_skills_sh_by_default(world, site):
    world.env["SKILLS_API_URL"] = site.url
    hits = [{"id": "o/r/pdf", "name": "pdf", "source": "o/r", "installs": 1200}]
    hits += [{"name": "local", "source": "../x"}, {"name": "\x1b[2Jx", "source": "o/r"}, 7]
    site.routes["/api/search"] = 200, {"skills": hits}
    out = world.run("search", "a&b", "表").out
    assert "o/r@pdf" in out and "1,200" in out and "local" not in out and "\x1b" not in out
    assert site.requests[0][0] == "/api/search?q=a%26b+%E8%A1%A8&limit=20"


def test_search_asks_each_market_and_its_hits_install(world, site):
    world.env["SKILLS_API_URL"] = f"{site.url}/default"
    serve_artifacts(site, {"pdf": SKILL[1], "notes": skill_text("notes")}, "/team")
    down = f'[[markets]]\nkind = "skills.sh"\nurl = "{site.url}"\n'
    world.write(SETTINGS, f'{down}[[markets]]\nkind = "well-known"\nurl = "{site.url}/team/"\n')
    result = world.json("search", "ABOUT pd")
    assert (names(result), result["refused"][0]["name"]) == (["pdf"], site.url)
    assert names(world.json("install", result["skills"][0]["id"], "--yes")) == ["pdf"]
    world.write(SETTINGS, down)
    assert world.json("search", "pdf")["error"]["code"] == "fetch-failed"
    for bad in ('kind = "shop"', "url = 7", 'uri = "x"'):
        world.write(SETTINGS, f"[[markets]]\n{bad}\n")
        assert world.json("search", "pdf")["error"]["code"] == "not-ready"
        assert [finding["code"] for finding in world.findings()] == ["bad-setting"]
    assert not any(path.startswith("/default") for path, _, _ in site.requests)


def test_a_download_that_hangs_can_be_cancelled(world, site):
    stop, told = threading.Event(), []
    serve_artifacts(site, {"pdf": SKILL[1]})
    site.routes["/.well-known/agent-skills/pdf.file"] = lambda _: (stop.set(), site.released.wait())
    with progress.followed(told.append, stop):
        assert refusal(world, site.url) == "It was cancelled."
    assert told[-1] == "Downloading pdf"
