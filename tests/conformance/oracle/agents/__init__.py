"""How each agent is driven, by its id in Skillsight."""

from tests.conformance.oracle.agents import (
    claude_code,
    cline,
    codex,
    copilot,
    droid,
    gemini,
    hermes,
    kilo,
    kimi,
    openclaw,
    opencode,
    pi,
    qwen,
)

DRIVERS = {
    "claude-code": claude_code.DRIVER,
    "codex": codex.DRIVER,
    "opencode": opencode.DRIVER,
    "copilot": copilot.DRIVER,
    "gemini": gemini.DRIVER,
    "pi": pi.DRIVER,
    "openclaw": openclaw.DRIVER,
    "qwen": qwen.DRIVER,
    "cline": cline.DRIVER,
    "kilo": kilo.DRIVER,
    "droid": droid.DRIVER,
    "kimi": kimi.DRIVER,
    "hermes": hermes.DRIVER,
}
