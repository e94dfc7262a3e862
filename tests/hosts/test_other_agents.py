"""What `check`, `why` and `show` say for the agents whose verdicts the recorded cases hold."""

from collections import Counter

import pytest

SKILL = "---\nname: demo\ndescription: Does one thing.\n---\nBody.\n"


def with_line(line):
    return SKILL.replace("demo\n", f"demo\n{line}\n")


def said(world, *arguments):
    return " ".join(world.run(*arguments).out.split())


@pytest.mark.parametrize(
    ("root", "text", "code", "severity", "words"),
    [
        (".qwen", with_line("paths: src/**"), "wrong-type", "error", "Qwen Code drops"),
        (".qwen", "--- " + SKILL[3:], "bad-fence", "error", "Blanks follow"),
        (".cline", SKILL.removesuffix("Body.\n"), "empty-body", "error", "Cline drops"),
        (".factory", "\ufeff" + SKILL, "byte-order-mark", "error", "Droid drops"),
        (".factory", with_line("license:"), "wrong-type", "error", "has no value"),
        (
            ".factory",
            SKILL.replace("thing.", "thing: a\n  b"),
            "invalid-yaml",
            "warning",
            "line by",
        ),
        (".kimi-code", with_line("type: guide"), "unsupported-feature", "error", "`type: guide`"),
        (".kilo", SKILL.replace("thing.", "thing: a\n  b"), "invalid-yaml", "error", "Kilo drops"),
    ],
)
def test_one_cause_is_one_finding_that_names_it(world, root, text, code, severity, words):
    world.write(f"{root}/skills/demo/SKILL.md", text)
    [finding] = world.json("check")["findings"]
    assert (finding["code"], finding["severity"]) == (code, severity)
    assert words in finding["message"]


def test_a_plain_skills_folder_is_a_root_only_in_openclaws_workspace(world):
    world.write("skills/demo/SKILL.md", SKILL)
    world.write("~/.openclaw/openclaw.json", "{}")
    assert world.json("list", "--host", "openclaw")["skills"] == []
    env = {"OPENCLAW_WORKSPACE_DIR": str(world.project)}
    [skill] = world.json("list", "--host", "openclaw", env=env)["skills"]
    assert (skill["key"], skill["state"]) == ("project:openclaw-workspace:demo", "active")


def test_why_names_the_program_that_openclaw_misses_and_no_secret(world):
    needs = 'metadata: {"openclaw": {"requires": {"bins": ["no-such-program"]}}}'
    world.write("~/.openclaw/skills/demo/SKILL.md", with_line(needs))
    world.write("~/.openclaw/openclaw.json", '{skills: {entries: {demo: {apiKey: "hush"}}}}')
    answer = said(world, "why", "demo")
    assert "It requires `no-such-program`" in answer
    assert "hush" not in answer


def test_hermes_settings_that_do_not_parse_are_reported_at_their_line(world):
    world.write("~/.hermes/config.yaml", "model: a\nskills: b: c\n")
    [finding] = world.json("check")["findings"]
    assert (finding["code"], finding["line"]) == ("bad-setting", 2)


def test_kimi_counts_arguments_from_zero_and_leaves_a_missing_one_empty(world):
    world.write(".kimi-code/skills/demo/SKILL.md", SKILL.replace("Body.", "$0|$1|$2|$ARGUMENTS"))
    assert world.json("show", "demo", "a", "b", "--host", "kimi")["text"].count("a|b||a b") == 1


@pytest.mark.parametrize(
    ("host", "call"),
    [
        *((host, "/demo") for host in ("qwen", "cline", "kilo", "droid", "hermes")),
        ("kimi", "/skill:demo"),
        ("openclaw", "$demo"),
    ],
)
def test_show_gives_the_call_and_passes_its_arguments_on(world, host, call):
    world.write("~/.agents/skills/demo/SKILL.md", SKILL)
    world.link("~/.hermes/skills/demo", "~/.agents/skills/demo")
    shown = world.json("show", "demo", "two words", "--host", host)
    assert shown["call"] == call
    assert "two words" in shown["text"]


@pytest.mark.parametrize(
    ("host", "count", "description", "expected"),
    [
        ("hermes", 1, "x" * 60, {"full": 1}),
        ("hermes", 1, "x" * 61, {"cut": 1}),
        ("kimi", 1, "x" * 250, {"full": 1}),
        ("kimi", 1, "x" * 251, {"cut": 1}),
        ("cline", 1, "Short.", {"name": 1}),
        ("kilo", 30, "x" * 1000, {"full": 30}),
        ("qwen", 2, r'"One.\nTwo."', {"full": 2}),
        ("qwen", 30, r'"One.\nTwo."', {"cut": 30}),
        ("droid", 12, "x" * 1000, {"full": 9, "name": 3}),
        ("openclaw", 12, "x" * 1000, {"cut": 12}),
    ],
)
def test_each_agent_shows_its_model_only_so_much(world, host, count, description, expected):
    world.write("~/.hermes/config.yaml", "skills: {external_dirs: [~/.agents/skills]}\n")
    for number in range(count):
        world.skill(f"~/.agents/skills/pile-{number}", description)
    skills = world.json("list", "--host", host)["skills"]
    assert Counter(skill["modelSees"] for skill in skills) == expected
