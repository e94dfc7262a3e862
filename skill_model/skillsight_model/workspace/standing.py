"""The workspace view: Skillsight's own answer to which copy of a name counts."""

from typing import NamedTuple

from skillsight_model.hosts import HOSTS, specification
from skillsight_model.hosts.fields import boolean
from skillsight_model.skills.skill import Skill
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, if_installed, unread_fault


class Traits(NamedTuple):
    """What the workspace view reads in one skill. Flags count in every dialect."""

    description: str | None
    usable: bool
    model_invocable: bool
    user_invocable: bool


class Standing(NamedTuple):
    state: State
    winner: Skill | None = None
    """The copy that shadows this one."""


def traits(skill: Skill) -> Traits:
    if traits not in skill.memo:
        skill.memo[traits] = _read_traits(skill)
    found: Traits = skill.memo[traits]
    return found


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
    return Traits(
        file.field_text("description") or (in_dialect if usable else None),
        usable,
        not flags.get("disable-model-invocation") and (not file.sidecar or file.sidecar.implicit),
        flags.get("user-invocable") is not False,
    )


def strength(skill: Skill) -> tuple[int, str]:
    """Smaller wins. The root's rank stands for its level, its nearness and its row."""
    return skill.location.root.rank, skill.location.folder


def contenders(snapshot: Snapshot, name: str) -> list[Skill]:
    """The usable copies of a name, strongest first."""
    copies = (skill for skill in snapshot.called(name) if skill.listed and skill.name == name)
    return sorted((skill for skill in copies if traits(skill).usable), key=strength)


def standing(snapshot: Snapshot, skill: Skill) -> Standing:
    """For a listed skill, which may be an unsaved version of one in the snapshot."""
    if not traits(skill).usable:
        return Standing(State.DROPPED)
    for other in contenders(snapshot, skill.name):
        if other.file.real != skill.file.real and strength(other) < strength(skill):
            return Standing(State.SHADOWED, other)
    return Standing(State.ACTIVE)


def shadowed_by(snapshot: Snapshot, skill: Skill) -> list[Skill]:
    """The copies that a winner shadows."""
    copies = contenders(snapshot, skill.name)
    return [
        each
        for each in copies
        if each.file.real != skill.file.real and strength(each) > strength(skill)
    ]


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
