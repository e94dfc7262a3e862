"""The rows whose descriptions overlap, among those that one model is offered together."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from skillsight_model.status.doubles import Double
from skillsight_model.status.overlaps import Described, overlaps
from skillsight_model.status.rows import Row


class Alike(NamedTuple):
    rows: tuple[Row, Row]
    similarity: float
    hosts: list[str]
    """The agents that offer both."""


def alike_rows(
    rows: Sequence[Row], doubles: Sequence[Double], give_way: Callable[[], None]
) -> Iterator[Alike]:
    """A plugin's copy of another row is a double, and is not reported again."""
    in_doubles = (row for double in doubles for row, _ in double.copies[1:])
    copies = {row.name for row in in_doubles if row.copies[0].plugin}
    offered = [row for row in rows if row.name not in copies and _offered_by(row)]
    offered.sort(key=lambda row: row.name)
    for first, second, similarity in overlaps([_described(row) for row in offered], give_way):
        one, other = offered[first], offered[second]
        hosts = [host_id for host_id in _offered_by(one) if host_id in _offered_by(other)]
        yield Alike((one, other), similarity, hosts)


def _offered_by(row: Row) -> list[str]:
    return [host for host, cell in row.cells.items() if cell.verdict and cell.verdict.model_visible]


def _described(row: Row) -> Described:
    """With `when_to_use` and the like, where an agent lists that too."""
    readings = (cell.verdict.reading for cell in row.cells.values() if cell.verdict)
    texts = (reading.listed_as or reading.description or "" for reading in readings)
    return Described(row.skill.name, max(texts, key=len), _offered_by(row))
