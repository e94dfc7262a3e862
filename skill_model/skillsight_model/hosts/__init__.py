"""The ecosystems. To add one, write its module and put it in the table."""

from skillsight_model.hosts import bitfun, claude_code, codex, cursor, opencode, specification
from skillsight_model.hosts.host import Ecosystem, Host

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
        (each.host for each in ECOSYSTEMS if each.host), key=lambda host: not host.observed
    )
}
"""By id. Those that were observed come first."""
