"""The ecosystems. To add an agent, write its module and give it a row in `table`."""

from collections.abc import Iterator, Mapping

from skillsight_model.hosts import bitfun, claude_code, codex, cursor, opencode, specification
from skillsight_model.hosts.host import Ecosystem, Host
from skillsight_model.hosts.table import ON_DEMAND
from skillsight_model.skills.skill import SERVICE_FILE

LATER_ECOSYSTEMS = (bitfun.RENAMED_ECOSYSTEM, *ON_DEMAND)
"""The ecosystems whose roots a user may have named in the `roots` setting, before we knew them."""

ECOSYSTEMS: tuple[Ecosystem, ...] = (
    bitfun.ECOSYSTEM,
    claude_code.ECOSYSTEM,
    codex.ECOSYSTEM,
    cursor.ECOSYSTEM,
    opencode.ECOSYSTEM,
    specification.ECOSYSTEM,
    *LATER_ECOSYSTEMS,
)
"""In the default order of their roots. New ones go last, so that no skill's key changes."""

RESIDENT_HOSTS = tuple({row.host.id: row.host for row in ECOSYSTEMS if row.host}.values())
"""The agents that are always imported. Only they can bring rules, manifests and companion files."""


class _Hosts(Mapping[str, Host]):
    """Imports an agent when it is looked up. Going through the ids imports none."""

    def __init__(self) -> None:
        self._hosts: dict[str, Host | None] = {
            **{host.id: host for host in RESIDENT_HOSTS if host.observed},
            **dict.fromkeys(ecosystem.source for ecosystem in ON_DEMAND),
            **{host.id: host for host in RESIDENT_HOSTS if not host.observed},
        }

    def __getitem__(self, host_id: str) -> Host:
        host = self._hosts[host_id] or __import__(f"{__name__}.{host_id}", fromlist=["HOST"]).HOST
        self._hosts[host_id] = host
        return host

    def __contains__(self, host_id: object) -> bool:
        return host_id in self._hosts

    def __iter__(self) -> Iterator[str]:
        return iter(self._hosts)

    def __len__(self) -> int:
        return len(self._hosts)


HOSTS: Mapping[str, Host] = _Hosts()
"""Every agent by its id. Those that were observed come first."""

UPLOAD = "claude-ai"
"""What `--host` takes for the rules of an upload. That is no agent here: it has no roots."""

PRESETS = ("claude-code", "codex", "opencode", "copilot", "gemini", "pi")
"""The agents that have a `command`, named here so that reading the settings imports no other."""

PROJECT_ROOTS = tuple(root for ecosystem in ECOSYSTEMS for root in ecosystem.project_roots)
COMPANION_FORMATS = tuple({host.companion: None for host in RESIDENT_HOSTS if host.companion})
COMPANION_NAMES = (*(name for kind in COMPANION_FORMATS for name in kind.names), SERVICE_FILE)
"""The files that are read together with a SKILL.md."""
