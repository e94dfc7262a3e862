"""What Claude Code brings along: its commands, and the skills that it lists beside the user's."""

from skillsight_model.hosts.listing import Commands, Entry, built_in

LISTED: tuple[Entry, ...] = (
    built_in("dataviz", 1436),
    built_in("update-config", 690),
    built_in("keybindings-help", 228),
    built_in("code-review", 1060),
    built_in("simplify", 176),
    built_in("fewer-permission-prompts", 163),
    built_in("loop", 336),
    built_in("claude-api", 1170),  # Without its two line breaks, which have no width.
    built_in("workflow-authoring", 230),
    built_in("run", 361),
    built_in("plugin-authoring", 255),
    built_in("init", 59),
    built_in("security-review", 71),
)
NOT_BUNDLED = frozenset({"plugin-authoring"})
"""Those that stay listed when the bundled skills are turned off."""
UNPRIVILEGED = frozenset({"init", "security-review"})
"""Those that can lose their descriptions like any of the user's."""

_BUNDLED = """
    batch claude-api code-review dataviz debug deep-research fewer-permission-prompts
    keybindings-help loop run run-skill-generator simplify update-config verify workflow-authoring
"""
_COMMANDS = """
    agents auto-mode-setup autocompact clear color compact config context doctor effort fast focus
    goal heapdump init insights list-agents mcp model output-style plugin-authoring recap
    reload-plugins reload-skills rename security-review team-onboarding usage
"""
# Print mode knows these, and answers that it does not offer them.
_INTERACTIVE = """
    add-dir advisor autofix-pr background branch btw cd chrome copy desktop diff exit export
    feedback fork help hooks ide install-github-app install-slack-app keybindings memory mobile
    passes permissions plan plugin powerup privacy-settings release-notes remote-control remote-env
    resume rewind sandbox schedule scroll-speed skills status statusline stickers stop tasks
    teleport terminal-setup theme tui ultrareview upgrade voice web-setup workflows
"""
_ALIASES = "checkup cost name new peers reset settings stats"
_BUNDLED_ALIASES = "proactive review"

WITHOUT_BUNDLED = Commands(
    frozenset(f"{_COMMANDS} {_INTERACTIVE}".split()), frozenset(_ALIASES.split())
)
ALL = Commands(
    WITHOUT_BUNDLED.replaced.union(_BUNDLED.split()),
    WITHOUT_BUNDLED.aliases.union(_BUNDLED_ALIASES.split()),
)
NEVER_SECOND_NAMES = frozenset(f"{_BUNDLED} {_COMMANDS}".split())
"""A skill in another folder does not get one of these by its `name`."""
