"""The ecosystems. To add one, write its module and put it in the table."""

from skillsight_model.hosts import bitfun, claude_code, codex, cursor, opencode, specification
from skillsight_model.hosts.host import Ecosystem, Host
from skillsight_model.skills.skill import SERVICE_FILE

ECOSYSTEMS: tuple[Ecosystem, ...] = (
    bitfun.ECOSYSTEM,
    claude_code.ECOSYSTEM,
    codex.ECOSYSTEM,
    cursor.ECOSYSTEM,
    opencode.ECOSYSTEM,
    specification.ECOSYSTEM,
)
"""In the default order of their roots."""

HOSTS: dict[str, Host] = {
    host.id: host
    for host in sorted(
        (ecosystem.host for ecosystem in ECOSYSTEMS if ecosystem.host),
        key=lambda host: not host.observed,
    )
}
"""Every agent by its id. Those that were observed come first."""

PROJECT_ROOTS = tuple(root for ecosystem in ECOSYSTEMS for root in ecosystem.project_roots)
COMPANION_FORMATS = tuple({host.companion: None for host in HOSTS.values() if host.companion})
COMPANION_NAMES = (*(name for kind in COMPANION_FORMATS for name in kind.names), SERVICE_FILE)
"""The files that are read together with a SKILL.md."""
