"""What a user is told of switching skills: the files, the effect, and what stays as it is."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath

from attrs import evolve

from skillsight.changes.previews import labelled
from skillsight.operations.effects import effect_lines, effects_to_wire
from skillsight.uris import to_uri
from skillsight.workspace.git_ignores import GitIgnores
from skillsight.workspace.repository import Repository, repository_top
from skillsight_model.callers import caller_warnings
from skillsight_model.hosts import HOSTS
from skillsight_model.hosts.host import Exposure
from skillsight_model.hosts.levers import Extra, Reach
from skillsight_model.switching.drafts import Draft
from skillsight_model.switching.planning import Switching
from skillsight_model.switching.targets import Target, targets_of
from skillsight_model.switching.words import Advice, advise
from skillsight_model.wording import code, first_few, listed
from skillsight_model.workspace.comparison import Difference, Shift, differences
from skillsight_model.workspace.layout import Layout
from skillsight_protocol import switching as wire
from skillsight_protocol.changes import Choice, Preview
from skillsight_protocol.errors import ErrorCode, SkillsightError

_NAMED_SKILLS = 5
_SHOWN_WARNINGS = 20
_CHOICES = {
    Extra.WHOLE_PLUGIN: Choice("Switch the Whole Plugin…", {"plugin": True}),
    Extra.EDIT_SKILL: Choice("Edit the Skill Itself…", {"editSkill": True}),
}
_UNCONFIRMED = {"confirmed": False, "token": None}


class SwitchNotes:
    """The fields of a `SwitchReport`, and the lines that say the same in a preview."""

    def __init__(self, switching: Switching, host_id: str | None) -> None:
        self._switching, self._layout = switching, switching.before.layout
        views = switching.before.all_views()
        hosts = {view.host.id for view in views if view.in_use or view.host.id == host_id}
        self._differences = [
            found
            for found in differences(switching.before, switching.after, hosts)
            if not _is_only_a_flag(found)
        ]
        self.effects = effects_to_wire(self._differences)
        drafts = switching.drafts.by_path
        self.files = tuple(_to_wire(self._layout, path, draft) for path, draft in drafts.items())
        self.warnings = (*self._callers(), *self._namesakes(host_id), *self._uncallable())
        grouped: dict[tuple[str, Advice], list[str]] = {}
        for miss in (misses := switching.misses):
            key = miss.target.view.host.id, advise(switching, miss)
            grouped.setdefault(key, []).append(miss.target.name)
        self.left = tuple(
            wire.Unswitched(host, tuple(dict.fromkeys(names)), advice.reason, advice.cure)
            for (host, advice), names in grouped.items()
        )
        self.is_all_left = bool(misses) and len(misses) == len(switching.targets)
        extras = dict.fromkeys(extra for _, advice in grouped for extra in advice.extras)
        self.choices = tuple(
            evolve(_CHOICES[extra], params=_CHOICES[extra].params | _UNCONFIRMED)
            for extra in extras
        )

    @property
    def text(self) -> str:
        drafts = self._switching.drafts.by_path
        notes = (pull.lever.note for draft in drafts.values() for pull in draft.pulls)
        more = len(self.warnings) - _SHOWN_WARNINGS
        return "".join(
            (
                *(labelled("scope", line) for line in self._reaches()),
                effect_lines(self._differences, intended_harm=True),
                *(labelled("note", note) for note in dict.fromkeys(notes) if note),
                *(labelled("note", note) for note in self._only_hidden()),
                *(labelled("warning", warning) for warning in self.warnings[:_SHOWN_WARNINGS]),
                labelled("warning", f"And {more:,} more.") if more > 0 else "",
                *(labelled("left", f"{_stays(left)} {left.cure}") for left in self.left),
            )
        )

    def with_choices(self, preview: Preview | None) -> Preview | None:
        return preview and evolve(preview, choices=(*preview.choices, *self.choices))

    def as_error(self, preview: Preview | None) -> SkillsightError:
        hint = " ".join(dict.fromkeys(left.cure for left in self.left)).strip()
        message = " ".join(map(_stays, self.left))
        return SkillsightError(ErrorCode.UNAVAILABLE, message, hint, preview)

    def _reaches(self) -> Iterator[str]:
        """A line for each file, but one for all of the skills' own files that are alike."""
        shown: dict[tuple[str, str, str], list[str]] = {}
        for (path, draft), file in zip(
            self._switching.drafts.by_path.items(), self.files, strict=True
        ):
            agents = listed(HOSTS[host].cited for host in file.hosts)
            where = "in all your projects" if file.everywhere else "in this project"
            key = agents, where, _sharing(file, draft.pulls[0].lever.file.reach)
            shown.setdefault(key, []).append(code(self._layout.show(str(path)), 200))
        for (agents, where, sharing), paths in shown.items():
            yield f"{agents}, {where}: {first_few(paths, _NAMED_SKILLS)}. {sharing}"

    def _only_hidden(self) -> Iterator[str]:
        for agent, names in _by_agent(self._switching.only_hidden):
            yield (
                f"{agent} cannot turn a skill off. Its model does not see {names}, but a call by "
                "name still works."
            )

    def _callers(self) -> list[str]:
        switching = self._switching
        if (exposure := switching.wish.exposure) is Exposure.ON:
            return []
        drafts = switching.drafts.by_path.values()
        pulled = {pull.skill for draft in drafts for pull in draft.pulls}
        going = [target for target in switching.targets if target.skill in pulled]
        # A whole plugin takes skills with it that nobody has named.
        lost = [at.before for at in self._differences if at.before and at.shift.is_harm]
        pairs = [(at.skill, at.judged) for at in going] + [(at.skill, at.verdict) for at in lost]
        names = {name for skill, judged in pairs for name in (skill.name, judged.reading.name)}
        warnings = caller_warnings(switching.after, (skill for skill, _ in pairs), names)
        ending = " A model may be unable to follow that." * (exposure is Exposure.HIDDEN)
        return [warning + ending for warning in warnings]

    def _uncallable(self) -> Iterator[str]:
        if self._switching.wish.exposure is Exposure.HIDDEN and self.files:
            targets = (at for at in self._switching.targets if not at.judged.reading.user_invocable)
            for agent, names in _by_agent(targets):
                yield f"In {agent} only the model can call {names}, so after this nobody can."

    def _namesakes(self, host_id: str | None) -> Iterator[str]:
        """Of the copies that were not named, those that go with them and those that stay."""
        switching = self._switching
        if switching.wish.exposure is Exposure.ON or not self.files:
            return
        named = {target.skill for target in switching.targets}
        others = {
            other
            for skill in named
            for other in switching.before.called(skill.name)
            if other.name == skill.name and other not in named
        }
        for other in targets_of(switching.before, sorted(others, key=lambda at: at.path), host_id):
            now, agent = other.judged_in(switching.after), other.view.host.cited
            path = code(self._layout.show(other.skill.path), 200)
            if now.model_visible:
                yield f"{agent} still offers {code(now.reading.name)}, from {path}."
            elif now.switch and now.switch != other.judged.switch:
                yield f"{agent} goes by the name, so this also holds for {path}."


def _is_only_a_flag(found: Difference) -> bool:
    """To an agent that ignores it, a flag in a skill's file is no other instruction."""
    reals = {outcome and outcome.skill.file.real for outcome in (found.before, found.after)}
    return found.shift is Shift.REWORDED and len(reals) == 1


def _to_wire(layout: Layout, real: PurePath, draft: Draft) -> wire.SwitchedFile:
    hosts = tuple(dict.fromkeys(pull.view.host.id for pull in draft.pulls))
    reaches = {pull.lever.file.reach for pull in draft.pulls}
    is_at_home = str(layout.machine.home) in layout.projects
    in_project = layout.in_project(str(real)) and not is_at_home and Reach.USER not in reaches
    everywhere = Reach.USER in reaches or (Reach.SKILL in reaches and not in_project)
    is_shared = in_project and _is_passed_on(layout, real, reaches)
    return wire.SwitchedFile(to_uri(str(real)), hosts, is_shared, everywhere)


def _is_passed_on(layout: Layout, path: PurePath, reaches: set[Reach]) -> bool:
    if (top := repository_top(str(path.parent))) is None:
        return Reach.LOCAL not in reaches
    is_ignored = GitIgnores(path.parent, layout.machine).ignores(path)
    return not is_ignored or Repository(top).tracks(str(path), False)


def _sharing(file: wire.SwitchedFile, reach: Reach) -> str:
    if not file.shared:
        return "Teammates do not get it."
    if reach is Reach.LOCAL:
        return "It is meant for you alone, but git does not ignore it."
    return "Teammates get it once you commit it."


def _by_agent(targets: Iterable[Target]) -> Iterator[tuple[str, str]]:
    names: dict[str, list[str]] = {}
    for target in targets:
        names.setdefault(target.view.host.cited, []).append(target.name)
    return ((agent, _few(own)) for agent, own in names.items())


def _stays(left: wire.Unswitched) -> str:
    return f"{HOSTS[left.host].cited} is left as it is for {_few(left.names)}. {left.reason}"


def _few(names: Iterable[str]) -> str:
    return first_few([code(name) for name in sorted(set(names))], _NAMED_SKILLS)
