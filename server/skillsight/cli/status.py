"""`status`."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from heapq import nlargest

from skillsight.cli.layout import Line, hanging, page_width
from skillsight.cli.output import Output, here
from skillsight.cli.status_table import skill_lines, when
from skillsight.operations.status import status as work_out
from skillsight_model.wording import counted, first_few, listed
from skillsight_protocol import status as wire

_SHOWN = 5
"""How many entries of a list the page shows without `--all`."""
_SHOWN_PUBLISHED = 20
_WIDEST_BAR = 60
_CHARACTERS_PER_TOKEN = 4
_SHADES = (("█", "cyan"), ("▓", "blue"), ("▒", "magenta"), ("░", "cyan"))
_DOUBLES = {
    "drifted": "Copies that differ",
    "plugin": "Also in a plugin",
    "equal": "Equal folders",
}


def status(arguments: Namespace, out: Output) -> int:
    result = work_out(here(), wire.StatusParams(arguments.host, arguments.model))
    if out.as_json:
        out.json(result)
        return 0
    for problem in result.problems:
        out.note(f"warning: {problem}")
    out.lines(_page(result, arguments.all))
    return 0


def _page(result: wire.StatusResult, whole: bool) -> Iterator[Line]:
    most = None if whole else _SHOWN
    yield from hanging([], result.summary, "bold")
    yield from hanging([], result.grounds, "dim") if result.grounds else ()
    own = tuple(skill for skill in result.skills if skill.level != "published")
    published = _published(result, whole) if result.published else ()
    tested = _trigger_tests(result.skills, most)
    result = result._replace(skills=own)
    if not (own or result.published):
        yield from hanging(
            [], "`skillsight new NAME` makes one, and `skillsight search` finds more."
        )
    sections = (
        ("", skill_lines(result, whole)),
        ("Published", published),
        ("What the model is shown", _listings(result.hosts if result.skills else (), whole)),
        ("Doubles", _doubles(result.duplicates, most)),
        ("Overlaps", _overlaps(result.overlaps, most)),
        ("Use", _use(result)),
        ("Trigger tests", tested),
        ("What would help most", _cures(result.cures)),
    )
    for title, section in sections:
        if lines := list(section):
            yield []
            yield from hanging([], title, "bold underline") if title else ()
            yield from lines


def _published(result: wire.StatusResult, whole: bool) -> Iterator[Line]:
    """The skills that need attention come first."""
    from skillsight.cli.published import published_lines

    troubled = {row.key: row for row in result.skills if row.level == "published" and row.attention}
    skills = sorted(result.published, key=lambda skill: skill.key not in troubled)
    yield from published_lines(skills, None if whole else max(len(troubled), _SHOWN_PUBLISHED))
    for row in list(troubled.values())[: None if whole else _SHOWN]:
        yield from hanging([(row.name, "yellow"), ": "], row.reason)


def _trigger_tests(skills: Sequence[wire.SkillStatus], most: int | None) -> Iterator[Line]:
    """The skills that fared worst come first."""
    tested = [(skill.name, skill.last_eval) for skill in skills if skill.last_eval]
    tested.sort(key=lambda row: (row[1].passed / row[1].cases, row[1].current))
    for name, last in tested[:most]:
        style = "" if last.current and last.passed == last.cases else "yellow"
        yield from hanging([(name, "bold"), "  "], f"{last.label}, {when(last.tested_at)}", style)
    if most and len(tested) > most:
        yield [(f"{len(tested) - most:,} more with `--all`", "dim")]


def _listings(hosts: Sequence[wire.HostStatus], whole: bool) -> Iterator[Line]:
    for host in hosts:
        yield from hanging([(host.label, "bold"), "  "], *_size(host))
        if host.listing_budget:
            yield ["  ", *_bar(host.fillers, host.wanted_characters or 0, host.listing_budget)]
        yield from _legend(host.fillers, whole)
        for note in host.notes:
            yield from hanging(["  "], note, "dim")


def _size(host: wire.HostStatus) -> tuple[str, str]:
    """The text and its style."""
    wanted, budget = host.wanted_characters, host.listing_budget
    if wanted is None:
        return "unknown", "dim"
    if budget:
        style = "yellow" if wanted > budget else ""
        return f"{wanted:,} of {budget:,} characters, {wanted / budget:.0%}", style
    tokens = float(f"{wanted / _CHARACTERS_PER_TOKEN:.2g}")
    return f"{wanted:,} characters (about {tokens:,.0f} tokens), no budget", ""


def _shade(place: int) -> tuple[str, str]:
    return _SHADES[min(place, len(_SHADES) - 1)]


def _bar(fillers: Sequence[wire.Filler], wanted: int, budget: int) -> Line:
    """The brackets stand for the budget. What does not fit lies beyond them."""
    width = min(page_width() - 4, _WIDEST_BAR)
    scale, filled = width / max(wanted, budget), 0
    blocks: list[tuple[str, str]] = []
    for place, filler in enumerate(fillers):
        filled += filler.characters
        blocks += [_shade(place)] * (min(width, max(1, round(filled * scale))) - len(blocks))
    blocks += [("·", "dim")] * (width - len(blocks))
    edge = max(1, round(budget * scale))
    return ["[", *blocks[:edge], "]", *blocks[edge:]]


def _legend(fillers: Sequence[wire.Filler], whole: bool) -> Iterator[Line]:
    if not whole and len(fillers) > len(_SHADES):
        named, rest = fillers[: len(_SHADES) - 1], fillers[len(_SHADES) - 1 :]
        skills = sum(filler.skills for filler in rest)
        size = sum(filler.characters for filler in rest)
        fillers = [*named, wire.Filler("root", f"{len(rest):,} more", skills, size)]
    width = max((len(f"{filler.characters:,}") for filler in fillers), default=0)
    for place, filler in enumerate(fillers):
        label = f"plugin {filler.label}" if filler.kind == "plugin" else filler.label
        head: Line = ["  ", _shade(place), f" {filler.characters:>{width},}  "]
        yield from hanging(head, f"{label}, {counted(filler.skills, 'skill')}")


def _doubles(duplicates: Sequence[wire.Duplicate], most: int | None) -> Iterator[Line]:
    """Those of one kind that lie in the same places share a line."""
    groups: dict[tuple[str, str], list[str]] = {}
    for double in duplicates:
        places = listed(sorted({copy.origin for copy in double.copies}))
        groups.setdefault((double.kind, places), []).append(double.name)
    for (kind, places), names in list(groups.items())[:most]:
        style = "" if kind == "equal" else "yellow"
        yield from hanging(["  "], f"{_DOUBLES[kind]}: {places}", style)
        yield from hanging(["    "], first_few(names, 2 * most if most else len(names)))
    yield from _more(sum(map(len, list(groups.values())[most:])) if most else 0)


def _overlaps(overlaps: Sequence[wire.Overlap], most: int | None) -> Iterator[Line]:
    for overlap in overlaps[:most]:
        yield from hanging([f"  {overlap.similarity:>4.0%}  "], listed(overlap.names))
    yield from _more(len(overlaps[most:]) if most else 0)
    if overlaps:
        note = (
            "These descriptions share so many words that they give a model little to choose by. "
            "That is no forecast of its pick. Reword one of each pair, or turn it off."
        )
        yield from hanging(["  "], note, "dim")


def _more(number: int) -> Iterator[Line]:
    if number:
        yield from hanging(["  "], f"`--all` shows {number:,} more.", "dim")


def _use(result: wire.StatusResult) -> Iterator[Line]:
    for host in (host for host in result.hosts if host.counts_use):
        uses = [skill.hosts[host.id].uses for skill in result.skills]
        used, idle = sum(map(bool, uses)), uses.count(0)
        counts = f"{counted(used, 'skill')} used" + (f", and {idle:,} not." if idle else ".")
        yield from hanging(["  "], f"By the record of {host.label}: {counts}")
    most_used = nlargest(_SHOWN, result.skills, key=lambda skill: skill.uses or 0)
    for skill in (skill for skill in most_used if skill.uses):
        times = f"{skill.uses:,}x".rjust(len(f"    {most_used[0].uses:,}x"))
        yield from hanging([times, "  "], f"{skill.name}, last on {when(skill.last_used)}")
    if result.skills and (silent := [host.label for host in result.hosts if not host.counts_use]):
        note = f"No record was found for {listed(silent)}, so use there is unknown."
        yield from hanging(["  "], note, "dim")


def _cures(cures: Sequence[wire.Cure]) -> Iterator[Line]:
    for cure in cures:
        # A command is never wrapped, so that it can be copied.
        yield ["  ", (cure.command, "bold cyan") if cure.command else (f"{cure.title}:", "bold")]
        yield from hanging(["    "], cure.reason)
