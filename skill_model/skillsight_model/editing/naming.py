"""Giving a skill a name: whether it can have it, and a free one for a namesake."""

import re
from itertools import count

from skillsight_model.faults.fields import NAME_CHARACTERS, as_yaml, is_valid_name
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Level, RootKind
from skillsight_model.skills.skill import Skill
from skillsight_model.text import BOM, Edit, Span, newline_of
from skillsight_model.wording import code
from skillsight_model.workspace.explain import paths_of
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.yaml_tree import quote

TEMPLATE_TITLE = "Start from a template"


def scaffold(name: str, description: str | None) -> str:
    said = " ".join((description or "").split()) or "Say what this skill does, and when to use it."
    title = name.replace("-", " ").capitalize()
    return (
        f"---\nname: {as_yaml(name)}\ndescription: {quote(said.replace('---', '—'))}\n---\n\n"
        f"# {title}\n\nWrite the steps here, as you would for a capable colleague who is "
        "new to the task.\n"
    )


def template_for(skill: Skill, document: Document) -> Edit | None:
    """What fills a SKILL.md that has nothing in it yet."""
    text = document.text
    if text.removeprefix(BOM).strip() or skill.location.root.kind is RootKind.COMMANDS:
        return None
    template = scaffold(skill.location.folder_name, None).replace("\n", newline_of(text))
    return Edit(Span(int(text.startswith(BOM)), len(text)), template)


def why_not_named(snapshot: Snapshot, name: str, skill: Skill | None = None) -> str | None:
    """Why a new skill, or this one, cannot have a name."""
    if not is_valid_name(name) or len(name) > NAME_CHARACTERS:
        return (
            f"{code(name)} is not up to {NAME_CHARACTERS} lower-case letters, digits and single "
            "hyphens."
        )
    others = (
        other for other in snapshot.called(name) if not skill or other.file.real != skill.file.real
    )
    if taken := [other for other in others if name in (other.name, other.location.folder_name)]:
        return f"{code(name)} is taken by {paths_of(snapshot.layout, taken)}."
    for view in snapshot.views():
        if name in view.host.clash.builtins or any(
            name in scan.reserved for scan in view.setup.scans
        ):
            return f"{view.host.label} keeps the name {code(name)} for itself."
    return None


def free_name(snapshot: Snapshot, skill: Skill) -> str:
    """A name for one of two namesakes, after the place where it lies."""
    root = skill.location.root
    place = root.row.lstrip(".") if root.level is Level.PROJECT and root.row else root.level
    stem = "-".join(re.findall(r"[^\W_]+", f"{skill.name[:50]} {place}".lower()))
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if not snapshot.called(name))
