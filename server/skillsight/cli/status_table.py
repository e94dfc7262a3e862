"""The table of `status`: skills by agents, or a list where the page is too narrow for that."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from skillsight.cli.layout import Line, cells, hanging, page_width
from skillsight_model.text import on_one_line
from skillsight_model.wording import attributed_to, first_few, listed, said_of
from skillsight_protocol import status as wire

_STYLES = {"error": "red", "warning": "yellow", "fine": "green", "off": "dim"}
_TROUBLED = ("error", "warning")
_SHORT_TABLE = 25
"""Up to this many rows are all shown."""
_ROWS_OF_A_KIND, _NAMES_OF_THE_REST = 5, 40
_WIDEST_NAME, _NARROWEST_NAME = 40, 24


def when(iso_time: str | None) -> str:
    return (iso_time or "")[:10]


def skill_lines(result: wire.StatusResult, whole: bool) -> Iterator[Line]:
    skills = [skill for skill in result.skills if whole or skill.attention]
    most = None if whole or len(skills) <= _SHORT_TABLE else _ROWS_OF_A_KIND
    kinds = _by_kind(skills)
    table = _Table(result.hosts, [skill for kind in kinds for skill in kind[:most]])
    if skills:
        yield from table.head()
    told: set[str] = set()
    for kind in kinds:
        for reasons, alike in groupby(kind[:most], key=partial(_reasons, result.hosts)):
            for skill in alike:
                yield from table.row(skill)
            for reason in (reason for reason in reasons if reason not in told):
                told.add(reason)
                yield from hanging(["    "], reason, "dim")
        first = kind[0]
        if first.attention and not _is_an_agents_trouble(first):
            yield from hanging(["    "], first.reason, "dim")
        if most and (rest := [skill.name for skill in kind[most:]]):
            names = first_few(rest, _NAMES_OF_THE_REST // len(kinds) + 1)
            yield from hanging(["    "], f"Likewise {names}.")
    yield from _healthy([skill for skill in result.skills if not (whole or skill.attention)])


def _is_an_agents_trouble(skill: wire.SkillStatus) -> bool:
    """Copies that differ are none, and nor is a fault in what a repository publishes."""
    reasons = (cell.reason for cell in skill.hosts.values())
    return any(skill.reason.endswith((own, said_of(skill.hosts, own))) for own in reasons if own)


def _healthy(skills: Sequence[wire.SkillStatus]) -> Iterator[Line]:
    off = sum(skill.health == "off" for skill in skills)
    counts = [(len(skills) - off, "healthy"), (off, "turned off")]
    if skills:
        said = listed(f"{number:,} {what}" for number, what in counts if number)
        yield from hanging([], f"{said}. `--all` lists every skill.", "green")


def _by_kind(skills: Sequence[wire.SkillStatus]) -> list[list[wire.SkillStatus]]:
    """Troubled rows with the same verdicts go together, the most used first."""
    kinds: dict[tuple[str, ...], list[wire.SkillStatus]] = {}
    for skill in skills:
        troubles = (cell.label if cell.health in _TROUBLED else "" for cell in skill.hosts.values())
        kind = (skill.label, *troubles) if skill.attention else (skill.health,)
        kinds.setdefault(kind, []).append(skill)
    return [
        sorted(kind, key=lambda skill: -(skill.uses or 0) * skill.attention)
        for kind in kinds.values()
    ]


def _reasons(hosts: Sequence[wire.HostStatus], skill: wire.SkillStatus) -> list[str]:
    """Agents that are troubled for one reason share it."""
    agents: dict[str, list[str]] = {}
    for host in hosts:
        if (cell := skill.hosts[host.id]).health in _TROUBLED:
            agents.setdefault(cell.reason, []).append(host.label)
    return [attributed_to(labels, reason) for reason, labels in agents.items()]


def _used(skill: wire.SkillStatus) -> str:
    if skill.uses:
        return f"{skill.uses:,}x {when(skill.last_used)}"
    return "?" if skill.uses is None else "0"


class _Table:
    def __init__(
        self, hosts: Sequence[wire.HostStatus], skills: Sequence[wire.SkillStatus]
    ) -> None:
        self._hosts = hosts
        self._widths = [
            2 + max([len(host.label), *(len(skill.hosts[host.id].label) for skill in skills)])
            for host in hosts
        ]
        has_use = any(skill.uses is not None for skill in skills)
        use_width = max(len(_used(skill)) for skill in skills) if has_use else 0
        longest = 2 + min(_WIDEST_NAME, max([5, *(cells(skill.name) for skill in skills)]))
        room = page_width() - sum(self._widths)
        self._has_use = has_use and room - use_width >= min(longest, _NARROWEST_NAME)
        self._name_width = min(longest, room - use_width * self._has_use)
        self._fits = self._name_width >= min(longest, _NARROWEST_NAME)

    def head(self) -> Iterator[Line]:
        if self._fits:
            titles = [(host.label, "bold") for host in self._hosts]
            yield self._line(("SKILL", "bold"), titles, ("USED", "bold"))

    def row(self, skill: wire.SkillStatus) -> Iterator[Line]:
        name = on_one_line(skill.name)
        verdicts = [(cell.label, _STYLES[cell.health]) for cell in skill.hosts.values()]
        if not self._fits:
            yield [(name, "bold")]
            yield from self._verdicts_in_words(verdicts)
            return
        if cells(name) + 2 > self._name_width:  # A name is never cut, so that it can be copied.
            yield [name]
            name = ""
        yield self._line((name, ""), verdicts, (_used(skill), "" if skill.uses else "dim"))

    def _line(
        self, name: tuple[str, str], verdicts: list[tuple[str, str]], used: tuple[str, str]
    ) -> Line:
        columns = [name, *verdicts, used] if self._has_use else [name, *verdicts]
        widths = [self._name_width, *self._widths[: len(columns) - 2], 0]
        return [
            (text + " " * (width - cells(text)), style)
            for (text, style), width in zip(columns, widths, strict=True)
        ]

    def _verdicts_in_words(self, verdicts: list[tuple[str, str]]) -> Iterator[Line]:
        agents: dict[tuple[str, str], list[str]] = {}
        for host, verdict in zip(self._hosts, verdicts, strict=True):
            agents.setdefault(verdict, []).append(host.label)
        for (label, style), agreeing in agents.items():
            yield from hanging(["  ", (f"{label:<10}", style)], ", ".join(agreeing))
