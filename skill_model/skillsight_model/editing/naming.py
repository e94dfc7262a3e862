"""Giving a skill a name: whether it can have it, and what else has to change."""

import re
from collections.abc import Iterator
from itertools import count

from skillsight_model.editing.cursor import references
from skillsight_model.faults.fields import NAME_CHARACTERS, as_yaml, is_valid_name
from skillsight_model.hosts.host import Exposure
from skillsight_model.machine import is_within
from skillsight_model.modes import CHOICES
from skillsight_model.skills.body import local_target
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE, Level
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Edit, Span
from skillsight_model.wording import code
from skillsight_model.workspace.explain import paths_of
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.standing import resolve
from skillsight_model.workspace.verdicts import verdict
from skillsight_model.yaml_tree import quote

_CHOICE = "|".join(CHOICES)
_OVERRIDE = re.compile(
    rf"""((?<=["'])[^\s"']++(?=["'])|(?<![\w-])[\w-]++)["']?[ \t]*=[ \t]*["'](?:{_CHOICE})["']"""
)


def scaffold(name: str, description: str | None) -> str:
    said = " ".join((description or "").split()) or "Say what this skill does, and when to use it."
    title = name.replace("-", " ").capitalize()
    return (
        f"---\nname: {as_yaml(name)}\ndescription: {quote(said.replace('---', '—'))}\n---\n\n"
        f"# {title}\n\nWrite the steps here, as you would for a capable colleague who is "
        "new to the task.\n"
    )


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


def why_not_renamed(snapshot: Snapshot, skill: Skill) -> str | None:
    location, layout = skill.location, snapshot.layout
    if location.root.level is Level.BUILTIN or not (skill.listed or skill.loose):
        return "It is built in, or belongs to an agent or to another skill."
    if (
        skill.file.fault
        or skill.document.garbled
        or location.file_name != SKILL_FILE
        or not location.parts
    ):
        return f"It is not a readable {code(SKILL_FILE)} in a folder of its own."
    own = next(at for at in skill.locations if at.path == skill.path)
    if own.linked_folder or any(at.linked_file for at in skill.locations):
        return "It is a link to a folder elsewhere, or a link leads to its file."
    for view in snapshot.views(skill):
        if (
            (judged := verdict(snapshot, view, skill))
            and judged.switch
            and judged.exposure is not Exposure.ON
        ):
            return (
                f"{code(layout.show(judged.switch.file), 200)} restricts it by name, and no "
                "longer would."
            )
    overrides = (mode.overrides.get(skill.name) for mode in layout.settings.modes.values())
    if layout.in_project(skill.path) and (
        users := next((override for override in overrides if override and not override.layer), None)
    ):
        return f"{code(layout.show(users.file), 200)} overrides that name in all your projects."
    return None


def uses(snapshot: Snapshot, skill: Skill, document: Document) -> Iterator[Span]:
    """The references in a document that mean this copy."""
    for word, span in references(document):
        if _means(snapshot, word, skill):
            yield span


def _means(snapshot: Snapshot, word: str, skill: Skill) -> bool:
    if word == skill.name:
        meant = resolve(snapshot, word)
        # In a repository that publishes skills, they refer to each other without any root.
        return meant.file.real == skill.file.real if meant else skill.loose
    return any(word == at.key for at in skill.locations)


def renaming_edits(
    snapshot: Snapshot, skill: Skill, name: str, path: str, document: Document, by_name: bool
) -> set[Edit]:
    """What changes in one file: references, paths into the folder, and overrides in settings.

    Without `by_name`, what uses the old name stays, and goes to the next copy.
    """
    text, folder, edits = document.text, skill.location.folder_name, set()
    if path.endswith(".toml"):
        spans = [
            Span(*at.span(1)) for at in _OVERRIDE.finditer(text) if _means(snapshot, at[1], skill)
        ]
    else:
        spans = list(uses(snapshot, skill, document))
        edits = {
            *_link_edits(snapshot, skill, name, path, document),
            *_path_edits(snapshot, skill, name, text),
        }
    for span in spans:
        if span.of(text) != skill.name and span.of(text).endswith(folder):
            edits.add(Edit(span._replace(start=span.end - len(folder)), name))
        elif span.of(text) == skill.name and by_name:
            edits.add(Edit(span, name))
    return edits


def _path_edits(snapshot: Snapshot, skill: Skill, name: str, text: str) -> Iterator[Edit]:
    """A path such as `.claude/skills/old/run.py` can mean nothing else, even in code."""
    layout, old = snapshot.layout, skill.location.folder_name
    for location in (place for place in skill.locations if place.folder_name == old):
        folder = layout.show(str(layout.machine.path(location.path).parent))
        for written in (
            re.finditer(rf"(?<![\w~-]/)(?<![\w.-]){re.escape(folder)}(?![\w-])", text)
            if "/" in folder
            else ()
        ):
            yield Edit(Span(written.end() - len(old), written.end()), name)


def _link_edits(
    snapshot: Snapshot, skill: Skill, name: str, path: str, document: Document
) -> Iterator[Edit]:
    machine, old = snapshot.layout.machine, skill.location.folder_name
    folders = [
        str(machine.path(file).parent)
        for file in (skill.file.real, *(at.path for at in skill.locations))
    ]
    for span in document.body.links:
        written = span.of(document.text)
        for segment in re.finditer(rf"(?<![^/]){re.escape(old)}(?![^/#])", written):
            target = (
                local_target(f"./{written[: segment.end()]}") if local_target(written) else None
            )
            leads_to = str(machine.resolve(target, machine.path(path).parent)) if target else ""
            if any(is_within(leads_to, moved) and is_within(moved, leads_to) for moved in folders):
                yield Edit(Span(span.start + segment.start(), span.start + segment.end()), name)
