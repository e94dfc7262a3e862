"""The manual's tables of agents, from what each agent's module says of it."""

from collections.abc import Iterable
from pathlib import PurePath, PurePosixPath

from skillsight_model.hosts import ECOSYSTEMS, HOSTS
from skillsight_model.hosts.host import ANY_DEPTH, Ecosystem, Evidence, Host, Scan
from skillsight_model.machine import Machine, Place, relative
from skillsight_model.wording import listed

_MACHINE = Machine("linux", PurePosixPath("/home/user"), {})
_PROJECT = PurePosixPath("/project")
_GROUNDS = {
    Evidence.OBSERVED: "Running it",
    Evidence.SOURCE: "Its source alone",
    Evidence.DOCUMENTATION: "Its documentation alone",
}


class _EmptyRepository:
    """A repository with no settings, where an agent shows its defaults."""

    def text(self, path: PurePath) -> None:
        return None

    def exists(self, path: PurePath) -> bool:
        return path == _PROJECT / ".git"

    def is_file(self, path: PurePath) -> bool:
        return False

    def folders(self, parent: PurePath, holding: str = "") -> list[str]:
        return []

    def real(self, path: PurePath) -> PurePath:
        return path


def agent_tables() -> dict[str, str]:
    """Each by the name that stands in the comment where a page wants it."""
    return {
        "agents": _table(
            ("`--host`", "Agent", "Version", "The model rests on"),
            (
                (f"`{host.id}`", host.label, host.version, _GROUNDS[host.evidence])
                for host in HOSTS.values()
            ),
        ),
        "agent-list": _agent_list(),
        "scans": _table(
            ("Agent", "In a project", "Elsewhere, on Linux", "Depth", "Of two with one name, it"),
            map(_scan_row, HOSTS.values()),
        ),
        "roots": _table(
            ("Row", "Owner", "In a project", "In the home", "Marks of use"),
            (
                (
                    f"`{ecosystem.folder}`",
                    ecosystem.label if _has_owner(ecosystem) else "None",
                    _paths(ecosystem.project_roots),
                    _paths(ecosystem.home_roots),
                    _paths((*ecosystem.marks, *map(_shown, ecosystem.homes(_MACHINE))))
                    if _has_owner(ecosystem)
                    else "",
                )
                for ecosystem in ECOSYSTEMS
            ),
        ),
    }


def _has_owner(ecosystem: Ecosystem) -> bool:
    return ecosystem.host is not None or ecosystem.source in HOSTS


def _agent_list() -> str:
    sentences = []
    for evidence, ground in _GROUNDS.items():
        if labels := [host.label for host in HOSTS.values() if host.evidence is evidence]:
            sentences.append(f"- {ground}: {listed(labels)}.\n")
    return "".join(sentences)


def _scan_row(host: Host) -> tuple[str, ...]:
    scans = host.setup(Place(_MACHINE, _PROJECT, _EmptyRepository())).scans
    roots = [PurePosixPath(scan.root) for scan in scans]
    return (
        host.label,
        _paths(_shown(root) for root in roots if root.is_relative_to(_PROJECT)),
        _paths(_shown(root) for root in roots if not root.is_relative_to(_PROJECT)),
        _depth(scans[0]) if scans else "",
        host.clash.rule,
    )


def _depth(scan: Scan) -> str:
    first, last = scan.depths[0], scan.depths[-1]
    if last == ANY_DEPTH[-1]:
        return f"{first} or more" if first else "any"
    return f"{first}" if first == last else f"{first} to {last}"


def _shown(path: PurePath) -> str:
    if path.is_relative_to(_PROJECT):
        return relative(path, _PROJECT)
    return f"~/{relative(path, _MACHINE.home)}" if path.is_relative_to(_MACHINE.home) else str(path)


def _paths(paths: Iterable[str]) -> str:
    return ", ".join(f"`{path}`" for path in dict.fromkeys(paths))


def _table(head: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = (head, ("---",) * len(head), *rows)
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
