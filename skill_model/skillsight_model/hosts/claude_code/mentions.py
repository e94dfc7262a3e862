"""Where Claude Code's files name a skill. Subagents and variables are from its documentation."""

from skillsight_model.hosts.mentions import (
    Anchor,
    NameSetting,
    Naming,
    captured_by,
    in_front_matter,
    json_keys_under,
)

PRELOADED = in_front_matter("skills")

NAMING = Naming(
    settings=(
        # A permission rule may stand in settings, in `allowed-tools` or on a command line.
        # In a program's source, the same text may be a call of its own class `Skill`.
        NameSetting(
            captured_by(r"\bSkill\(([\w-]+(?::[\w-]+)?)(?=[ :)])"),
            certain_in=("*.json", "*.jsonc", "*.yaml", "*.yml", "*.sh", "*.bash", "*.zsh"),
        ),
        NameSetting(json_keys_under("skillOverrides"), ("settings.json", "settings.local.json")),
        NameSetting(PRELOADED, ("agents/*.md", "agents/*/*.md")),
    ),
    variables=(
        ("CLAUDE_PROJECT_DIR", Anchor.ABOVE_FILE),
        ("CLAUDE_PLUGIN_ROOT", Anchor.ABOVE_FILE),
        ("CLAUDE_SKILL_DIR", Anchor.OWN_SKILL),
    ),
)
