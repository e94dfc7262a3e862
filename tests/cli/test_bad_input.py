import os
import random

import pytest

from skillsight.workspace.workspace import Workspace
from skillsight_model import limits
from skillsight_model.checks.check import check_skill
from tests.conformance.records import recorded
from tests.support.mendable import MENDABLE
from tests.support.world import IS_WINDOWS, skill_text, symlink

BAD = ".codex/skills/bad/SKILL.md"
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 12)
)
INPUTS = {
    "binary": (random.Random(1).randbytes(5000), "not-utf8", "binary"),
    "utf-16": (skill_text("bad").encode("utf-16"), "not-utf8", "UTF-16"),
    "latin-1": (skill_text("bad", "Café: #1").encode("latin-1"), "not-utf8", "not UTF-8"),
    "half-typed": ('---\nname: bad\ndescription: "Use wh\n---\n', "invalid-yaml", "stray quote"),
    "empty": ("", "missing-front-matter", "no front matter"),
    "oversized": (skill_text("bad").ljust(limits.FILE_BYTES + 1), "too-large", "2 MiB"),
    "long front matter": (skill_text("bad", fields=f"x: {'y' * 70_000}\n"), "too-large", "64 KiB"),
    "bomb": (skill_text("bad", fields=BOMB), "too-large", "100,000 nodes"),
    "deep": (skill_text("bad", fields=f"x: {'[' * 30_000}\n"), "too-large", "64 levels"),
    "endless alias": (skill_text("bad", fields="x: &x [*x]\n"), "too-large", "contains itself"),
}


def only_finding(world):
    world.skill(".codex/skills/good")
    result = world.spawn("check", "--format", "json").json
    assert world.states()["project:codex:good"] == "active"
    (finding,) = result["findings"]
    assert world.short(finding["path"]) == BAD
    return finding


@pytest.mark.parametrize(("content", "code", "words"), INPUTS.values(), ids=INPUTS)
def test_a_bad_file_gives_one_finding_and_costs_only_itself(world, content, code, words):
    world.write(BAD, content)
    finding = only_finding(world)
    assert finding["code"] == code
    assert words in finding["message"]


def make_pipe(path):
    if IS_WINDOWS:
        pytest.skip("Windows has no pipes in folders.")
    os.mkfifo(path)


@pytest.mark.parametrize("make", [make_pipe, os.mkdir, lambda path: symlink(path, "/dev/zero")])
def test_what_is_no_regular_file_is_never_read(world, make):
    world.path(BAD).parent.mkdir(parents=True)
    make(world.path(BAD))
    assert only_finding(world)["code"] in ("unreadable-file", "outside-link")


def test_a_file_that_may_not_be_read(world, monkeypatch):
    path = world.skill(".codex/skills/bad")
    path.chmod(0)
    if os.geteuid() == 0:  # Nothing is closed to root, so the refusal has to be staged.

        def refuse(*_, **__):
            raise PermissionError(13, "Permission denied")

        monkeypatch.setattr("skillsight.workspace.disk.open", refuse, raising=False)
    (finding,) = world.findings()
    assert (finding["code"], finding["severity"]) == ("unreadable-file", "error")
    assert "permission denied" in finding["message"]


def test_claude_code_has_a_lower_limit(world):
    world.write(".claude/skills/a/SKILL.md", skill_text("a").ljust(1_000_000))
    world.write(".claude/skills/b/SKILL.md", skill_text("b").ljust(1_000_001))
    assert list(world.states("--host", "claude-code").values()) == ["active", "dropped"]


@pytest.mark.parametrize("name", [BAD, ".codex/skills/good/agents/openai.yaml", ".skillsight.toml"])
def test_a_link_to_a_private_file_is_reported_and_not_read(world, name):
    world.skill(".codex/skills/good")
    world.write("~/.ssh/id", "hunter2: [key\n")
    world.link(name, "~/.ssh/id")
    for command in ("check", "list"):
        assert "hunter2" not in world.run(command, "--format", "json").out
    (finding,) = world.findings()
    assert "outside the project" in finding["message"]


def test_a_folder_name_that_is_not_utf8(world):
    world.write(os.fsdecode(b".claude/skills/caf\xe9/SKILL.md"), "---\ndescription: A.\n---\n")
    for arguments in (["check"], ["list"], ["check", "--format", "sarif"], ["check", "--fix"]):
        assert (world.spawn(*arguments).err, arguments) == ("", arguments)


def test_every_prefix_of_every_fixture_is_survived(world):
    texts = {text for case in recorded() if case.get("batched") for text in case["files"].values()}
    texts |= {text.format("demo") for text, _ in MENDABLE.values()}
    path = world.skill(".agents/skills/demo")
    world.link(".claude/skills", "../.agents/skills")
    world.write(
        ".skillsight.toml", 'hosts = ["claude-code", "codex", "opencode", "cursor", "bitfun"]'
    )
    snapshot = Workspace([world.project]).snapshot
    for prefix in {text[:end] for text in texts for end in range(min(len(text), 150) + 1)}:
        skill = snapshot.skills[str(path)].with_text(str(path), prefix)
        for finding in check_skill(snapshot, skill, os.path.exists):
            assert finding.code != "rule-failed", finding.message
            edits = finding.fix.edits if finding.fix else ()
            spans = [finding.span, *(edit.span for edit in edits)]
            assert all(0 <= start <= end <= len(prefix) for start, end in spans), prefix
