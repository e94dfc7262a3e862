"""The workspace view: Skillsight's own answer to which copy of a name counts."""

from typing import NamedTuple

from skillsight_model.hosts import COMPANION_FORMATS, HOSTS, specification
from skillsight_model.hosts.arguments import declared_names
from skillsight_model.hosts.fields import boolean
from skillsight_model.modes import Availability, Mode, Override, availability
from skillsight_model.skills.skill import Skill, stem
from skillsight_model.text import on_one_line
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, if_installed, unread_fault, verdict


class Traits(NamedTuple):
    """What the workspace view reads in one skill. Flags count in every dialect."""

    description: str | None
    usable: bool
    model_invocable: bool
    user_invocable: bool
    argument_hint: str = ""


class Standing(NamedTuple):
    state: State
    availability: Availability
    override: Override | None
    """The setting that `availability` comes from."""
    winner: Skill | None = None
    """The copy that shadows this one."""
    model_visible: bool = False


def traits(skill: Skill) -> Traits:
    if traits not in skill.memo:
        skill.memo[traits] = _read_traits(skill)
    found: Traits = skill.memo[traits]
    return found


def prepare(snapshot: Snapshot, skill: Skill) -> None:
    """Work out now what the listings will ask of a skill."""
    traits(skill)
    for view in snapshot.all_views(skill):  # A listing also holds skills that do not count for it.
        if view.setup.listing:
            verdict(snapshot, view, skill)
    skill.document.release()


def _read_traits(skill: Skill) -> Traits:
    file, owner = skill.file, skill.location.root.owner
    if unread_fault(file):
        return Traits(None, False, False, False)
    in_dialect = (
        if_installed(HOSTS[owner], skill).reading.description
        if owner
        else specification.description(file)
    )
    binary = "\0" in file.document.text and file.document.garbled
    usable = bool(in_dialect and in_dialect.strip()) and not skill.location.misnamed and not binary
    flags = {key: boolean(field.node) for key, field in file.document.front.fields.items()}
    hidden = flags.get("disable-model-invocation") or any(
        companion.hides(file) for companion in COMPANION_FORMATS
    )
    return Traits(
        file.field_text("description") or (in_dialect if usable else None),
        usable,
        not hidden,
        flags.get("user-invocable") is not False,
        _argument_hint(skill),
    )


def _argument_hint(skill: Skill) -> str:
    field = skill.document.front.fields.get("argument-hint")
    if field is None:
        return " ".join(f"[{name}]" for name in declared_names(skill.document))
    # YAML takes `[file]` for a list, but it is shown as it was written.
    return skill.file.field_text(field.key) or on_one_line(field.span.of(skill.document.text))


def strength(skill: Skill) -> tuple[int, str]:
    """Smaller wins. The root's rank stands for its level, its nearness and its row."""
    return skill.location.root.rank, skill.location.folder


def _in_mode(
    snapshot: Snapshot, skill: Skill, mode: Mode | None
) -> tuple[Availability, Override | None]:
    mode, key = mode or snapshot.layout.settings.mode, skill.key
    if mode.overrides and key not in mode.overrides and key != (short := skill.location.folder_key):
        key = short if snapshot.by_key(short) is skill else key
    return availability(mode, key, skill.name, skill.group)


def contenders(snapshot: Snapshot, name: str, mode: Mode | None = None) -> list[Skill]:
    """The copies of a name that are usable and not disabled, strongest first."""
    mode = mode or snapshot.layout.settings.mode

    def find() -> list[Skill]:
        copies = (copy for copy in snapshot.called(name) if copy.listed and copy.name == name)
        usable = (copy for copy in copies if traits(copy).usable)
        on = (
            copy
            for copy in usable
            if _in_mode(snapshot, copy, mode)[0] is not Availability.DISABLED
        )
        return sorted(on, key=strength)

    return snapshot.once((contenders, name, mode.id), find) if stem(name) in snapshot.stems else []


def standing(snapshot: Snapshot, skill: Skill, mode: Mode | None = None) -> Standing:
    """For a listed skill, or an unsaved version of one. Without a mode, in the current one."""
    available, override = _in_mode(snapshot, skill, mode)
    if not traits(skill).usable:
        return Standing(State.DROPPED, available, override)
    if available is Availability.DISABLED:
        return Standing(State.DISABLED, available, override)
    if snapshot.has_other(skill.name, skill):
        others = (
            other
            for other in contenders(snapshot, skill.name, mode)
            if other.file.real != skill.file.real
        )
        if (first := next(others, None)) and strength(first) < strength(skill):
            return Standing(State.SHADOWED, available, override, first)
    visible = available is Availability.ENABLED and traits(skill).model_invocable
    return Standing(State.ACTIVE, available, override, model_visible=visible)


def resolve(snapshot: Snapshot, word: str, mode: Mode | None = None) -> Skill | None:
    """The skill that a key or a name means. A name that no copy wins means its strongest one."""
    if word.count(":") >= 2 and (keyed := snapshot.by_key(word)):
        return keyed
    named = (skill for skill in snapshot.called(word) if skill.listed and skill.name == word)
    return min(contenders(snapshot, word, mode) or named, key=strength, default=None)


def shadowed_by(snapshot: Snapshot, skill: Skill) -> list[Skill]:
    """The copies that a winner shadows."""
    others = (
        other for other in contenders(snapshot, skill.name) if other.file.real != skill.file.real
    )
    return [other for other in others if strength(other) > strength(skill)]


def why_stronger(winner: Skill, loser: Skill) -> str:
    first, second = winner.location.root, loser.location.root
    if first.level is not second.level:
        return f"{first.level} comes before {second.level}"
    if first.distance != second.distance:
        return "the nearer folder comes first"
    if first.start != second.start:
        return "the first workspace folder comes first"
    if first.row != second.row:
        return (
            f"`{first.row}` comes before {f'`{second.row}`' if second.row else 'a configured path'}"
        )
    return "its root is named first" if first.path != second.path else "its path sorts first"
