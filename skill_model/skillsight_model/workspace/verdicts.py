"""Host views: what one real agent does with one skill, and why."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from skillsight_model import limits
from skillsight_model.faults import files
from skillsight_model.hosts.host import Clash, Exposure, Gate, Host, Order, Reading, Scan, Switch
from skillsight_model.hosts.listing import alphabetical
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.roots import SKILL_FILE, Location, RootKind
from skillsight_model.skills.skill import Skill, SkillFile
from skillsight_model.text import line_at
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot

_MOST_RIVALS = 10
_MISPLACED = (files.wrong_depth.code, files.link_not_followed.code)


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
    plugin: str = ""
    """The plugin through which the agent reaches it."""
    gate: Gate | None = None
    """Why nothing in its root is loaded."""
    withheld: Gate | None = None
    """Why the model is shown no skill at all."""
    idle_switch: Switch | None = None
    """A switch that seems to be meant for it, and has no effect on it."""
    bundle: str = ""
    """The plugin or extension that it is of, where that gives its name no prefix."""
    stand_in: Skill | None = None
    """The shadowed copy whose description the model gets, although this one hides from it."""
    clash_rule: str = ""
    """The rule by which it lost, if that is not the agent's usual one."""

    @property
    def loaded(self) -> bool:
        return self.state in (State.ACTIVE, State.CONTESTED)

    @property
    def awaits_trust(self) -> bool:
        return bool(self.gate and self.gate.until_trusted)

    @property
    def call(self) -> str:
        """What a user types to call it. Empty if they cannot, or if that is not known."""
        if not self.loaded or not self.reading.user_invocable:
            return ""
        if self.bundle and self.host.call_in_bundle:
            return self.host.call_in_bundle.format(self.bundle, self.reading.name)
        return self.host.call.format(self.reading.name)

    @property
    def exposure(self) -> Exposure:
        return self.switch.exposure if self.switch else Exposure.ON

    @property
    def model_visible(self) -> bool:
        hides = self.reading.hidden and not self.stand_in
        return self.loaded and not (hides or self.withheld or self.exposure is Exposure.HIDDEN)


def verdict(snapshot: Snapshot, view: HostView, skill: Skill) -> Verdict | None:
    """None if the skill lies under none of the agent's roots."""
    own = _before_clashes(snapshot, view, skill)
    if own is None or own.state is not State.ACTIVE:
        return own
    if (rule := _yields(view, own)) and (holder := _second_name_holder(snapshot, view, own)):
        return own._replace(state=State.SHADOWED, rivals=(holder,), clash_rule=rule)
    clash, name = view.host.clash, own.reading.name
    sought = name.lower() if clash.ignores_case else name
    may_clash = own.plugin or snapshot.has_other(sought, skill)
    claims = _claims(snapshot, view, sought) if may_clash else []
    rivals = [(other, claim) for other, claim in claims if other.file.real != skill.file.real]
    is_builtin = view.setup.builtins and name in clash.builtins
    meets_builtin = is_builtin and own.location.root.level in clash.builtins_meet
    if not clash.ranked and (rivals or meets_builtin):
        return own._replace(state=State.CONTESTED, rivals=tuple(other for other, _ in rivals))
    if meets_builtin and (not rivals or claims[0][0] is skill):
        return own._replace(state=State.SHADOWED)
    if not rivals:
        return own
    own = _ranked(clash, own, rivals)
    return _with_stand_in(own, rivals) if clash.lists_runner_up else own


def _yields(view: HostView, own: Verdict) -> str:
    return view.scans[own.location.root.path][1].yields


def _second_name_holder(snapshot: Snapshot, view: HostView, own: Verdict) -> Skill | None:
    """The strongest skill whose second name takes this one's name. A switch does not free it."""
    name, holders = own.reading.name.lower(), []
    for skill in snapshot.called(name):
        other = _before_clashes(snapshot, view, skill)
        if not other or other.gate or other.reading.off or other.state is State.DROPPED:
            continue
        if other.reading.second_name.lower() == name and not _yields(view, other):
            holders.append((other.rank, skill.path, skill))
    return min(holders)[-1] if holders else None


def _with_stand_in(own: Verdict, rivals: list[tuple[Skill, Verdict]]) -> Verdict:
    stand_ins = [(other, claim.reading) for other, claim in rivals if claim.model_visible]
    if not (own.loaded and own.reading.hidden and stand_ins):
        return own
    other, theirs = stand_ins[0]
    reading = own.reading._replace(listed_as=theirs.listed_as or theirs.description)
    return own._replace(reading=reading, stand_in=other)


def _ranked(clash: Clash, own: Verdict, rivals: list[tuple[Skill, Verdict]]) -> Verdict:
    """The verdict on one of several namesakes, of which the others come strongest first."""
    if clash.tells_bundles_apart and _meets_other_bundle(own, [claim for _, claim in rivals]):
        own = own._replace(reading=own.reading._replace(name=f"{own.bundle}:{own.reading.name}"))
        rivals = [(other, claim) for other, claim in rivals if claim.bundle == own.bundle]
        if not rivals:
            return own
    strongest, claim = rivals[0]
    if clash.within_root is Order.UNKNOWN and claim.rank == own.rank:
        peers = tuple(other for other, claim in rivals if claim.rank == own.rank)
        return own._replace(state=State.CONTESTED, rivals=peers)
    return (
        own
        if _beats(clash, own, claim)
        else own._replace(state=State.SHADOWED, rivals=(strongest,))
    )


def _meets_other_bundle(own: Verdict, claims: list[Verdict]) -> bool:
    """Whether several bundles have the name, and no stronger skill from outside them."""
    if not own.bundle or any(not claim.bundle and claim.rank < own.rank for claim in claims):
        return False
    return any(claim.bundle not in ("", own.bundle) for claim in claims)


def _beats(clash: Clash, own: Verdict, other: Verdict) -> bool:
    if own.rank != other.rank:
        return own.rank < other.rank
    return (_place(clash, own) > _place(clash, other)) == (clash.within_root is Order.LATER)


def _place(clash: Clash, own: Verdict) -> tuple[list[str], bool]:
    """A key for the order of the skills in one root. A folder comes before a file of its name."""
    location, as_text = own.location, clash.within_root is Order.EARLIER_AS_TEXT
    return [location.path] if as_text else location.parts, location.misnamed


def _claims(snapshot: Snapshot, view: HostView, name: str) -> list[tuple[Skill, Verdict]]:
    """The strongest skills that the agent would load under a name, if each were alone."""
    clash = view.host.clash

    def claims_it(own: Verdict) -> bool:
        known_as = own.reading.name.lower() if clash.ignores_case else own.reading.name
        return known_as == name and (own.state is State.ACTIVE or own.reading.keeps_name)

    def strongest() -> list[tuple[Skill, Verdict]]:
        skills = {*snapshot.called(name), *in_plugins(snapshot, view, name)}
        judged = ((skill, _before_clashes(snapshot, view, skill)) for skill in skills)
        claims = [(skill, own) for skill, own in judged if own and claims_it(own)]
        claims.sort(
            key=lambda pair: _place(clash, pair[1]), reverse=clash.within_root is Order.LATER
        )
        return sorted(claims, key=lambda pair: pair[1].rank)[: _MOST_RIVALS + 1]

    return snapshot.once((_claims, view.key, name), strongest)


def in_plugins(snapshot: Snapshot, view: HostView, name: str) -> list[Skill]:
    """The skills that an agent's plugins bring under a name, which need not be their files'."""

    def index() -> dict[str, list[Skill]]:
        roots = {path for path, (_, scan) in view.scans.items() if scan.namespace}
        by_name: dict[str, list[Skill]] = {}
        for skill in snapshot.skills.values() if roots else ():
            in_one = any(location.root.path in roots for location in skill.locations)
            if in_one and (own := _before_clashes(snapshot, view, skill)) and own.plugin:
                by_name.setdefault(own.reading.name, []).append(skill)
        return by_name

    if ":" not in name:
        return []
    return snapshot.once((in_plugins, view.key), index).get(name, [])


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
    return found is None or any(fault.code in _MISPLACED for fault in found.reading.faults)


def _before_clashes(snapshot: Snapshot, view: HostView, skill: Skill) -> Verdict | None:
    own = _remembered(view, skill)
    if own and own.state is not State.DROPPED and (crowded := _crowded_out(snapshot, view, own)):
        reading = own.reading._replace(faults=(crowded,), keeps_name=False)
        return own._replace(state=State.DROPPED, reading=reading)
    return own


def _remembered(view: HostView, skill: Skill) -> Verdict | None:
    own: Verdict | None = skill.memo.get(view.key)
    if own is None and view.reaches(skill):
        own = skill.memo[view.key] = _alone(view, skill)
    return own


def _alone(view: HostView, skill: Skill) -> Verdict | None:
    """The verdict as far as it depends on no other skill."""
    ways = [
        (list(_obstacles(location, scan)), rank, location, _gated(scan, location))
        for location in skill.locations
        if location.root.path in view.scans and location.root.kind is not RootKind.LOOSE
        for rank, scan in [view.scans[location.root.path]]
        if scan.inside_skills or not location.nested
    ]
    if not ways:
        return None
    obstacles, rank, location, scan = ways[0] if len(ways) == 1 else min(ways, key=_prospects)
    if obstacles and skill.file.is_broken_link:
        return None  # It would not look there, even if the link led somewhere.
    own = _judge(view.host, skill.file, location, scan, obstacles, rank)
    if obstacles or scan.gate:  # The agent never reads it.
        own = own._replace(reading=own.reading._replace(keeps_name=False))
    elif (asked := view.setup.requirements) and own.loaded and (lack := asked.unmet(skill.file)):
        own = own._replace(state=State.DISABLED, reading=own.reading._replace(off=lack))
    if scan.namespace or scan.bundle or scan.gate or view.setup.withheld:
        stopped = scan.gate and own.state is not State.DROPPED and State(scan.gate.state)
        own = own._replace(
            state=stopped or own.state,
            plugin=scan.namespace,
            bundle=scan.bundle,
            gate=scan.gate,
            withheld=view.setup.withheld,
        )
    return _switched(view, skill, own, scan) if view.setup.switches else own


def _gated(scan: Scan, location: Location) -> Scan:
    """The scan with the gate that stops this one skill, if none stops its whole root."""
    if scan.sieve and not scan.gate:
        return scan._replace(gate=scan.sieve.gate_for(location))
    return scan


def _prospects(way: tuple[list[Fault], int, Location, Scan]) -> tuple[int, int]:
    """Smaller is better. Where no way leads in, a plugin's says most about why."""
    obstacles, rank, _, scan = way
    if obstacles:
        return 2 if scan.namespace else 3, rank
    return 1 if scan.gate and not scan.gate.final else 0, rank


def _switched(view: HostView, skill: Skill, own: Verdict, scan: Scan) -> Verdict:
    name, paths = own.reading.name, (own.location.real, *(at.path for at in skill.locations))
    other_names = {skill.name, own.location.folder_name} - {name} if view.host.switch_rule else ()
    idle = None
    for switch in view.setup.switches.concerning((name, *other_names, *paths)):
        meant = (switch.name and switch.name.fullmatch(name)) or switch.path in paths
        if meant and scan.switchable and not switch.idle:
            off = switch.exposure is Exposure.OFF and own.state is not State.DROPPED
            return own._replace(state=State.DISABLED if off else own.state, switch=switch)
        aliased = switch.name and any(map(switch.name.fullmatch, other_names))
        if (meant or aliased) and switch.exposure is not Exposure.ON:
            idle = idle or switch._replace(idle=switch.idle or view.host.switch_rule)
    return own._replace(idle_switch=idle) if idle else own


def _obstacles(location: Location, scan: Scan) -> Iterator[Fault]:
    """What keeps an agent's scan from finding a file."""
    parts = location.parts
    if location.misnamed and not (
        location.file_name.endswith(".md") and location.depth in scan.loose_files
    ):
        yield files.file_name(location)
    skipped = [
        part
        for part in parts
        if part.lower() in scan.reserved or (part.startswith(".") and not scan.hidden_folders)
    ]
    if skipped:
        yield files.skipped_folder(skipped[0])
    elif len(parts) not in scan.depths:
        yield (
            files.astray_in_plugin(scan.namespace)
            if scan.namespace
            else files.wrong_depth(location)
        )
    if scan.confined_to and not scan.follows(location.real):
        plugin = scan.namespace or scan.bundle
        yield files.leaves_plugin(plugin) if plugin else files.link_not_followed()
    elif location.linked_file and not scan.linked_files:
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
    scan = view.scans[root][1]
    if scan.max_skills is not None:
        first_out = first_skill_left_out(snapshot, view, scan)
        if first_out is not None and alphabetical(own.location.folder) >= first_out:
            return files.crowded_root(scan.max_skills, "skills")
    limit = scan.max_folders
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


def first_skill_left_out(snapshot: Snapshot, view: HostView, scan: Scan) -> tuple[str, str] | None:
    """The sort key of the first folder that is past `max_skills`. Dropped skills take no room."""
    limit = scan.max_skills
    if limit is None or len(snapshot.skills) <= limit:
        return None

    def find() -> tuple[str, str] | None:
        judged = filter(None, (_remembered(view, skill) for skill in snapshot.skills.values()))
        sound = (own.location for own in judged if own.state is not State.DROPPED)
        keys = sorted(alphabetical(at.folder) for at in sound if at.root.path == scan.root)
        return keys[limit] if len(keys) > limit else None

    return snapshot.once((first_skill_left_out, view.key, scan.root), find)
