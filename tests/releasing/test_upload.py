"""`check --host claude-ai` and `pack`."""

import os
import random
import zipfile

import pytest

from tests.support.git import git
from tests.support.world import skill_text

HOST = ("--host", "claude-ai")
GOOD = skill_text("tidy")


def write_zip(world, files, name="kit.zip"):
    with zipfile.ZipFile(world.path(name), "w", zipfile.ZIP_DEFLATED) as archive:
        for inner, content in files.items():
            archive.writestr(inner, content)
    return name


def packed(world, *arguments, **options):
    with zipfile.ZipFile(world.json("pack", *arguments, **options)["path"]) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("tidy", skill_text("tidy", "Builds the <ui-card> element."), "the tag `<ui-card>`"),
        ("tidy", skill_text("tidy", "x" * 1025), "1,025 characters"),
        ("tidy", skill_text("tidy", fields="argument-hint: x\n"), "`argument-hint` is none of"),
        ("claude-tips", skill_text("claude-tips"), "reserved word `claude`"),
        ("Tidy_Up", skill_text("Tidy_Up"), "not lower-case words"),
        ("größe", skill_text("größe"), "letters other than"),
        ("tidy", "---\ndescription: D.\n---\n", "`name`"),
        ("tidy", "\ufeff" + GOOD, "byte order mark"),
        ("tidy", GOOD.encode("utf-16"), "UTF-16"),
        ("tidy", skill_text("tidy", "Use when: asked"), "not valid YAML"),
    ],
)
def test_a_refused_text_is_refused_as_a_folder_as_a_zip_and_by_pack(world, name, text, said):
    world.write(f"skills/{name}/SKILL.md", text)
    for named in ([], [write_zip(world, {f"{name}/SKILL.md": text})]):
        (finding,) = world.findings(*named, *HOST)
        assert said in finding["message"] and "by its documentation" in finding["message"]
        assert (finding["severity"], finding["hosts"]) == ("error", ["claude-ai"])
    ran = world.run("pack", f"skills/{name}")
    assert ran.status == 1 and said in ran.err and not world.path(f"{name}.zip").exists()


def test_nobody_who_has_not_asked_is_told_and_a_pass_says_what_it_rests_on(world):
    world.skill("skills/cards", "Builds the <ui-card> element.")
    assert world.findings() == []
    world.skill("skills/cards", "Turns a -> b.")
    assert [finding["severity"] for finding in world.findings(*HOST)] == ["warning"]
    world.write("skills/cards/SKILL.md", skill_text("cards", ">\n  Folded.").replace("\n", "\r\n"))
    ran = world.run("check", *HOST)
    assert "no findings" in ran.out and "rests on the documentation" in ran.out


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"kit/a/SKILL.md": GOOD, "kit/b/SKILL.md": GOOD}, "2 `SKILL.md` files"),
        ({"tidy/README.md": ""}, "no `SKILL.md`"),
        ({"SKILL.md": GOOD}, "at the top of the zip"),
        ({"kit/tidy/SKILL.md": GOOD}, "more than one folder deep"),
        ({"tidy-main/SKILL.md": GOOD}, "differs from the folder `tidy-main`"),
        ({"tidy/SKILL.md": GOOD, "README.md": ""}, "more than the skill's folder"),
        ({"tidy/SKILL.md": GOOD, "tidy/.claude-plugin/plugin.json": "{}"}, "makes it a plugin"),
        ({"tidy/SKILL.md": GOOD, "tidy/../x": ""}, "may not hold"),
        ({"tidy/SKILL.md": GOOD, "tidy/a\\b": ""}, "may not hold"),
        ({"tidy/SKILL.md": GOOD} | {f"tidy/{n}": "" for n in range(200)}, "201 files"),
        ({"tidy/SKILL.md": GOOD, "tidy/font": 31}, "31.0 MB unpacked"),
        ({"tidy/SKILL.md": 3}, "2 MiB"),
    ],
)
def test_the_shape_of_a_zip(world, files, said):
    files = {name: bytes(it * 2**20) if isinstance(it, int) else it for name, it in files.items()}
    (finding,) = world.findings(write_zip(world, files), *HOST)
    assert said in finding["message"] and world.short(finding["path"]) == "kit.zip"


def test_zips_as_other_programs_write_them_pass(world):
    finder = {"tidy/": "", "tidy/SKILL.md": GOOD, "__MACOSX/tidy/._SKILL.md": "\0"}
    full = {"tidy/Skill.md": GOOD} | {f"tidy/{n}": "" for n in range(199)}
    names = write_zip(world, finder, "A.ZIP"), write_zip(world, full, "b.skill")
    result = world.json("check", *names, *HOST)
    assert (result["findings"], result["checked"]) == ([], 2)
    assert "--host claude-ai" in world.run("check", names[0]).err


def test_a_damaged_zip_is_a_finding(world):
    whole = world.path(write_zip(world, {"tidy/SKILL.md": GOOD, "tidy/a": "b"})).read_bytes()
    chance = random.Random(0)
    for _ in range(150):
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[chance.randrange(len(whole))] = chance.randrange(256)
        world.write("kit.zip", bytes(damaged))
        assert "findings" in world.json("check", "kit.zip", *HOST)
    world.write("kit.zip", whole[:40])
    assert "cannot be read as a zip" in world.findings("kit.zip", *HOST)[0]["message"]


def test_the_zip_depends_only_on_the_files_and_passes(world):
    world.skill("skills/folder", name="tidy")
    script = world.write("skills/folder/scripts/go.sh", "#!/bin/sh\n")
    script.chmod(0o700)
    first = world.json("pack", "tidy")
    data = world.path("tidy.zip").read_bytes()
    script.chmod(0o775)
    os.utime(script, (5e8, 5e8))
    key = "project:loose@.:skills/folder"
    for number, named in enumerate(["folder", key, "skills/folder", "skills/folder/SKILL.md"]):
        again = world.json("pack", named, "--output", f"out/{number}/", env={"TZ": "Asia/Tokyo"})
        assert world.path(f"out/{number}/tidy.zip").read_bytes() == data
        assert again["sha256"] == first["sha256"]
    with zipfile.ZipFile(world.path("tidy.zip")) as archive:
        modes = {member.filename: member.external_attr >> 16 for member in archive.infolist()}
    assert modes == {"tidy/SKILL.md": 0o100644, "tidy/scripts/go.sh": 0o100755}
    assert world.findings("tidy.zip", *HOST) == []


def test_it_leaves_out_what_git_ignores(clone):
    clone.skill("skills/tidy")
    clone.write(".gitignore", ".env\nbuild/\n*.log\n")
    clone.write("skills/tidy/.gitignore", "!keep.log\n")
    clone.write(".git/info/exclude", "notes.txt\n")
    clone.write("~/.gitconfig", "[core]\nexcludesFile = ~/ignored\n")
    clone.write("~/ignored", "*.swp\n")
    kept = [".gitignore", "SKILL.md", "forced.log", "keep.log", "vendor/lib.py"]
    dropped = [".env", "build/SKILL.md", "a.log", "notes.txt", "a.swp", "__pycache__/a.pyc"]
    for name in (*kept[2:], *dropped):
        clone.write(f"skills/tidy/{name}", "x")
    clone.link("skills/tidy/secrets", ".env")
    git(clone, "add", "--force", "skills/tidy/forced.log")
    assert list(packed(clone, "tidy")) == [f"tidy/{name}" for name in kept]
    assert clone.findings(*HOST) == []


def test_a_skill_that_git_ignores_is_packed_without_its_secrets(world):
    world.write(".gitignore", ".claude/\n.env\n")
    world.skill(".claude/skills/tidy")
    world.write(".claude/skills/tidy/.env", "x"), world.write(".claude/skills/tidy/a/b.md", "x")
    assert list(packed(world, "tidy")) == ["tidy/SKILL.md", "tidy/a/b.md"]


def test_links_become_files_as_far_as_they_stay_in_the_project(world):
    world.skill("skills/tidy")
    world.write("shared/style.md", "Style.")
    world.link("skills/tidy/shared", "../../shared")
    assert packed(world, "tidy")["tidy/shared/style.md"] == "Style."
    world.write("~/key", "Secret.")
    for target, said in [("~/key", "outside its project"), ("..", "circle"), ("no", "nothing")]:
        world.link("skills/tidy/key", target)
        assert said in world.run("pack", "tidy").err
        world.path("skills/tidy/key").unlink()


def test_packing_inside_the_skill_twice_packs_no_zip(world):
    world.write("SKILL.md", GOOD)
    assert packed(world, ".") == packed(world, "tidy") == {"tidy/SKILL.md": GOOD}


def test_a_name_means_the_published_skill_before_an_installed_copy(world):
    world.skill("~/.claude/skills/tidy", "Installed.")
    assert "Installed." in packed(world, "tidy")["tidy/SKILL.md"]
    world.write("plugins/kit/.claude-plugin/plugin.json", '{"name": "kit"}')
    world.skill("plugins/kit/skills/tidy", "Published.")
    assert "Published." in packed(world, "tidy")["tidy/SKILL.md"]
    world.skill("plugins/other/skills/tidy", "Other.")
    assert "plugins/other/skills/tidy" in world.run("pack", "tidy").err
    assert "Published." in packed(world, "kit:tidy")["tidy/SKILL.md"]
    assert "Did you mean `tidy`" in world.run("pack", "tidi").err


def test_only_a_zip_is_replaced_and_undo_brings_it_back(world):
    world.skill("skills/tidy")
    assert world.run("pack", "tidy", "--output", "skills/tidy/SKILL.md").status == 1
    old = world.path(write_zip(world, {"a": "b"}, "tidy.zip")).read_bytes()
    assert world.run("pack", "tidy").status == world.run("undo", "--yes").status == 0
    assert (world.path("tidy.zip").read_bytes(), world.read("skills/tidy/SKILL.md")) == (old, GOOD)
