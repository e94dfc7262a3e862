"""`list` and `why`."""

from argparse import Namespace
from collections.abc import Iterator
from textwrap import shorten

from skillsight.cli.layout import Line, hanging, table
from skillsight.cli.output import Output, Piece, here, shown
from skillsight.operations import skills
from skillsight_model.wording import counted, listed
from skillsight_protocol import skills as wire

_STYLES = {
    "active": "green",
    "contested": "yellow",
    "shadowed": "yellow",
    "unknown": "yellow",
    "dropped": "red",
}
_GROUNDS = {"observed": "", "source": "its source", "documentation": "its documentation"}


def _state(state: str, width: int = 0) -> Piece:
    return state.ljust(width), _STYLES.get(state, "dim")


def list_skills(arguments: Namespace, out: Output) -> int:
    result = skills.skills(here(), wire.SkillsParams(arguments.host, arguments.mode))
    if out.as_json:
        out.json(result)
        return 0
    for problem in result.problems:
        out.note(f"warning: {problem}")
    rows: list[list[Piece]] = [["NAME", "STATE", "KEY", "DESCRIPTION, OR WHAT IS WRONG"]]
    for skill in result.skills:
        state = _state(skill.state)
        if skill.state == "active" and not skill.model_visible:
            state = "active, by name", "green"
        said = (skill.description or "", "") if skill.state == "active" else (skill.reason, "dim")
        rows.append([skill.name, state, (skill.key, "dim"), said])
    summary = f"{counted(len(result.skills), 'skill')}"
    if result.mode:
        summary += f" in the mode {result.mode}"
    if host := result.host:
        ground = f", going by {_GROUNDS[host.evidence]} alone" if _GROUNDS[host.evidence] else ""
        summary += f" under the roots of {host.label} {host.version}{ground}"
    out.lines([*(table(rows) if result.skills else ()), [(f"{summary}.", "bold")]])
    return 0


def why(arguments: Namespace, out: Output) -> int:
    result = skills.why(here(), wire.WhyParams(arguments.name))
    if out.as_json:
        out.json(result)
        return 0
    for problem in result.problems:
        out.note(f"warning: {problem}")
    out.lines(_explanation(result))
    return 0


def _explanation(result: wire.WhyResult) -> Iterator[Line]:
    verdicts = [each for copy in result.copies for each in copy.verdicts]
    hosts = list(dict.fromkeys(each.host for each in verdicts))
    loading = {each.host for each in verdicts if each.state in ("active", "contested")}
    if loading:
        summary = f"Loaded by {listed(_label(host) for host in hosts if host in loading)}."
    elif any(each.state == "unknown" for each in verdicts):
        summary = "No agent is known to load it."
    else:
        summary = "No agent loads it when started here."
    yield [(result.name, "bold"), f": {counted(len(result.copies), 'copy', 'copies')}. {summary}"]
    for copy in result.copies:
        yield []
        yield from _copy(copy, loaded=bool(loading))
    seen = listed(f"{each.label} {each.version}" for each in hosts if not _GROUNDS[each.evidence])
    others = (each for each in hosts if _GROUNDS[each.evidence])
    unseen = listed(f"{each.label} by {_GROUNDS[each.evidence]}" for each in others)
    yield []
    yield from hanging([], f"As observed on {seen}. * Not observed: {unseen}.", "dim")


def _label(host: wire.Host) -> str:
    return host.label + ("*" if _GROUNDS[host.evidence] else "")


def _copy(copy: wire.Copy, loaded: bool) -> Iterator[Line]:
    yield [(shown(copy.uri), "bold"), (f"  {copy.key}", "dim")]
    for uri in copy.uris[1:]:
        yield [(f"  also reached as {shown(uri)}", "dim")]
    if copy.description:
        yield from hanging(["  "], shorten(copy.description, 300, placeholder="…"), "italic")
    rows = [("Skillsight", copy.state, copy.reason, copy.cure)]
    for each in copy.verdicts:
        renamed = each.name not in (None, copy.name) and each.state != "dropped"
        reason = f"Known as `{each.name}`. {each.reason}" if renamed else each.reason
        # Nobody needs to hear how to reach an agent that they do not use, unless none loads it.
        wanted = each.in_use or each.state != "unseen" or not loaded
        rows.append((_label(each.host), each.state, reason, each.cure if wanted else ""))
    cures = {""}
    for label, state, reason, cure in rows:
        head: Line = [f"  {label:<13}", _state(state, 11)]
        yield from hanging(head, reason, "dim" if state == "unseen" else "")
        if cure not in cures:
            cures.add(cure)
            yield from hanging([" " * 26, ("→ ", "cyan")], cure, "cyan")
