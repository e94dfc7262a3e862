"""Host views: what one real agent does with one skill, and why."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from skillsight_model import limits
from skillsight_model.faults import files
from skillsight_model.hosts.host import Exposure, Host, Reading, Scan, Switch
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.roots import SKILL_FILE, Location, RootKind
from skillsight_model.skills.skill import Skill, SkillFile
from skillsight_model.text import line_at
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot

_MOST_RIVALS = 10


class State(StrEnum):
    ACTIVE = "active"
    SHADOWED = "shadowed"
    CONTESTED = "contested"
    """Loaded, but the agent has no defined winner."""
    DISABLED = "disabled"
    DROPPED = "dropped"
    UNKNOWN = "unknown"


class Verdict(NamedTuple):
    host: Host
    state: State
    location: Location
    reading: Reading
    """With the faults of the file's place as well as those of its text."""
    rank: int = 0
    switch: Switch | None = None
    rivals: tuple[Skill, ...] = ()
    """The winner, or those it contends with. Empty if that is one of the agent's built-ins."""

    @property
    def loaded(self) -> bool:
        return self.state in (State.ACTIVE, State.CONTESTED)

    @property
    def exposure(self) -> Exposure:
        return self.switch.exposure if self.switch else Exposure.ON

    @property
    def model_visible(self) -> bool:
        return self.loaded and not self.reading.hidden and self.exposure is not Exposure.HIDDEN


def verdict(snapshot: Snapshot, view: HostView, skill: Skill) -> Verdict | None:
    """None if the skill lies under none of the agent's roots."""
    own = _before_clashes(snapshot, view, skill)
    if own is None or own.state is not State.ACTIVE:
        return own
    clash, name = view.host.clash, own.reading.name
    rivals = _rivals(snapshot, view, skill, name) if snapshot.has_other(name, skill) else []
    meets_builtin = name in clash.builtins and own.location.root.level in clash.builtins_meet
    if not clash.ranked and (rivals or meets_builtin):
        return own._replace(state=State.CONTESTED, rivals=tuple(other for _, other in rivals))
    if rivals and rivals[0][0] < _strength(own):
        return own._replace(state=State.SHADOWED, rivals=(rivals[0][1],))
    return own._replace(state=State.SHADOWED) if meets_builtin else own


def _rivals(
    snapshot: Snapshot, view: HostView, skill: Skill, name: str
) -> list[tuple[tuple[int, str], Skill]]:
    """The strongest other skills that the agent would load under a name."""

    def claimants() -> list[tuple[tuple[int, str], Skill]]:
        found = ((_before_clashes(snapshot, view, other), other) for other in snapshot.called(name))
        loaded = ((own, other) for own, other in found if own and own.state is State.ACTIVE)
        named = ((_strength(own), other) for own, other in loaded if own.reading.name == name)
        return sorted(named, key=lambda pair: pair[0])[: _MOST_RIVALS + 1]

    strongest = snapshot.once((_rivals, view.host.id, view.start, name), claimants)
    return [pair for pair in strongest if pair[1].file.real != skill.file.real]


def verdicts(snapshot: Snapshot, view: HostView) -> Iterator[tuple[Skill, Verdict]]:
    """All that lies under one agent's roots."""
    for skill in snapshot.skills.values():
        if found := verdict(snapshot, view, skill):
            yield skill, found


def if_installed(host: Host, skill: Skill) -> Verdict:
    """What an agent would make of a skill that it does not reach, once put in one of its roots."""
    faults = [files.file_name(skill.location)] if skill.location.misnamed else []
    return _judge(host, skill.file, skill.location, Scan(""), faults)


def link_would_help(snapshot: Snapshot, view: HostView, skill: Skill) -> bool:
    """Whether an agent misses a skill only for where its folder lies."""
    if skill.file.fault or skill.group or not skill.file.real.endswith(SKILL_FILE):
        return False
    found = verdict(snapshot, view, skill)
    return found is None or any(fault.code == "wrong-depth" for fault in found.reading.faults)


def _strength(found: Verdict) -> tuple[int, str]:
    return found.rank, found.location.folder


def _before_clashes(snapshot: Snapshot, view: HostView, skill: Skill) -> Verdict | None:
    key = view.host.id, view.start
    if key not in skill.memo:
        skill.memo[key] = _alone(view, skill)
    own: Verdict | None = skill.memo[key]
    if own and own.state is not State.DROPPED and (crowded := _crowded_out(snapshot, view, own)):
        return own._replace(state=State.DROPPED, reading=own.reading._replace(faults=(crowded,)))
    return own


def _alone(view: HostView, skill: Skill) -> Verdict | None:
    """The verdict as far as it depends on no other skill."""
    ways = [
        (list(_obstacles(location, scan)), rank, location, scan)
        for location in skill.locations
        if location.root.path in view.scans and location.root.kind is not RootKind.LOOSE
        for rank, scan in [view.scans[location.root.path]]
    ]
    if not ways:
        return None
    obstacles, rank, location, scan = min(ways, key=lambda way: (bool(way[0]), way[1]))
    own = _judge(view.host, skill.file, location, scan, obstacles, rank)
    # Settings that go by name do not reach into plugins.
    for switch in () if scan.namespace else reversed(view.setup.switches):
        named = switch.name and switch.name.fullmatch(own.reading.name)
        if named or switch.path in (location.real, *(at.path for at in skill.locations)):
            off = switch.exposure is Exposure.OFF and own.state is not State.DROPPED
            return own._replace(state=State.DISABLED if off else own.state, switch=switch)
    return own


def _obstacles(location: Location, scan: Scan) -> Iterator[Fault]:
    """What keeps an agent's scan from finding a file."""
    parts = location.parts
    if location.misnamed:
        yield files.file_name(location)
    skipped = [
        part
        for part in parts
        if part.lower() in scan.reserved or (part.startswith(".") and not scan.hidden_folders)
    ]
    if skipped:
        yield files.skipped_folder(skipped[0])
    elif len(parts) not in scan.depths:
        yield files.wrong_depth(location)
    if location.linked_file and not scan.linked_files:
        yield files.linked_file()


def _judge(
    host: Host, file: SkillFile, location: Location, scan: Scan, faults: list[Fault], rank: int = 0
) -> Verdict:
    oversized = host.max_bytes is not None and file.size > host.max_bytes
    if unread := unread_fault(file):
        reading = Reading(location.folder_name)
        faults = [unread.causing(Effect.DROPS) if oversized else unread]
    else:
        reading = _read(host, file, location, scan)
        faults = [*faults, *reading.faults]
        if oversized:
            faults.append(files.too_large(f"the file has more than {host.max_bytes:,} bytes"))
    if not faults:
        return Verdict(
            host, State.DISABLED if reading.off else State.ACTIVE, location, reading, rank
        )
    if file.document.garbled:
        # Whatever a dialect stumbles over, the encoding is the cause.
        faults = [files.not_utf8(file.document).causing(fault.effect) for fault in faults[:1]]
    effects = {fault.effect for fault in faults}
    if Effect.DROPS in effects:
        state = State.DROPPED
    elif Effect.UNKNOWN in effects:
        state = State.UNKNOWN
    else:
        state = State.DISABLED if reading.off else State.ACTIVE
    return Verdict(host, state, location, reading._replace(faults=tuple(faults)), rank)


def _read(host: Host, file: SkillFile, location: Location, scan: Scan) -> Reading:
    """A bug in a dialect costs only that agent's verdict."""
    try:
        return host.read(file, location, scan)
    except Exception as error:
        failure = files.rule_failed(f"its model of {host.label}", error)
        return Reading(location.folder_name, faults=(failure,))


def unread_fault(file: SkillFile) -> Fault | None:
    """Why Skillsight could not or would not read a file."""
    error = file.document.front.error
    if error and error.over_limit:
        span = line_at(file.document.text, error.offset)
        what = f"the front matter has {error.problem}, so Skillsight does not read it"
        return files.too_large(what, span).causing(Effect.UNKNOWN)
    return file.fault or (files.past_file_limit() if file.size > limits.FILE_BYTES else None)


def _crowded_out(snapshot: Snapshot, view: HostView, own: Verdict) -> Fault | None:
    root = own.location.root.path
    limit = view.scans[root][1].max_folders
    if limit and len(snapshot.skills) >= limit:
        last = last_folder_visited(snapshot, root, limit)
        if last is not None and own.location.parts[:1] > [last]:
            return files.crowded_root(limit)
    return None


def last_folder_visited(snapshot: Snapshot, root: str, limit: int) -> str | None:
    """Where a scan of `limit` folders, the root among them, stops. None if it gets through."""

    def find() -> str | None:
        places = (at for skill in snapshot.skills.values() for at in skill.locations)
        tops = {at.folder.partition("/")[0] for at in places if at.root.path == root}
        visible = sorted(top for top in tops if not top.startswith("."))
        return visible[limit - 2] if len(visible) >= limit else None

    return snapshot.once((last_folder_visited, root, limit), find)
