"""Choosing a lever for each skill in each agent. None is kept until it has been seen to work."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from skillsight_model.hosts.host import Exposure
from skillsight_model.hosts.levers import Extra, Lever, Reach, Switchable, Switchboard, field_lever
from skillsight_model.machine import Files, Place
from skillsight_model.skills.roots import Level
from skillsight_model.switching.drafts import Drafts, Pull
from skillsight_model.switching.targets import Target
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, Verdict

_HIDING_FIELD = "disable-model-invocation"
_NEAR_FIRST = (Reach.LOCAL, Reach.PROJECT, Reach.USER, Reach.SKILL)
_WIDE_FIRST = (Reach.USER, Reach.LOCAL, Reach.PROJECT, Reach.SKILL)


class Wish(NamedTuple):
    exposure: Exposure
    reach: Reach | None = None
    """By default the one that suits where each skill lies."""
    extras: Collection[Extra] = ()
    idle_plugins: Collection[tuple[str, str]] = ()
    """By agent and id, the plugins that may go off whole where their skills cannot be hidden."""

    def can_spare_plugin(self, target: Target) -> bool:
        return self.exposure is Exposure.OFF or target.plugin in self.idle_plugins


class Miss(NamedTuple):
    """A target that is not, or not fully, as wished."""

    target: Target
    levers: Sequence[Lever]
    """All that the agent has for it."""
    tried: Lever | None = None
    """The first one that was pulled in vain."""
    outcome: Verdict | None = None
    """What the agent would have made of that."""
    refusal: str = ""
    """Why that lever's file cannot be edited, as a clause."""


def is_at(judged: Verdict, exposure: Exposure) -> bool:
    """Whether a skill is on, or else at least as far from its model as `exposure`."""
    # A broken skill is dropped, whatever else stops it.
    is_stopped = State.DISABLED in (judged.state, judged.gate and judged.gate.state)
    is_off = (is_stopped and not judged.awaits_trust) or judged.exposure is Exposure.OFF
    is_hidden = judged.exposure is Exposure.HIDDEN or bool(judged.reading.hidden)
    if exposure is Exposure.ON:
        return not (is_off or is_hidden) and judged.exposure is Exposure.ON
    return is_off or (is_hidden and exposure is Exposure.HIDDEN)


class Switching:
    """The edits that bring skills as near to a wish as their agents allow."""

    def __init__(
        self, snapshot: Snapshot, files: Files, wish: Wish, targets: Sequence[Target]
    ) -> None:
        self.before = self.after = snapshot
        self.wish, self.targets, self.drafts = wish, targets, Drafts(files, ())
        self.only_hidden: list[Target] = []
        """Those that should be off, in agents that can do no more than hide them."""
        self._files, self._pulls, self._misses = files, list[Pull](), list[Miss]()
        self._boards: dict[tuple[str, str], Switchboard] = {}
        if wish.exposure is Exposure.ON:
            self._clear()
        # A switch for all projects may serve the project's own copy too, so those come first.
        for in_project in (False, True):
            own = (target for target in targets if _is_of_project(target) is in_project)
            self._pull([target for target in own if not self._is_served(target)])

    @property
    def misses(self) -> list[Miss]:
        """Without those that another target's lever has served after all."""
        return [miss for miss in self._misses if not self._is_served(miss.target)]

    def _is_served(self, target: Target) -> bool:
        return is_at(target.judged_in(self.after), self.wish.exposure)

    def _clear(self) -> None:
        stopped = (at for at in self.targets if at.judged.awaits_trust or not self._is_served(at))
        self._keep(
            [
                Pull(target.view, target.skill, lever, lever.clear)
                for target in stopped
                for lever in self._allowed(target)
            ]
        )

    def _pull(self, targets: Sequence[Target]) -> None:
        """Each round tries the next lever for all the targets that the last one left."""
        pending, wished = [], self.wish.exposure
        for target in targets:
            exposure, levers = self._choices(target, wished)
            is_lesser = (wished, exposure) == (Exposure.OFF, Exposure.HIDDEN)
            if is_lesser and is_at(target.judged_in(self.after), exposure):
                self.only_hidden.append(target)
            elif levers:
                pending.append(_Attempt(target, exposure, levers, is_lesser))
            else:
                self._misses.append(Miss(target, self.levers(target)))
        while pending:
            pending = self._try(pending)

    def _try(self, attempts: Sequence["_Attempt"]) -> list["_Attempt"]:
        drafts = Drafts(self._files, (*self._pulls, *(attempt.pull for attempt in attempts)))
        after, worked, further = drafts.applied_to(self.before), [], []
        for attempt in attempts:
            target, exposure, (lever, *others), is_lesser, miss = attempt
            outcome = target.judged_in(after)
            refusal = drafts.refusals.get(self._files.real(lever.file.path), "")
            # Without trust the agent may read no switch, so it cannot be seen whether one works.
            if not refusal and (is_at(outcome, exposure) or outcome.awaits_trust):
                worked.append(attempt.pull)
                self.only_hidden += [target] * is_lesser
                continue
            miss = miss or Miss(target, self.levers(target), lever, outcome, refusal)
            # A broken file is for the user to mend. It is no reason to write to a wider one.
            is_ignored = outcome.idle_switch and outcome.idle_switch.file == str(lever.file.path)
            if others and not (refusal or is_ignored):
                further.append(attempt._replace(levers=others, miss=miss))
            else:
                self._misses.append(miss)
        if len(worked) == len(attempts):
            self._pulls, self.drafts, self.after = [*self._pulls, *worked], drafts, after
        elif worked:
            self._keep(worked)
        return further

    def _keep(self, pulls: Sequence[Pull]) -> None:
        self._pulls += pulls
        self.drafts = Drafts(self._files, self._pulls)
        self.after = self.drafts.applied_to(self.before)

    def _choices(self, target: Target, exposure: Exposure) -> tuple[Exposure, list[Lever]]:
        """The levers to try, best first. Where none turns a skill off, hiding it is next best."""
        allowed = self._allowed(target)
        levers = [lever for lever in allowed if exposure in lever.positions]
        if levers or exposure is Exposure.ON:
            return exposure, levers
        if exposure is Exposure.OFF:
            return Exposure.HIDDEN, [at for at in allowed if Exposure.HIDDEN in at.positions]
        may_go = self.wish.can_spare_plugin(target)
        return Exposure.OFF, [at for at in allowed if at.extra is Extra.WHOLE_PLUGIN and may_go]

    def _allowed(self, target: Target) -> list[Lever]:
        order = _NEAR_FIRST if _is_of_project(target) else _WIDE_FIRST
        levers = (
            lever
            for lever in self.levers(target)
            if lever.extra in (None, *self.wish.extras) and self._has_wished_reach(lever)
        )
        return sorted(levers, key=lambda lever: order.index(lever.file.reach))

    def _has_wished_reach(self, lever: Lever) -> bool:
        is_asked_for = lever.extra is Extra.EDIT_SKILL
        return is_asked_for or self.wish.reach in (None, lever.file.reach)

    def levers(self, target: Target) -> list[Lever]:
        view, skill, judged = target
        name = judged.reading.name
        switchable = Switchable(
            # Where namesakes meet, an agent may put the bundle before the name that it switches.
            name.removeprefix(f"{judged.bundle}:") if judged.bundle else name,
            judged.location,
            skill.file,
            judged.location.root.plugin_id,
        )
        return [*self._board(view)(switchable), *_own_levers(view, switchable)]

    def _board(self, view: HostView) -> Switchboard:
        key, machine = (view.host.id, view.start), self.before.layout.machine
        if not view.host.switchboard:
            return lambda skill: ()
        if key not in self._boards:
            module = __import__(view.host.switchboard, fromlist=["switchboard"])
            place = Place(machine, machine.path(view.start), self._files)
            self._boards[key] = module.switchboard(place)
        return self._boards[key]


class _Attempt(NamedTuple):
    target: Target
    exposure: Exposure
    levers: Sequence[Lever]
    """The one to try now, and those to fall back on."""
    is_lesser: bool
    miss: Miss | None = None

    @property
    def pull(self) -> Pull:
        lever = self.levers[0]
        return Pull(self.target.view, self.target.skill, lever, lever.positions[self.exposure])


def _is_of_project(target: Target) -> bool:
    return target.judged.location.root.level is Level.PROJECT


def _own_levers(view: HostView, skill: Switchable) -> Iterator[Lever]:
    """A plugin's next update would take back an edit of its files."""
    if _HIDING_FIELD in view.host.fields and not skill.plugin:
        yield field_lever(skill, _HIDING_FIELD, Exposure.HIDDEN)
