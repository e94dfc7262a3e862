"""Turning skills off and on in the agents' own settings, and hiding them from the model."""

from collections.abc import Iterator
from pathlib import Path

from attrs import asdict, evolve

from skillsight.changes.plans import plan_change
from skillsight.changes.steps import Remove, Step, Write
from skillsight.operations.changing import propose
from skillsight.operations.lookup import unknown_skill
from skillsight.operations.session import Session, implements, require_known
from skillsight.operations.switch_report import SwitchNotes
from skillsight.workspace.disk import DiskFiles
from skillsight.workspace.use_logs import all_usage
from skillsight_model.hosts import HOSTS
from skillsight_model.hosts.host import Exposure
from skillsight_model.hosts.levers import Extra, Reach
from skillsight_model.status.uses import unused
from skillsight_model.switching.planning import Switching, Wish
from skillsight_model.switching.targets import Target, skills_meant, targets_of, whole_plugins
from skillsight_model.wording import code, counted, listed
from skillsight_model.workspace.explain import copies
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import switching as wire
from skillsight_protocol.changes import Preview
from skillsight_protocol.errors import ErrorCode, SkillsightError

_NAMES_IN_A_TITLE = 3
_VERBS = {Exposure.OFF: "Disable", Exposure.HIDDEN: "Hide", Exposure.ON: "Enable"}


@implements(wire.DISABLE)
def disable(session: Session, params: wire.SwitchParams) -> wire.SwitchReport:
    return _switch_named(session, params, Exposure.OFF)


@implements(wire.ENABLE)
def enable(session: Session, params: wire.SwitchParams) -> wire.SwitchReport:
    return _switch_named(session, params, Exposure.ON)


@implements(wire.HIDE)
def hide(session: Session, params: wire.HideParams) -> wire.SwitchReport:
    if not params.unused:
        return _switch_named(session, params, Exposure.HIDDEN)
    if params.names:
        message = "Names and `--unused` do not go together."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, "Leave out one of them.")
    snapshot = _surveyed(session, params)
    targets = _unused(snapshot, params.host)
    wish = _wish(params, Exposure.HIDDEN)._replace(idle_plugins=whole_plugins(snapshot, targets))
    switching = Switching(snapshot, DiskFiles(snapshot.layout.guarded), wish, targets)
    return _propose(session, params, switching, "the unused skills")


def _switch_named(
    session: Session, params: wire.SwitchParams, exposure: Exposure
) -> wire.SwitchReport:
    if not params.names:
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "No skill is named.", "Name one or more.")
    snapshot = _surveyed(session, params)
    words = list(dict.fromkeys(word.lstrip("/$") for word in params.names))
    named = (target for word in words for target in _named(snapshot, word, params.host))
    targets = list({(target.view.host.id, target.skill): target for target in named}.values())
    files = DiskFiles(snapshot.layout.guarded)
    switching = Switching(snapshot, files, _wish(params, exposure), targets)
    few = len(words) <= _NAMES_IN_A_TITLE
    what = listed(map(code, words)) if few else counted(len(words), "skill")
    return _propose(session, params, switching, what)


def _surveyed(session: Session, params: wire.SwitchParams) -> Snapshot:
    require_known(params.host, HOSTS, "an agent")
    session.workspace.with_hosts(params.host)
    return session.workspace.survey()


def _wish(params: wire.SwitchParams, exposure: Exposure) -> Wish:
    asked = {Extra.WHOLE_PLUGIN: params.plugin, Extra.EDIT_SKILL: params.edit_skill}
    extras = [extra for extra in asked if asked[extra]]
    return Wish(exposure, Reach(params.scope) if params.scope else None, extras)


def _named(snapshot: Snapshot, word: str, host_id: str | None) -> list[Target]:
    if not (skills := skills_meant(snapshot, word) or copies(snapshot, word)):
        raise unknown_skill(snapshot, word)
    if targets := targets_of(snapshot, skills, host_id):
        return targets
    who = f"{HOSTS[host_id].label} does not find" if host_id else "No agent in use finds"
    hint = f"See {code(f'skillsight why {word}', 200)}"
    hint += "." if host_id else ", or name an agent with `--host`."
    if all(skill.group for skill in skills):
        hint = f"It is Skillsight's own. Run {code(f'skillsight mode --disable {word}', 200)}."
    message = f"{who} {code(word)}, so there is nothing to switch."
    raise SkillsightError(ErrorCode.UNAVAILABLE, message, hint)


def _unused(snapshot: Snapshot, host_id: str | None) -> list[Target]:
    records = all_usage(snapshot)
    views = [
        view
        for view in snapshot.all_views()
        if view.host.id in records and (view.host.id == host_id if host_id else view.in_use)
    ]
    if not views:
        who = f"{HOSTS[host_id].label} has no" if host_id else "No agent in use has a"
        message = f"{who} record of using skills, so it is not known which are unused."
        raise SkillsightError(ErrorCode.UNAVAILABLE, message, "Name the skills to hide.")
    targets = (Target(view, *pair) for view in views for pair in unused(snapshot, view, records))
    # To hide a skill that only the model can call would be to turn it off.
    return [target for target in targets if target.judged.reading.user_invocable]


def _propose(
    session: Session, params: wire.SwitchParams, switching: Switching, what: str
) -> wire.SwitchReport:
    verb = _VERBS[switching.wish.exposure]
    title = f"{verb} {what}" + (f" in {HOSTS[params.host].label}" if params.host else "")
    plan = plan_change(switching.before.layout, title, _steps(switching))
    notes = SwitchNotes(switching, params.host)
    if not plan.steps and notes.is_all_left:
        other_ways = Preview(title, f"{title}\n{notes.text}", "", None, notes.choices)
        raise notes.as_error(other_ways if notes.choices else None)
    try:
        report = propose(session, plan, params, verb, notes.text)
    except SkillsightError as error:
        error.preview = notes.with_choices(error.preview)
        raise
    return wire.SwitchReport(
        **asdict(evolve(report, preview=notes.with_choices(report.preview)), recurse=False),
        files=notes.files,
        effects=notes.effects,
        left=notes.left,
        warnings=notes.warnings,
    )


def _steps(switching: Switching) -> Iterator[Step]:
    for before, after, pulls in switching.drafts.by_path.values():
        file = pulls[0].lever.file
        is_of_skill = file.reach is Reach.SKILL
        if is_of_skill and not after:
            yield Remove(Path(file.path))
        else:
            based_on = None if before is None else before.encode()
            yield Write(Path(file.path), after.encode(), based_on=based_on, private=not is_of_skill)
