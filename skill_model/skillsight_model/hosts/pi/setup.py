"""Where Pi looks for skills: its roots, the paths in its settings, and its packages."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.gates import untrusted
from skillsight_model.hosts.host import ANY_DEPTH, ROOT_ITSELF, Gate, Scan, Searched, Setup
from skillsight_model.hosts.listing import Listing, escaped_xml_entry
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, strings
from skillsight_model.hosts.pi.filters import Patterns, filter_for, is_glob, sign_of
from skillsight_model.hosts.pi.packages import packages
from skillsight_model.hosts.plugins import plugin_root
from skillsight_model.machine import Place
from skillsight_model.skills.roots import SKILL_FILE, Level, Root


class _Scope(NamedTuple):
    """The project or the user. Patterns in one's settings do not reach the other's skills."""

    folder: PurePath
    settings: Table
    shared: Sequence[PurePath]
    """Its `.agents` folders."""
    gate: Gate | None = None


def setup(place: Place) -> Setup:
    machine = place.machine
    standard, shared = machine.home / ".pi/agent", machine.home / ".agents"
    own = machine.variable_path("PI_CODING_AGENT_DIR") or standard
    reader = SettingsFiles(place.files, "Pi ignores the whole file. Correct it.")
    user = _Scope(own, reader.table(own / "settings.json"), [shared])
    project = _Scope(
        place.start / ".pi",
        reader.table(place.start / ".pi/settings.json"),
        [folder / ".agents" for folder in place.climb() if folder != machine.home],
        _trust_gate(place, own, user.settings),
    )
    searched = [pair for scope in (project, user) for pair in _searched(place, scope)]
    searched += _from_packages(place, (project, user))
    # A project that is not trusted must not close a root that the user's own settings name too.
    searched.sort(key=lambda pair: pair[1].gate is not None)
    return Setup(
        scans=tuple(scan for _, scan in searched),
        roots=(
            Root(str(own / "skills"), Level.HOME, "pi-agent-dir"),
            *(root for root, _ in searched if root),
        ),
        unread=((str(standard / "skills"), "PI_CODING_AGENT_DIR"),) if own != standard else (),
        listing=Listing(line=escaped_xml_entry),
        findings=tuple(reader.findings),
    )


def _trust_gate(place: Place, own: PurePath, settings: Table) -> Gate | None:
    """The decision for the nearest folder counts, and the default if there is none."""
    decisions = SettingsFiles(place.files).table(own / "trust.json")
    start = place.files.real(place.machine.in_original(place.start))
    made = (decisions.get(str(folder)) for folder in (start, *start.parents))
    decision = next((trusted for trusted in made if isinstance(trusted, bool)), None)
    default = settings.get("defaultProjectTrust")
    if decision or (decision is None and default == "always"):
        return None
    if decision is None and default != "never":
        return untrusted("Pi", "Start `pi` here, and trust the folder when it asks.")
    file = own / ("settings.json" if decision is None else "trust.json")
    return untrusted("Pi", "Run `/trust` in Pi here.", f"{place.quote(file)} denies it that trust.")


def _scan(place: Place, root: PurePath, gate: Gate | None, *patterns: Patterns) -> Scan:
    return Scan(
        str(root),
        hidden_folders=False,
        reserved=frozenset({"node_modules"}),
        inside_skills=False,
        loose_files=ROOT_ITSELF,
        gate=gate,
        sieve=filter_for(place, root, patterns),
    )


def _searched(place: Place, scope: _Scope) -> Iterator[tuple[Root | None, Scan]]:
    """The paths in the settings come before the roots that are always read."""
    entries = strings(scope.settings.get("skills"))
    signed = tuple(filter(sign_of, entries))
    globs = tuple(entry for entry in entries if is_glob(entry) and not sign_of(entry))
    patterns = Patterns(signed, scope.folder, place.quote(scope.folder / "settings.json"))
    for entry in (entry for entry in entries if entry not in signed + globs):
        path = place.machine.resolve(entry.strip(), scope.folder)
        path = path.parent if path.name == SKILL_FILE else path
        scan = _scan(place, path, scope.gate, patterns._replace(written=signed + globs))
        yield Root(str(path), Level.CONFIG, "path", listed=False), scan
    yield None, _scan(place, scope.folder / "skills", scope.gate, patterns)
    for folder in scope.shared:
        scan = _scan(place, folder / "skills", scope.gate, patterns._replace(base=folder))
        yield None, scan._replace(loose_files=ANY_DEPTH[1:])


def _from_packages(place: Place, scopes: Sequence[_Scope]) -> Iterator[Searched]:
    """A package that both name is taken from the project."""
    taken = set()
    for scope in scopes:
        for package in packages(place, scope.folder, scope.settings):
            if package.id in taken:
                continue
            if not scope.gate:
                taken.add(package.id)
            for path in package.roots:
                root = plugin_root(f"pi:{package.id}", package.folder, path)
                yield root, _scan(place, path, scope.gate or package.gate, *package.patterns)
