"""Explaining one name: every copy of it, and what each agent does with that copy."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from skillsight.operations.last_evals import last_evals
from skillsight.operations.lookup import unknown_skill
from skillsight.operations.session import Session, implements
from skillsight.operations.skills import host_to_wire, location_uris, settings_problems
from skillsight.operations.why_page import named_files, why_page
from skillsight.uris import to_uri
from skillsight_model.hosts import HOSTS
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, counted, listed
from skillsight_model.workspace import cures, explain, listing_words
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.listings import Sees, host_listing, model_sees
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, verdict
from skillsight_model.workspace.view import standing, traits
from skillsight_protocol import skills as wire
from skillsight_protocol.published import Delivery

_LOADED = ("active", "contested")


@implements(wire.WHY)
def why(session: Session, params: wire.WhyParams) -> wire.WhyResult:
    snapshot = session.workspace.with_near_misses(*(HOSTS if params.all else ()))
    name = params.name
    skills = _copies(snapshot, name) or _copies(snapshot, name.lstrip("/$"))
    if not skills:
        raise unknown_skill(snapshot, name)
    evals = last_evals(session, (skill.key for skill in skills))
    copies = tuple(
        evolve(describe_copy(snapshot, skill, params.all), last_eval=evals.get(skill.key))
        for skill in skills
    )
    rows = [row for copy in copies for row in copy.rows]
    who = " ".join(
        filter(
            None,
            (_who_loads(rows) if rows or not snapshot.published else "", _who_receives(copies)),
        )
    )
    result = wire.WhyResult(
        name,
        copies,
        settings_problems(snapshot),
        summary=f"{counted(len(copies), 'copy', 'copies')}. {who}",
        grounds=" ".join(filter(None, (_assumed_models(copies, rows), _grounds(rows)))),
        files=named_files(snapshot.layout, copies),
    )
    return evolve(result, page=why_page(result))


def _copies(snapshot: Snapshot, name: str) -> list[Skill]:
    """A published skill is also found by the name that it has once it is installed."""
    skills = explain.copies(snapshot, name)
    if snapshot.published:
        from skillsight.operations.published import installed_as

        known = {skill.file.real for skill in skills}
        skills += (skill for skill in installed_as(snapshot, name) if skill.file.real not in known)
    return skills


def _who_receives(copies: Sequence[wire.Copy]) -> str:
    if not (own := [delivery for copy in copies for delivery in copy.deliveries]):
        return ""
    from skillsight.operations.published import receivers

    labels = receivers(own)
    return f"It is published for {listed(labels)}." if labels else "No installation delivers it."


def _deliveries(snapshot: Snapshot, skill: Skill) -> tuple[Delivery, ...]:
    if not snapshot.published:
        return ()
    from skillsight.operations.published import deliveries

    return tuple(deliveries(snapshot, skill))


def describe_copy(
    snapshot: Snapshot, skill: Skill, all_hosts: bool = False, with_listings: bool = True
) -> wire.Copy:
    """One copy in the workspace view, and in the view of each agent that counts for it.

    Without listings, it does not say how much of the description a model sees.
    """
    if skill.listed:
        own = standing(snapshot, skill)
        state, explanation = own.state.value, explain.explain_standing(snapshot.layout, skill, own)
        if own.state is State.DROPPED:
            explanation = cures.with_safe_repair(snapshot, skill, explanation)
    else:
        state, explanation = "unlisted", explain.explain_unlisted(skill)
    # An agent that is started here does not reach a package's own root.
    views = snapshot.all_views(skill if skill.listed else None)
    if skill.location.root.plugin_folder and skill.file.real not in snapshot.skills:
        views = ()  # A command that exists only for those who install its plugin.
    shown = {view.host.id for view in views if all_hosts or view.counts_for(skill)}
    # Programs have always found the presumed agents among the verdicts, whoever owns the skill.
    verdicts = [
        _verdict(snapshot, view, skill, with_listings)
        for view in views
        if view.presumed or view.host.id in shown
    ]
    root = skill.location.root
    return wire.Copy(
        name=skill.name,
        key=skill.key,
        description=traits(skill).description,
        uri=to_uri(skill.location.path),
        level=root.level.value,
        source=root.source,
        state=state,
        reason=explanation.reason,
        cure=explanation.cure,
        uris=location_uris(skill),
        verdicts=tuple(verdicts),
        rows=_rows(skill, (judged for judged in verdicts if judged.host.id in shown)),
        deliveries=_deliveries(snapshot, skill),
    )


def _verdict(snapshot: Snapshot, view: HostView, skill: Skill, with_listing: bool) -> wire.Verdict:
    host = host_to_wire(view.host)
    if not (judged := verdict(snapshot, view, skill)):
        unseen = explain.explain_unseen(snapshot.layout, view, skill)
        reason, cure = cures.with_safe_cure(snapshot, view, skill, unseen)
        return wire.Verdict(
            host, view.in_use, "unseen", None, False, reason, cure, Sees.NOTHING.value
        )
    whole = host_listing(snapshot, view) if with_listing and judged.model_visible else None
    sees = model_sees(whole, judged)
    offer = listing_words.explain_offer(snapshot.layout, view, whole, judged)
    return wire.Verdict(
        host,
        view.in_use,
        judged.state.value,
        judged.reading.name,
        sees is not Sees.NOTHING,
        *cures.with_safe_cure(snapshot, view, skill, offer),
        model_sees=sees.value if sees else None,
        model=whole.budget.model if whole and whole.budget else None,
    )


def _rows(skill: Skill, verdicts: Iterable[wire.Verdict]) -> tuple[wire.VerdictRow, ...]:
    """Agents that agree share a row."""
    agreeing: dict[tuple[str, str], list[wire.Verdict]] = {}
    for judged in verdicts:
        reason = judged.reason
        if judged.name not in (None, skill.name) and judged.state != "dropped":
            reason = f"Known as {code(judged.name or '')}. {reason}"
        agreeing.setdefault((judged.state, reason), []).append(judged)
    return tuple(
        wire.VerdictRow(
            tuple(judged.host for judged in group),
            state,
            reason,
            tuple(dict.fromkeys(judged.cure for judged in group if judged.cure)),
        )
        for (state, reason), group in agreeing.items()
    )


def _who_loads(rows: Sequence[wire.VerdictRow]) -> str:
    if loading := _hosts(row for row in rows if row.state in _LOADED):
        return f"Loaded by {listed(HOSTS[host.id].cited for host in loading)}."
    if any(row.state == "unknown" for row in rows):
        return "No agent is known to load it."
    return "No agent loads it when started here." if rows else "No agent is in use."


def _assumed_models(copies: Iterable[wire.Copy], rows: Sequence[wire.VerdictRow]) -> str:
    """For the skills that fit. The reason of one that does not has said it already."""
    shown = _hosts(rows)
    models = {
        f"{code(judged.model)} in {judged.host.label}": None
        for copy in copies
        for judged in copy.verdicts
        if judged.model and judged.model_sees == Sees.FULL and judged.host in shown
    }
    return f"That it fits the listing assumes {listed(models)}." if models else ""


def _grounds(rows: Sequence[wire.VerdictRow]) -> str:
    """What the verdicts rest on, and how to see those of the other agents."""
    hosts, sentences = _hosts(rows), []
    if observed := [host for host in hosts if HOSTS[host.id].observed]:
        versions = listed(f"{host.label} {host.version}" for host in observed)
        sentences.append(f"As observed on {versions}.")
    if others := [host for host in hosts if host not in observed]:
        grounds = listed(f"{host.label} by its {host.evidence}" for host in others)
        sentences.append(f"Not observed: {grounds}.")
    if left_out := len(HOSTS) - len(hosts):
        sentences.append(f"`skillsight why --all` adds {counted(left_out, 'other agent')}.")
    return " ".join(sentences)


def _hosts(rows: Iterable[wire.VerdictRow]) -> list[wire.Host]:
    """In the order of the table of agents."""
    named = {host.id: host for row in rows for host in row.hosts}
    return [named[host_id] for host_id in HOSTS if host_id in named]
