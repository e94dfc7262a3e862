"""What each agent's model is shown. The figures were seen in the real agents."""

import json
import time

import pytest

CLAUDE = ("--host", "claude-code")
CODEX = ("--host", "codex")
DESCRIBING = "[features]\nomit_skill_descriptions = false\n"
SECRET = "sk-ant-0123456789"


def pile(world, root, count, description="x" * 400, stem="s"):
    for number in range(count):
        world.skill(f"{root}/{stem}{number:03}", description)


def sees(world, *options, env=None):
    skills = world.json("list", *options, env=env)["skills"]
    return {skill["name"]: skill["modelSees"] for skill in skills}


def in_full(world, *options, env=None):
    return [name for name, seen in sees(world, *options, env=env).items() if seen == "full"]


def verdict_of(world, name, host):
    (copy,) = world.json("why", name)["copies"]
    return next(verdict for verdict in copy["verdicts"] if verdict["host"]["id"] == host)


def record_use(world, path="~/.claude.json", **uses):
    """Each use is a count and its age in days."""
    usage = {
        name: {"usageCount": count, "lastUsedAt": int(1000 * (time.time() - days * 86_400))}
        for name, (count, days) in uses.items()
    }
    world.write(path, json.dumps({"primaryApiKey": SECRET, "skillUsage": usage}))


def room_for(world, descriptions):
    """Leaves Claude Code room for so many descriptions of 200 characters."""
    world.write("~/.claude/settings.json", '{"disableBundledSkills": true}')
    return {"SLASH_COMMAND_TOOL_CHAR_BUDGET": str(350 + 202 * descriptions)}


@pytest.mark.parametrize(
    ("settings", "env", "budget"),
    [
        ({}, {}, 30_000),
        ({"model": "haiku"}, {}, 30_000),
        ({"model": "claude-haiku-4-5"}, {}, 8000),
        ({"model": "claude-sonnet-4-6[1m]"}, {}, 40_000),
        ({"model": "claude-opus-4-7"}, {}, 30_000),
        ({"model": "claude-haiku-4-5"}, {"ANTHROPIC_MODEL": "opus"}, 30_000),
        ({"env": {"ANTHROPIC_MODEL": "claude-haiku-4-5"}}, {"ANTHROPIC_MODEL": "opus"}, 8000),
        ({}, {"ANTHROPIC_MODEL": "us.anthropic.claude-sonnet-4-5-20250929-v1:0"}, 8000),
        ({}, {"ANTHROPIC_DEFAULT_MODEL": "claude-haiku-4-5"}, 8000),
        ({}, {"ANTHROPIC_DEFAULT_OPUS_MODEL": "claude-opus-4-6"}, 40_000),
        ({"model": "opus"}, {"ANTHROPIC_DEFAULT_OPUS_MODEL": "claude-opus-4-6"}, 8000),
        ({}, {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}, 6000),
        ({}, {"CLAUDE_CODE_MAX_CONTEXT_TOKENS": "500000"}, 30_000),
        ({"model": "glm-5"}, {"CLAUDE_CODE_MAX_CONTEXT_TOKENS": "500000"}, 15_000),
        ({}, {"CLAUDE_CODE_MAX_CONTEXT_TOKENS": "500000", "DISABLE_COMPACT": "1"}, 15_000),
        ({"model": "claude-haiku-4-5", "skillListingBudgetFraction": 0.0123456}, {}, 9876),
        ({"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": 12_345}}, {}, 12_345),
        ({}, {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "1e4"}, 10_000),
        ({}, {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "9000x"}, 30_000),
    ],
)
def test_claude_codes_budget(world, settings, env, budget):
    world.write("~/.claude/settings.json", json.dumps(settings))
    assert world.json("listing", *CLAUDE, env=env)["budget"] == budget


@pytest.mark.parametrize(
    ("config", "tokens"),
    [
        ("", 5440),
        ('model = "gpt-6.2-sol"', 10_000),
        ("model_context_window = 100000", 2000),
        ('model = "other"\nmodel_context_window = 1000000', 5440),
        ("skills.max_context_tokens = 3000", 3000),
        ("skills.max_context_tokens = 20000", 10_000),
    ],
)
def test_codexs_budget(world, config, tokens):
    world.write("~/.codex/config.toml", config)
    assert world.json("listing", *CODEX)["budget"] == 4 * tokens


def test_the_user_can_name_another_model(world):
    pile(world, ".claude/skills", 20)
    assert len(in_full(world, *CLAUDE)) == 20
    assert "`claude-opus-5-6` in Claude Code" in world.json("why", "s019")["grounds"]
    assert len(in_full(world, *CLAUDE, "--model", "claude-haiku-4-5")) == 3

    world.write(".skillsight.toml", '[models]\nclaude-code = "claude-haiku-4-5"\n')
    (finding,) = world.findings()
    assert "`claude-haiku-4-5`, as you asked" in finding["message"]
    listing = world.json("listing", *CLAUDE, "--model", "sonnet")
    assert (listing["model"], listing["budget"]) == ("claude-sonnet-5-6", 30_000)


def test_a_model_needs_an_agent(world):
    assert world.run("listing", "--model", "opus").status == 2
    assert world.run("list", "--model", "opus").status == 2
    world.write(".skillsight.toml", '[models]\nclaude = "opus"\ncodex = 5\n')
    first, second = (finding["message"] for finding in world.findings())
    assert "The nearest is `claude-" in first
    assert "in quotes" in second


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("a", 1),
        ("中", 2),
        ("\uff0c", 2),
        ("😀", 2),
        ("e\u0301", 1),
        ("—", 1),
        ("❤️", 2),
        ("👍🏽", 2),
    ],
)
def test_claude_code_counts_columns(world, text, columns):
    world.skill(".claude/skills/s", text * 100)
    assert world.json("listing", *CLAUDE)["characters"] == 6448 + len("- s: \n") + 100 * columns


def test_the_text_has_what_is_left_in_the_agents_order(world):
    world.skill("~/.claude/skills/zeta", "Last by name.", "when_to_use: Always.\n")
    world.skill(".claude/skills/Beta", "b" * 1537, name="other")
    world.skill(".claude/skills/alpha", "<Tags>")
    world.write(".claude/commands/a/b.md", "A command.")
    world.write(".claude/settings.json", '{"skillOverrides": {"dataviz": "name-only"}}')
    assert world.run("listing", *CLAUDE).out.splitlines()[:6] == [
        "- zeta: Last by name. - Always.",
        "- alpha: &lt;Tags&gt;",
        f"- Beta (other): {'b' * 1535}…",
        "- a:b: A command.",
        "- dataviz",
        "- update-config: [built in, 690 characters]",
    ]
    assert sees(world, *CLAUDE) == {"a:b": "full", "alpha": "full", "Beta": "cut", "zeta": "full"}


def test_a_shorter_description_can_still_fit(world):
    for name, length in (("a", 150), ("b", 200), ("c", 20)):
        world.skill(f".claude/skills/{name}", "x" * length)
    assert in_full(world, *CLAUDE, env=room_for(world, 1)) == ["a", "c"]


def test_use_counts_half_after_a_week_and_never_less_than_a_tenth(world):
    uses = {"b": (10, 0), "c": (19, 7), "d": (21, 7), "e": (99, 300), "f": (101, 300)}
    for name in ("a", *uses):
        world.skill(f".claude/skills/{name}", "x" * 200)
    record_use(world, **uses)
    for count in range(1, 7):
        assert in_full(world, *CLAUDE, env=room_for(world, count)) == sorted("dfbeca"[:count])


def test_the_record_of_use_moves_with_the_settings(world):
    pile(world, ".claude/skills", 3, "x" * 200)
    env = room_for(world, 1)
    record_use(world, s001=(1, 0))
    record_use(world, "~/moved/.claude.json", s002=(1, 0))
    world.write("~/moved/settings.json", '{"disableBundledSkills": true}')
    assert in_full(world, *CLAUDE, env=env) == ["s001"]
    moved = env | {"CLAUDE_CONFIG_DIR": str(world.path("~/moved"))}
    assert in_full(world, *CLAUDE, env=moved) == ["s002"]


@pytest.mark.parametrize(
    ("content", "is_readable"),
    [
        (json.dumps({"key": SECRET, "history": ["x" * 1000] * 5000, "skillUsage": {}}), True),
        (json.dumps({"skillUsage": {SECRET: {"usageCount": 1, "lastUsedAt": 1}}}), True),
        (json.dumps({"skillUsage": {"s000": {"usageCount": SECRET, "lastUsedAt": 1}}}), True),
        (json.dumps({"skillUsage": {"s000": {"usageCount": 10**400, "lastUsedAt": 1}}}), True),
        (json.dumps([SECRET]), True),
        (f'{{"key": "{SECRET}", "skillUsage": {{', False),
        (f'{{"key": "{SECRET}\xff"}}'.encode("latin-1"), False),
        (f'["{SECRET}", ' + "[" * 100_000, False),
    ],
    ids=["large", "key", "value", "huge", "list", "cut off", "not UTF-8", "deep"],
)
def test_nothing_else_of_the_record_is_ever_shown(world, caplog, content, is_readable):
    caplog.set_level("DEBUG")
    pile(world, ".claude/skills", 80)
    world.write("~/.claude.json", content)
    world.write("~/.claude/settings.json", json.dumps({"env": {"ANTHROPIC_API_KEY": SECRET}}))
    for command in (["check"], ["list", *CLAUDE], ["listing", *CLAUDE], ["why", "s079"]):
        for form in ("text", "json"):
            ran = world.run(*command, "--format", form)
            assert ran.status == 0
            assert "s079" in ran.out
            assert SECRET not in ran.out + ran.err + caplog.text
        assert ("`~/.claude.json` could not be read" in ran.out) != is_readable


def test_why_says_that_only_the_name_is_left_and_its_cure_works(world):
    pile(world, "~/.claude/skills", 100)
    world.skill(".claude/skills/mine", "x" * 500)
    verdict = verdict_of(world, "mine", "claude-code")
    assert (verdict["modelSees"], verdict["model"]) == ("name", "claude-opus-5-6")
    assert verdict["reason"] == (
        "The model sees only its name: the listing needs 47,857 characters and has room for "
        "30,000, so descriptions go to the most used skills first. That assumes the model "
        "`claude-opus-5-6`, its default."
    )
    assert "`skillListingBudgetFraction` to 0.016 in `~/.claude/settings.json`" in verdict["cure"]
    world.write("~/.claude/settings.json", '{"skillListingBudgetFraction": 0.016}')
    assert set(sees(world, *CLAUDE).values()) == {"full"}


def test_the_cure_names_the_setting_that_wins(world):
    pile(world, ".claude/skills", 20)
    world.write(".claude/settings.json", '{"skillListingBudgetFraction": 0.001}')
    assert "in `.claude/settings.json`" in verdict_of(world, "s019", "claude-code")["cure"]
    (finding,) = world.findings(env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": "9000"})
    assert "raise `SLASH_COMMAND_TOOL_CHAR_BUDGET` to 14628" in finding["message"]
    assert world.findings(env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": "14628"}) == []


def test_a_pile_at_home_that_starves_the_project_is_named(world):
    pile(world, "~/.claude/skills", 100)
    world.skill(".claude/skills/mine", "x" * 500)
    (finding,) = world.findings()
    assert (finding["code"], finding["severity"]) == ("listing-budget", "warning")
    assert "In this project it hits `mine`." in finding["message"]
    assert "Most room goes to `~/.claude/skills` (40,900)" in finding["message"]
    (at_home,) = world.findings(world.path("~/.claude/skills"))
    assert "At home it hits `s0" in at_home["message"]

    record_use(world, mine=(1, 0))
    (finding,) = world.findings()
    assert finding["severity"] == "hint"


def test_the_projects_commands_can_be_the_only_ones_that_lose(world):
    world.skill(".claude/skills/mine", "x" * 200)
    world.write(".claude/commands/ship.md", f"---\ndescription: {'x' * 200}\n---\n")
    (finding,) = world.findings(env=room_for(world, 1))
    assert finding["severity"] == "warning"
    assert "In this project it hits `ship`." in finding["message"]


def test_a_cut_that_hits_ordinary_descriptions_is_one_hint(world):
    pile(world, ".claude/skills", 3)
    world.write("~/.claude/settings.json", '{"skillListingMaxDescChars": 250}')
    (finding,) = world.findings()
    assert finding["severity"] == "hint"
    assert "only 250 characters of each description" in finding["message"]
    assert "that cuts 3 skills" in finding["message"]


def test_no_warning_if_only_the_agents_own_skills_lose(world):
    world.skill(".claude/skills/mine")
    wanted = world.json("listing", *CLAUDE)["wantedCharacters"]
    assert world.findings(env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": str(wanted - 1)}) == []


def test_codex_lists_names_only_which_is_said_once(world):
    pile(world, ".codex/skills", 3, "Does one thing.")
    assert set(sees(world, *CODEX).values()) == {"name"}
    assert "- s000: (file: r0/s000/SKILL.md)\n" in world.json("listing", *CODEX)["text"]
    verdict = verdict_of(world, "s000", "codex")
    assert verdict["reason"] == "The model sees only its name, as Codex lists no descriptions."
    assert "omit_skill_descriptions = false" in verdict["cure"]
    assert world.findings() == []
    (finding,) = world.findings(*CODEX)
    assert (finding["code"], finding["severity"]) == ("listing-budget", "hint")

    world.write("~/.codex/config.toml", DESCRIBING)
    assert set(sees(world, *CODEX).values()) == {"full"}
    assert world.findings(*CODEX) == []


def test_codex_shrinks_descriptions_evenly(world):
    world.write("~/.codex/config.toml", DESCRIBING)
    pile(world, ".agents/skills", 60, "x" * 1000)
    listing = world.json("listing", *CODEX)
    assert listing["characters"] == listing["budget"] == 4 * 5440
    lengths = {len(entry["description"]) for entry in listing["skills"]}
    assert 300 < min(lengths) <= max(lengths) <= 310  # The paths of the roots take a little.
    assert {entry["modelSees"] for entry in listing["skills"]} == {"cut"}
    (finding,) = world.findings(*CODEX)
    assert (
        f"at most {max(lengths)} characters of the description of 60 skills" in finding["message"]
    )


def test_codex_leaves_the_last_skills_out(world):
    world.write("~/.codex/config.toml", "skills.max_context_tokens = 300\n")
    pile(world, ".agents/skills", 60)
    skills = world.json("list", *CODEX)["skills"]
    seen = [(skill["modelSees"], skill["modelVisible"]) for skill in skills]
    assert seen[:20] == [("name", True)] * 20
    assert seen[27:] == [("nothing", False)] * 33
    assert "The model is not told of it" in skills[-1]["reason"]


def test_codex_names_a_linked_root_by_its_target(world):
    world.skill(".claude/skills/demo")
    world.link(".agents/skills", "../.claude/skills")
    text = world.json("listing", *CODEX)["text"]
    assert f"- `r1` = `{world.path('.claude/skills')}`\n" in text
    assert "- demo: (file: r1/demo/SKILL.md)\n" in text


def test_codexs_own_skills_count_as_they_are_on_disk(world):
    world.skill("~/.codex/skills/.system/imagegen")
    world.skill("~/.codex/skills/.system/openai-docs")
    world.write("~/.codex/config.toml", '[[skills.config]]\nname = "imagegen"\nenabled = false\n')
    assert world.run("listing", *CODEX).out.splitlines()[1:] == [
        "- openai-docs: (file: r0/openai-docs/SKILL.md)"
    ]


def test_a_model_that_is_shown_no_skill_has_an_empty_listing(world):
    world.skill(".claude/skills/demo")
    world.write(".claude/settings.json", '{"permissions": {"deny": ["Skill"]}}')
    listing = world.json("listing", *CLAUDE)
    assert (listing["text"], listing["characters"]) == ("", 0)
    assert "denies the Skill tool" in listing["notes"][0]


def test_a_plugin_that_starves_the_project_is_named(world):
    pile(world, "~/.claude/skills/kit/skills", 100)
    world.write("~/.claude/skills/kit/.claude-plugin/plugin.json", '{"name": "kit"}')
    record_use(world, **{f"kit:s{number:03}": (1, 0) for number in range(100)})
    world.skill(".claude/skills/mine", "x" * 500)
    (finding,) = world.findings()
    assert finding["severity"] == "warning"
    assert "Most room goes to the plugin `kit`" in finding["message"]


def test_opencode_shows_everything_and_each_name_once(world):
    pile(world, ".opencode/skills", 100)
    world.skill(".claude/skills/s000", "Another.")
    world.skill(".claude/skills/quiet", name="quiet")
    world.write("opencode.json", '{"permission": {"skill": {"quiet": "deny"}}}')
    skills = world.json("list", "--host", "opencode")["skills"]
    assert [skill["modelSees"] for skill in skills] == ["nothing"] + ["full"] * 101
    listing = world.json("listing", "--host", "opencode")
    assert listing["budget"] is None
    assert listing["text"].count("<name>s000</name>") == 1


def test_an_unknown_listing_is_not_guessed(world):
    world.skill(".cursor/skills/demo")
    assert sees(world, "--host", "cursor") == {"demo": None}
    assert world.json("listing", "--host", "cursor")["error"]["code"] == "unavailable"
