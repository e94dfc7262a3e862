"""Skills that are there more than once."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from skillsight_model.skills.skill import Skill
from skillsight_model.status.rows import Copy, Row
from skillsight_model.status.words import stems
from skillsight_model.wording import listed

_LEAST_SHARED_WORDS = 0.4


class Double(NamedTuple):
    kind: Literal["equal", "drifted", "plugin"]
    name: str
    copies: Sequence[tuple[Row, Copy]]
    reason: str


def doubles(rows: Sequence[Row]) -> list[Double]:
    """Links to one file are one skill, and a copy that is turned off is no double."""
    found = [*filter(None, map(_among_folders, rows)), *_with_plugins(rows)]
    return sorted(found, key=lambda double: (double.kind == "equal", double.kind, double.name))


def loading_several(copies: Sequence[tuple[Row, Copy]]) -> list[str]:
    """The ids of the agents that load more than one of these."""
    return [
        host_id
        for host_id in copies[0][0].cells
        if sum(host_id in copy.verdicts and copy.verdicts[host_id].loaded for _, copy in copies) > 1
    ]


def _among_folders(row: Row) -> Double | None:
    if len(row.copies) < 2:
        return None
    copies = [(row, copy) for copy in row.copies if not (copy.is_off or copy.plugin)]
    if len(copies) < 2:
        return None
    first, *others = (copy.skill for _, copy in copies)
    if all(map(first.same_folder, others)):
        return Double("equal", row.name, copies, "The folders are equal.")
    part = "bundled files" if all(first.document.same_text(o.document) for o in others) else "texts"
    return Double("drifted", row.name, copies, f"Their {part} differ.")


def _with_plugins(rows: Sequence[Row]) -> Iterator[Double]:
    by_name = {row.name: row for row in rows}
    in_plugins: dict[str, list[Row]] = {}
    for row in rows:
        if row.copies[0].plugin and not row.copies[0].is_off:
            in_plugins.setdefault(row.skill.name, []).append(row)
    for name, namesakes in in_plugins.items():
        folder = by_name.get(name)
        ours = [(folder, copy) for copy in folder.copies if not copy.is_off] if folder else []
        first, *others = ours[:1] + [(row, row.copies[0]) for row in namesakes]
        if same := [other for other in others if _is_one_skill(first[1].skill, other[1].skill)]:
            copies = [*(ours or [first]), *same]
            yield Double("plugin", name, copies, _why_it_matters(copies, bool(ours)))


def _is_one_skill(one: Skill, other: Skill) -> bool:
    """Whether two namesakes are versions of one skill. Many authors call theirs `review`."""
    description = one.file.field_text("description")
    if description and description == other.file.field_text("description"):
        return True
    ours, theirs = (set(stems(skill.document.text)) for skill in (one, other))
    return len(ours & theirs) >= _LEAST_SHARED_WORDS * len(ours | theirs)


def _why_it_matters(copies: Sequence[tuple[Row, Copy]], has_folder: bool) -> str:
    where = "both as a plugin and as a folder" if has_folder else "by several plugins"
    verdicts = {host_id: own for _, copy in copies for host_id, own in copy.verdicts.items()}
    agents = [verdicts[host_id].host.cited for host_id in loading_several(copies)]
    effect = f", so {listed(agents)} {'load' if agents[1:] else 'loads'} it twice" if agents else ""
    return f"It is installed {where}{effect}."
