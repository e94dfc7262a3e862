"""Cases with about as many skills as fill an agent's listing, and settings that move its budget."""

import json
import random

from tests.conformance.oracle import DRIVERS

ENGLISH = "Sorts the rows of a report, and writes <one> short note — with “quotes”. Use it often. "
CHINESE = "整理报告中的各行并写一条简短的说明。当用户提到 PDF 或表格时使用。"
MIXED = "Prüft café menus ✅ and 日本語 text 🎉 → ⚠️ on request. "
STEMS = ("pdf", "Pdf-x", "pdf_y", "api", "api2", "api-10", "web", "zeta", "écrit", "报告")
CLAUDE_MODELS = (
    "sonnet",
    "haiku",
    "claude-haiku-4-5",
    "claude-sonnet-4-6[1m]",
    "claude-opus-4-6",
    "claude-opus-4-8",
    "glm-5",
)
CODEX_MODELS = ("gpt-6.2-sol", "gpt-5.5", "gpt-6-luna", "other")


def generated_pile(seed, agent):
    dice = random.Random(f"pile {seed}")
    usual_length = dice.choice((60, 150, 300, 600))
    texts = {}
    for number in range(dice.randint(40, 250)):
        name = f"{dice.choice(STEMS if agent in FURNISHERS else STEMS[3:8])}-{number}"
        texts[name] = _skill_text(dice, name, usual_length, agent)
    return _pile(f"pile-{seed}", dice, texts, agent)


def published_pile(folder, seed, agent):
    """Between 40 and 250 of the SKILL.md files below a folder."""
    dice = random.Random(f"published pile {seed}")
    paths = list({path.parent.name: path for path in sorted(folder.rglob("SKILL.md"))}.values())
    chosen = dice.sample(paths, min(len(paths), dice.randint(40, 250)))
    texts = {path.parent.name: path.read_bytes().decode() for path in chosen}
    return _pile(f"{folder.name}-pile-{seed}", dice, texts, agent)


def _skill_text(dice, name, usual_length, agent):
    length = dice.randint(10, 2 * usual_length)
    fields = ""
    if agent in FURNISHERS:
        length = dice.choices((length, dice.randint(1000, 1700)), (30, 1))[0]
        name = dice.choices((name, f"other-{name}"), (10, 1))[0]
        extras = ("", "when_to_use: When asked.\n", "disable-model-invocation: true\n")
        fields = dice.choices(extras, (20, 2, 1))[0]
    prose = dice.choices((ENGLISH, CHINESE, MIXED), (6, 3, 1))[0]
    description = json.dumps((prose * 50)[: length - 1] + ".", ensure_ascii=False)
    return f"---\nname: {name}\ndescription: {description}\n{fields}---\nBody.\n"


def _pile(title, dice, texts, agent):
    case = {"case": title, "files": {}, "env": {}}
    if agent in FURNISHERS:
        FURNISHERS[agent](case, dice, texts)
    else:
        _spread(case, dice, texts, [DRIVERS[agent].root + "/{}/SKILL.md"])
    return case


def _spread(case, dice, texts, places):
    """Put each skill in one of some of the places, which are patterns for its path."""
    used = [places[0], *(place for place in places[1:] if dice.random() < 0.5)]
    weights = [dice.random() for _ in used]
    for name, text in texts.items():
        case["files"][dice.choices(used, weights)[0].format(name)] = text


def _furnish_claude_code(case, dice, texts):
    places = [
        "project/.claude/skills/{}/SKILL.md",
        "home/.claude/skills/{}/SKILL.md",
        "project/.claude/commands/{}.md",
        "home/.claude/commands/{}.md",
        "home/shop/kit/skills/{}/SKILL.md",
        "home/shop/kit/commands/{}.md",
        "home/shop/box/skills/{}/SKILL.md",
    ]
    if dice.random() < 0.3:
        case["cwd"] = "app"
        places.append("project/app/.claude/skills/{}/SKILL.md")
    names = list(texts)
    if dice.random() < 0.3:
        texts = texts | {"loop": "---\ndescription: Loops.\n---\nBody.\n"}
    _spread(case, dice, texts, places)
    settings = _claude_settings(case, dice, names) | _claude_plugins(case, dice)
    case["files"]["home/.claude/settings.json"] = json.dumps(settings)
    if dice.random() < 0.6:
        case["shell"] = _usage_script(dice, names)


def _claude_settings(case, dice, names):
    settings = {"env": {}}
    variables = dice.choice((case["env"], settings["env"]))
    overridden = [*dice.sample(names, 5), "dataviz", "run"]
    exposures = ("name-only", "off", "user-invocable-only")
    for chance, holder, key, value in (
        (0.3, settings, "model", dice.choice(CLAUDE_MODELS)),
        (0.2, variables, "ANTHROPIC_MODEL", dice.choice(CLAUDE_MODELS)),
        (0.1, variables, "CLAUDE_CODE_DISABLE_1M_CONTEXT", "1"),
        (0.1, variables, "CLAUDE_CODE_MAX_CONTEXT_TOKENS", "600000"),
        (0.1, variables, "SLASH_COMMAND_TOOL_CHAR_BUDGET", str(dice.randint(5000, 50_000))),
        (0.2, settings, "skillListingBudgetFraction", dice.choice((0.005, 0.015, 0.03))),
        (0.2, settings, "skillListingMaxDescChars", dice.choice((250, 500, 4000))),
        (0.2, settings, "disableBundledSkills", True),
        (0.3, settings, "skillOverrides", {name: dice.choice(exposures) for name in overridden}),
    ):
        if dice.random() < chance:
            holder[key] = value
    return settings


def _claude_plugins(case, dice):
    plugins = dice.sample(("kit", "box"), 2)
    for plugin in plugins:
        manifest = f"home/shop/{plugin}/.claude-plugin/plugin.json"
        case["files"][manifest] = json.dumps({"name": plugin})
    offers = [{"name": plugin, "source": f"./{plugin}"} for plugin in sorted(plugins)]
    shop = {"name": "shop", "owner": {"name": "Shop"}, "plugins": offers}
    known = {
        "source": {"source": "directory", "path": "{top}/home/shop"},
        "installLocation": "{top}/home/shop",
        "lastUpdated": "2026-01-01T00:00:00Z",
    }
    case["files"]["home/shop/.claude-plugin/marketplace.json"] = json.dumps(shop)
    case["files"]["home/.claude/plugins/known_marketplaces.json"] = json.dumps({"shop": known})
    return {"enabledPlugins": {f"{plugin}@shop": True for plugin in plugins}}


def _usage_script(dice, names):
    """The ages count from the moment at which the case is built, so its result does not age."""
    records = ", ".join(
        f'"{dice.choice(("", "", "kit:"))}{name}": {{"usageCount": {dice.randint(1, 60)}, '
        f'"lastUsedAt": $((now - {dice.randint(0, 40 * 86_400)}))000}}'
        for name in dice.sample(names, dice.randint(1, len(names)))
    )
    return f'now=$(date +%s)\ncat > home/.claude.json <<END\n{{"skillUsage": {{{records}}}}}\nEND\n'


def _furnish_codex(case, dice, texts):
    roots = ("project/.agents", "project/.codex", "home/.agents", "home/.codex")
    places = [root + "/skills/{}/SKILL.md" for root in roots]
    places += ["home/.agents/skills/group/{}/SKILL.md", "home/library/{}/SKILL.md"]
    plugin = "home/.codex/plugins/cache/shop/kit/1.0.0"
    _spread(case, dice, texts, [*places, plugin + "/skills/{}/SKILL.md"])
    case["files"][f"{plugin}/.codex-plugin/plugin.json"] = '{"name": "kit"}'
    case["symlinks"] = {
        f"home/.agents/skills/{name}": f"../../library/{name}"
        for name in texts
        if f"home/library/{name}/SKILL.md" in case["files"]
    }
    lines = (
        (0.8, "features.omit_skill_descriptions = false"),
        (0.3, f'model = "{dice.choice(CODEX_MODELS)}"'),
        (0.2, f"model_context_window = {dice.choice((64_000, 400_000, 2_000_000))}"),
        (0.3, f"skills.max_context_tokens = {dice.choice((600, 1500, 8000, 20_000))}"),
        (0.2, "skills.bundled.enabled = false"),
        (0.9, 'plugins."kit@shop".enabled = true'),
    )
    chosen = [f"{line}\n" for chance, line in lines if dice.random() < chance]
    case["files"]["home/.codex/config.toml"] = "".join(chosen)


def _furnish_opencode(case, dice, texts):
    roots = ("project/.opencode", "project/.claude", "home/.agents")
    _spread(case, dice, texts, [root + "/skills/{}/SKILL.md" for root in roots])


FURNISHERS = {
    "claude-code": _furnish_claude_code,
    "codex": _furnish_codex,
    "opencode": _furnish_opencode,
}
