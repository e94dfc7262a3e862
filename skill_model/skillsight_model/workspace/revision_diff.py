"""What a change does to each agent, for those who work in a repository or install from it."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts import skills_package
from skillsight_model.hosts.host import Host
from skillsight_model.machine import relative
from skillsight_model.skills.skill import Skill
from skillsight_model.workspace.comparison import (
    Difference,
    Outcome,
    outcomes,
    shift_between,
    strongest_outcomes,
)
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.listings import HostListing, host_listing
from skillsight_model.workspace.publication import is_for_own_use
from skillsight_model.workspace.published import as_installed, channels, shipments
from skillsight_model.workspace.snapshot import Snapshot

HERE = "."


class Audience(NamedTuple):
    """One agent, and where it gets its skills from."""

    host_id: str
    folder: str = HERE
    """Where it is started, from the workspace folder."""
    is_published: bool = False
    """Whether it installs them from the repository instead."""


class Growth(NamedTuple):
    """The characters that a listing needs."""

    before: int
    after: int
    budget: int | None


class Impact(NamedTuple):
    audience: Audience
    host: Host
    differences: list[Difference]
    growth: Growth | None


class _Side(NamedTuple):
    """What one audience has at one commit."""

    host: Host
    outcomes: dict[str, Outcome]
    listing: HostListing | None
    counts_for: Callable[[Skill | None], bool]
    """Whether to speak of a skill to this audience; with None, of its listing alone."""


_Sides = dict[Audience, _Side]


def impacts(before: Snapshot, after: Snapshot, only: str | None = None) -> list[Impact]:
    """For each audience that notices anything. Without `only`, for the agents that count."""
    installers = {way.host.id: way.host for side in (before, after) for way in channels(side, only)}
    old, new = (
        _working_in(side, only) | _installing_from(side, installers, only)
        for side in (before, after)
    )
    audiences = sorted(new | old, key=lambda key: (key.is_published, key.folder))
    found = [_impact(audience, old.get(audience), new.get(audience)) for audience in audiences]
    if not only:
        found = [_without_echoes(impact, found, installers) for impact in found]
    return [impact for impact in found if impact.differences or impact.growth]


def _working_in(snapshot: Snapshot, only: str | None) -> _Sides:
    layout, sides = snapshot.layout, {}
    for start, views in layout.views.items():
        folder = relative(PurePath(start), layout.folders[0])
        for view in (view for view in views if only in (None, view.host.id)):
            own = {
                name: outcome
                for name, outcome in outcomes(snapshot, view).items()
                if folder == HERE or outcome.verdict.location.root.start == start
            }
            listing = host_listing(snapshot, view) if folder == HERE else None
            counts_for = _always if only or view.in_use else partial(_is_presumed_for, view)
            sides[Audience(view.host.id, folder)] = _Side(view.host, own, listing, counts_for)
    return sides


def _installing_from(
    snapshot: Snapshot, installers: Mapping[str, Host], only: str | None
) -> _Sides:
    """Each agent that has plugins here, `npx skills`, and the agents that get skills from that."""
    sides, views = {}, {view.host.id: view for view in snapshot.all_views()}
    for host_id, host in installers.items():
        shipped = [it for it in shipments(snapshot, only) if it.channel.host.id == host_id]
        # The skills with which people work on the repository have been spoken of.
        offered = [it for it in shipped if not is_for_own_use(it.channel, it.parcel)]
        has_view = shipped and host_id in views
        listing = host_listing(*as_installed(snapshot, host_id)) if has_view else None
        own = strongest_outcomes([(it.skill, it.verdict) for it in offered], listing)
        sides[Audience(host_id, is_published=True)] = _Side(host, own, listing, _always)
    for host_id, view in views.items() if installers else ():
        if host_id not in installers and (host_id == only if only else view.counts_for(None)):
            installed, its_view = as_installed(snapshot, host_id)
            offered_files = {
                it.skill.file.real
                for it in shipments(snapshot, host_id)
                if not is_for_own_use(it.channel, it.parcel)
            }
            own = {
                name: outcome
                for name, outcome in outcomes(installed, its_view).items()
                if outcome.skill.file.real in offered_files
            }
            listing = host_listing(installed, its_view) if only else None
            sides[Audience(host_id, is_published=True)] = _Side(view.host, own, listing, _always)
    return sides if only is None else {key: it for key, it in sides.items() if key.host_id == only}


def _always(skill: Skill | None) -> bool:
    return True


def _is_presumed_for(view: HostView, skill: Skill | None) -> bool:
    return skill is not None and view.counts_for(skill)


def _impact(audience: Audience, old: _Side | None, new: _Side | None) -> Impact:
    sides = [side for side in (old, new) if side]
    host, was, now = sides[0].host, old.outcomes if old else {}, new.outcomes if new else {}
    found = [
        Difference(host, name, shift, was.get(name), now.get(name))
        for name in sorted(was.keys() | now.keys())
        if (shift := shift_between(was.get(name), now.get(name)))
        and any(
            side.counts_for(it[name].skill) for side in sides for it in (was, now) if name in it
        )
    ]
    growth = None
    if old and new and (found or old.counts_for(None) or new.counts_for(None)):
        growth = _growth(old.listing, new.listing)
    return Impact(audience, host, found, growth)


def _growth(was: HostListing | None, now: HostListing | None) -> Growth | None:
    if not (was and now) or was.wanted == now.wanted:
        return None
    return Growth(was.wanted, now.wanted, now.budget.characters if now.budget else None)


def _without_echoes(impact: Impact, every: list[Impact], installers: Collection[str]) -> Impact:
    """An agent that gets its skills from `npx skills` is named only where it fares otherwise."""
    if not impact.audience.is_published or impact.host.id in installers:
        return impact
    said = {
        (difference.name, difference.shift)
        for other in every
        if other.host.id == skills_package.HOST.id
        for difference in other.differences
    }
    own = [it for it in impact.differences if it.shift.is_harm or (it.name, it.shift) not in said]
    return impact._replace(differences=own)
