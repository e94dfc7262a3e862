"""One picture of all skills in all agents."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

from skillsight.operations.last_evals import last_evals
from skillsight.operations.lookup import require_host_for_model
from skillsight.operations.session import Session, implements
from skillsight.operations.status_cures import cure_to_wire
from skillsight.operations.status_hosts import grounds, host_status, problems
from skillsight.operations.status_order import most_urgent_first
from skillsight.uris import to_uri
from skillsight.workspace.use_logs import read_records
from skillsight_model.hosts.usage import Usage
from skillsight_model.status.advice import Adviser
from skillsight_model.status.alike import Alike, alike_rows
from skillsight_model.status.cells import Cell
from skillsight_model.status.doubles import Double, doubles
from skillsight_model.status.remedy import Remedy
from skillsight_model.status.rows import (
    WORST_FIRST,
    Copy,
    Row,
    agents_to_show,
    copies_by_name,
    headline,
    row_of,
    use_of,
)
from skillsight_model.status.uses import use_in
from skillsight_model.wording import counted, listed
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import status as wire


@implements(wire.STATUS)
def status(session: Session, params: wire.StatusParams) -> wire.StatusResult:
    require_host_for_model(params.host, params.model)
    session.workspace.with_hosts(params.host)
    snapshot = session.workspace.with_published()
    records = read_records(snapshot, params.host)
    # An editor asks after every change, and most changes leave the snapshot as it was.
    known: dict[wire.StatusParams, tuple[object, wire.StatusResult]] = snapshot.once(status, dict)
    if params not in known or known[params][0] != records:
        assumed = _with_model(snapshot, params)
        views = agents_to_show(assumed, params.host)
        picture = _Picture(assumed, views, records).draw(session.workspace.give_way)
        if snapshot.published:
            from skillsight.operations.status_published import with_published

            picture = with_published(picture, snapshot, params.host)
        known[params] = records, picture
    return _with_last_evals(session, known[params][1])


def _with_last_evals(session: Session, result: wire.StatusResult) -> wire.StatusResult:
    """They come from the store, which changes without the snapshot."""
    evals = last_evals(session, (copy.key for row in result.skills for copy in row.copies))
    if not evals:
        return result
    rows = (
        row._replace(last_eval=next(filter(None, (evals.get(it.key) for it in row.copies)), None))
        for row in result.skills
    )
    return result._replace(skills=tuple(rows))


def _with_model(snapshot: Snapshot, params: wire.StatusParams) -> Snapshot:
    if not (params.host and params.model):
        return snapshot
    layout = snapshot.layout
    settings = layout.settings._replace(
        models={**layout.settings.models, params.host: params.model}
    )
    return snapshot.with_layout(layout._replace(settings=settings))


class _Picture:
    def __init__(
        self, snapshot: Snapshot, views: Sequence[HostView], records: Mapping[str, Usage]
    ) -> None:
        self._snapshot, self._views, self._all_records = snapshot, views, records
        self._records = {host_id: usage for host_id, usage in records.items() if usage.uses}
        self._adviser = Adviser(snapshot, views, self._records)
        self._show_root = cache(snapshot.layout.show)

    def draw(self, give_way: Callable[[], None]) -> wire.StatusResult:
        """`give_way` is called between the skills."""
        rows = sorted(
            self._rows(give_way), key=lambda row: (WORST_FIRST.index(row.health), row.name)
        )
        skills = []
        for row in rows:
            give_way()
            skills.append(self._skill(row))
        twice = doubles(rows)
        attention = sum(skill.attention for skill in skills)
        return wire.StatusResult(
            summary=_summary(len(rows), attention, self._views),
            attention=attention,
            hosts=tuple(
                host_status(self._snapshot, view, rows, self._records) for view in self._views
            ),
            skills=most_urgent_first(skills),
            duplicates=tuple(map(self._duplicate, twice)),
            overlaps=tuple(map(_overlap, alike_rows(rows, twice, give_way))),
            cures=self._cures(self._adviser.most_helpful(rows, twice)),
            grounds=grounds(self._views),
            problems=tuple(problems(self._snapshot, self._all_records)),
        )

    def _rows(self, give_way: Callable[[], None]) -> Iterator[Row]:
        by_name: dict[str, list[Copy]] = {}
        for name, copy in copies_by_name(self._snapshot, self._views):
            give_way()
            by_name.setdefault(name, []).append(copy)
        for name, copies in by_name.items():
            give_way()
            yield row_of(self._snapshot, self._views, name, copies)

    def _skill(self, row: Row) -> wire.SkillStatus:
        copies = tuple(_copy(row, copy) for copy in row.copies)
        label, reason = headline(row, self._views)
        use = use_of(row, self._records)
        return wire.SkillStatus(
            name=row.name,
            key=copies[0].key,
            uri=copies[0].uri,
            description=row.description,
            level=copies[0].level,
            origin=self._origin(row.copies[0]),
            plugin=row.copies[0].plugin or None,
            health=row.health.value,
            attention=row.health.needs_attention,
            label=label,
            reason=reason,
            hosts={host_id: self._cell(cell) for host_id, cell in row.cells.items()},
            copies=copies,
            uses=round(use.times) if use else None,
            last_used=_iso_time(use.last) if use and use.times else None,
            cures=self._cures(self._adviser.for_row(row)),
        )

    def _cell(self, cell: Cell) -> wire.SkillInHost:
        judged = cell.verdict
        use = use_in(self._records, judged) if judged else None
        return wire.SkillInHost(
            state=judged.state.value if judged else "unseen",
            model_sees=cell.sees.value if cell.sees else None,
            health=cell.outcome.health.value,
            label=cell.outcome.label,
            reason=cell.explanation.reason,
            cure=cell.explanation.cure,
            name=judged.reading.name if judged else None,
            key=cell.skill.key,
            characters=cell.characters,
            uses=round(use.times) if use else None,
        )

    def _origin(self, copy: Copy) -> str:
        if copy.plugin:
            return f"plugin {copy.plugin}"
        own = next(at for at in copy.skill.locations if at.path == copy.skill.path)
        return self._show_root(own.root.path)

    def _duplicate(self, double: Double) -> wire.Duplicate:
        copies = tuple(
            wire.DuplicateCopy(
                row.name, copy.skill.key, to_uri(copy.skill.path), self._origin(copy)
            )
            for row, copy in double.copies
        )
        cures = self._cures(self._adviser.for_double(double))
        return wire.Duplicate(double.kind, double.name, copies, double.reason, cures)

    def _cures(self, remedies: Sequence[Remedy]) -> tuple[wire.Cure, ...]:
        return tuple([cure_to_wire(self._snapshot.layout, remedy) for remedy in remedies])


def _copy(row: Row, copy: Copy) -> wire.SkillCopy:
    skill, verdicts = copy.skill, copy.verdicts
    states = {
        host: verdicts[host].state.value if host in verdicts else "unseen" for host in row.cells
    }
    return wire.SkillCopy(skill.key, to_uri(skill.path), skill.location.root.level.value, states)


def _overlap(alike: Alike) -> wire.Overlap:
    return wire.Overlap(
        names=tuple(row.name for row in alike.rows),
        uris=tuple(to_uri(row.skill.path) for row in alike.rows),
        descriptions=tuple(row.description or "" for row in alike.rows),
        similarity=round(alike.similarity, 2),
        hosts=tuple(alike.hosts),
    )


def _summary(skills: int, attention: int, views: Sequence[HostView]) -> str:
    agents = [view.host.label for view in views]
    where = f" for {listed(agents)}" if agents else ", and no agent in use"
    if not skills:
        return f"No skills{where}."
    needing = f"{attention:,} need" if attention > 1 else f"{attention or 'None'} needs"
    return f"{counted(skills, 'skill')}{where}. {needing} attention."


def _iso_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
