"""The files as they would be once some levers are pulled, and what agents would make of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.levers import Change, Lever, Reach
from skillsight_model.hosts.parsers.settings_files import Table
from skillsight_model.machine import Files, Place, relative
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Companion, Skill
from skillsight_model.switching.files.rewriting import rewritten
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot


class Pull(NamedTuple):
    """One change to one file, for one skill in one agent."""

    view: HostView
    skill: Skill
    lever: Lever
    change: Change


class Draft(NamedTuple):
    before: str | None
    """None if there is no such file yet."""
    after: str
    pulls: list[Pull]


class Drafts:
    """The model's `Files`, with the drafts in place of what is on the disk."""

    def __init__(self, files: Files, pulls: Iterable[Pull]) -> None:
        self._files = files
        self.by_path: dict[PurePath, Draft] = {}
        """By real path, as several agents may share a file through links."""
        self.refusals: dict[PurePath, str] = {}
        """By real path, why a file cannot be edited, as a clause."""
        by_path, by_real = defaultdict[PurePath, list[Pull]](list), dict[PurePath, list[Pull]]()
        for pull in pulls:
            by_path[pull.lever.file.path].append(pull)
        for path, own in by_path.items():
            by_real.setdefault(files.real(path), []).extend(own)
        for real, own in by_real.items():
            try:
                self._draft(real, own)
            except ValueError as error:
                self.refusals[real] = str(error)

    def _draft(self, real: PurePath, pulls: list[Pull]) -> None:
        file = pulls[0].lever.file
        before = self._files.text(file.path)
        if before is None and self._files.exists(file.path):
            raise ValueError("it is no UTF-8 text that Skillsight may read")
        start = file.blank if before is None else before
        effective = []

        def change(values: Table) -> None:
            for pull in pulls:  # Most clearings find nothing to clear.
                held = repr(values) if pull.change is pull.lever.clear else None
                pull.change(values)
                if held is None or held != repr(values):
                    effective.append(pull)

        if (after := rewritten(start, file.syntax, change)) != start:
            self.by_path[real] = Draft(before, after, effective)

    def text(self, path: PurePath) -> str | None:
        draft = self.by_path.get(self.real(path))
        return draft.after if draft else self._files.text(path)

    def exists(self, path: PurePath) -> bool:
        return self._files.exists(path) or self.real(path) in self.by_path

    def is_file(self, path: PurePath) -> bool:
        return self._files.is_file(path) or self.real(path) in self.by_path

    def real(self, path: PurePath) -> PurePath:
        return self._files.real(path)

    def folders(self, parent: PurePath, holding: str = "") -> Sequence[str]:
        return self._files.folders(parent, holding)

    def applied_to(self, snapshot: Snapshot) -> Snapshot:
        """The workspace as it would be with these files."""
        if not self.by_path:
            return snapshot
        layout = snapshot.layout

        def anew(view: HostView) -> HostView:
            place = Place(layout.machine, layout.machine.path(view.start), self)
            return view.with_setup(view.host.setup(place))

        views = {start: tuple(map(anew, views)) for start, views in layout.views.items()}
        after = snapshot.with_layout(layout._replace(views=views))
        edited: dict[str, Skill | None] = {}
        for draft in self.by_path.values():
            _, skill, lever, _ = draft.pulls[0]
            if lever.file.reach is Reach.SKILL:
                real = skill.file.real
                edited[real] = _with_file(edited.get(real) or skill, lever.file.path, draft.after)
        return after.changed(edited, after.cut_short)


def _with_file(skill: Skill, path: PurePath, text: str) -> Skill:
    if str(path) == skill.file.real:
        return skill.with_text(skill.file.real, text)
    name = relative(path, type(path)(skill.file.folder))
    return skill.with_companion(Companion(name, str(path), Document(text)))
