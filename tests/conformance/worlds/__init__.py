"""Whole workspaces from a seed: roots, links, plugins, settings, worktrees and start folders.

An agent's module has one function, `furnish`, which adds to a `Draft` what that agent reads.
"""

from tests.conformance.worlds import claude_code, codex, copilot, gemini, opencode, pi
from tests.conformance.worlds.draft import Draft

FURNISHERS = {
    "claude-code": claude_code.furnish,
    "codex": codex.furnish,
    "opencode": opencode.furnish,
    "copilot": copilot.furnish,
    "gemini": gemini.furnish,
    "pi": pi.furnish,
}


def generated_world(seed, agent):
    draft = Draft(f"{agent} {seed}")
    FURNISHERS[agent](draft)
    return draft.case(f"world-{seed}")
