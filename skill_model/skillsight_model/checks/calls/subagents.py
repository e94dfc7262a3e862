"""The skills that a subagent asks to have preloaded, and does not get."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model import limits
from skillsight_model.findings import Finding, Related
from skillsight_model.hosts.host import Exposure
from skillsight_model.rules import Severity
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill, stem
from skillsight_model.text import Edit, Fix, Span
from skillsight_model.wording import code, nearest
from skillsight_model.workspace.explain import home_for
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, Verdict, verdicts

_Offer = tuple[Skill, Verdict]


class Subagent(NamedTuple):
    """A file that defines a subagent."""

    path: str
    view: HostView
    is_published: bool = False
    """Whether it is in a plugin, and so meets other skills than the project's."""


def skills_not_preloaded(
    snapshot: Snapshot, subagent: Subagent, document: Document
) -> Iterator[Finding]:
    view = subagent.view
    built_in = view.setup.commands.replaced
    for span in list(view.host.preloads(document))[: limits.PLACES_OF_A_KIND]:
        name, by_name = span.of(document.text), _offers(snapshot, subagent)
        offers = by_name.get(name, [])
        if "/" in name and not _has_preloaded(by_name.get(_bare(name), [])):
            offers = by_name.get(_bare(name), [])  # The right name would not help.
        if _has_preloaded(offers):
            continue
        if offers:
            yield _withheld(snapshot, span, name, offers[0])
        elif name not in built_in and not _is_of_unknown_plugin(snapshot, subagent, name):
            yield _missing(snapshot, subagent, span, name)


def _offers(snapshot: Snapshot, subagent: Subagent) -> dict[str, list[_Offer]]:
    """The skills that it can ask for, by each name that they answer to."""

    def by_name() -> dict[str, list[_Offer]]:
        offers: dict[str, list[_Offer]] = {}
        find = _published if subagent.is_published else verdicts
        for skill, verdict in find(snapshot, subagent.view):
            names = {verdict.reading.name, verdict.reading.second_name} - {""}
            for name in () if verdict.state is State.SHADOWED else {*names, *map(stem, names)}:
                offers.setdefault(name, []).append((skill, verdict))
        return offers

    return snapshot.once((_offers, subagent.view.key, subagent.is_published), by_name)


def _published(snapshot: Snapshot, view: HostView) -> Iterator[_Offer]:
    """Whoever installs one of the repository's plugins may have its others too."""
    from skillsight_model.workspace.published import shipments

    for shipment in shipments(snapshot):
        if shipment.channel.host.id == view.host.id:
            yield shipment.skill, shipment.verdict


def _bare(name: str) -> str:
    """Authors also write a skill's path, or `/name`."""
    return re.sub(r"^.*[/:]", "", name.removesuffix("/SKILL.md").rstrip("/"))


def _has_preloaded(offers: list[_Offer]) -> bool:
    return any(_is_preloaded(verdict) for _, verdict in offers)


def _is_preloaded(verdict: Verdict) -> bool:
    """A subagent gets only what the model may call."""
    is_hidden = verdict.reading.hidden or verdict.exposure is Exposure.HIDDEN
    return verdict.state is State.UNKNOWN or (verdict.loaded and not is_hidden)


def _is_of_unknown_plugin(snapshot: Snapshot, subagent: Subagent, name: str) -> bool:
    """A plugin that is not here, as on a CI machine, may have any skill."""
    prefix = f"{name.partition(':')[0]}:"
    return ":" in name and not any(
        known.startswith(prefix) for known in _offers(snapshot, subagent)
    )


def _withheld(snapshot: Snapshot, span: Span, name: str, offer: _Offer) -> Finding:
    skill, verdict = offer
    why, cure = verdict.reading.hidden or verdict.reading.off, "Change that, or remove the entry."
    if not why and verdict.switch:
        why = f"{code(snapshot.layout.show(verdict.switch.file), 200)} keeps it from the model"
    elif not why:
        why, cure = (
            "it does not load that skill",
            f"{code(f'skillsight why {skill.name}')} says why.",
        )
    message = (
        f"{verdict.host.cited} does not preload {code(name)}, since {why}. The subagent starts "
        f"without it. {cure}"
    )
    related = Related(skill.document, skill.path, skill.name_span, "The skill")
    return Finding(span, Severity.WARNING, message, (verdict.host.id,), related=(related,))


def _missing(snapshot: Snapshot, subagent: Subagent, span: Span, name: str) -> Finding:
    view, layout, offers = subagent.view, snapshot.layout, _offers(snapshot, subagent)
    cure, fix = "Add the skill, or remove the entry.", None
    bare = _bare(name)
    elsewhere = [skill for skill in snapshot.called(name) if not skill.group]
    if meant := bare if bare in offers else nearest(bare, offers, edits=1 + (len(bare) > 8)):
        is_safe = meant.lower() == name.lower().lstrip("/")
        cure, fix = f"Write {code(meant)}.", Fix(f"Write {meant}", (Edit(span, meant),), is_safe)
    elif elsewhere and not subagent.is_published:
        found, root = layout.show(elsewhere[0].path), home_for(layout, view, elsewhere[0])
        cure = (
            f"It does not read {code(found, 200)}. Link that into {code(layout.show(root), 200)}."
        )
    where = "in this repository's plugins" if subagent.is_published else f"in {view.host.cited}"
    message = (
        f"No skill is called {code(name)} {where}, so the subagent starts without it, and nothing "
        f"says so. {cure}"
    )
    return Finding(span, Severity.WARNING, message, (view.host.id,), fix)
