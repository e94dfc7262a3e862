"""`list` and `why`."""

import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from textwrap import shorten

from skillsight.cli.layout import Line, cells, hanging, table
from skillsight.cli.output import Output, Piece, here, shown
from skillsight.cli.published import published_lines
from skillsight.operations import skills
from skillsight.operations.why import why as explain_name
from skillsight.path_wording import slashed
from skillsight_model.wording import counted
from skillsight_protocol import skills as wire

_STYLES = {
    "active": "green",
    "contested": "yellow",
    "shadowed": "yellow",
    "unknown": "yellow",
    "dropped": "red",
}
_LOSSES: dict[str | None, str] = {"cut": "cut", "name": "name only"}
_LABEL_COLUMN, _STATE_COLUMN = 28, 11


def _state(state: str, width: int = 0) -> Piece:
    return state.ljust(width), _STYLES.get(state, "dim")


def list_skills(arguments: Namespace, out: Output) -> int:
    params = wire.SkillsParams(arguments.host, arguments.mode, arguments.model, published=True)
    result = skills.skills(here(), params)
    if out.as_json:
        out.json(result)
        return 0
    for problem in result.problems:
        out.note(f"warning: {problem}")
    rows: list[list[Piece]] = [["NAME", "STATE", "KEY", "DESCRIPTION, OR WHAT IS WRONG"]]
    own = [skill for skill in result.skills if skill.source != "published"]
    for skill in own:
        state = _state(skill.state)
        if skill.state == "active" and not skill.model_visible:
            state = "active, by name", "green"
        elif skill.state == "active" and skill.model_sees in _LOSSES:
            state = f"active, {_LOSSES[skill.model_sees]}", "yellow"
        said = (skill.description or "", "") if skill.state == "active" else (skill.reason, "dim")
        rows.append([skill.name, state, (skill.key, "dim"), said])
    summary = f"{counted(len(own), 'skill')}"
    if result.mode:
        summary += f" in the mode {result.mode}"
    if host := result.host:
        ground = "" if host.evidence == "observed" else f", going by its {host.evidence} alone"
        summary += f" under the roots of {host.label} {host.version}{ground}"
    if result.published:
        out.lines([*published_lines(result.published), []])
    out.lines([*(table(rows) if own else ()), [(f"{summary}.", "bold")]])
    out.lines(line for note in result.notes for line in hanging([], note, "dim"))
    return 0


def why(arguments: Namespace, out: Output) -> int:
    result = explain_name(here(), wire.WhyParams(arguments.name, arguments.all))
    if out.as_json:
        out.json(result)
        return 0
    for problem in result.problems:
        out.note(f"warning: {problem}")
    out.lines(_explanation(result))
    return 0


def _explanation(result: wire.WhyResult) -> Iterator[Line]:
    yield from hanging([(result.name, "bold"), ": "], result.summary)
    for copy in result.copies:
        yield []
        yield from _copy(copy)
    yield []
    yield from hanging([], result.grounds, "dim")


def _from_here(uri: str) -> str:
    """A copy that lies above or beside this folder is shown by the way to it."""
    path, here = Path(shown(uri)), Path.cwd()
    near = (folder for folder in here.parents[:-1] if not Path.home().is_relative_to(folder))
    return slashed(os.path.relpath(path) if any(map(path.is_relative_to, near)) else path)


def _copy(copy: wire.Copy) -> Iterator[Line]:
    yield [(_from_here(copy.uri), "bold"), (f"  {copy.key}", "dim")]
    for uri in copy.uris[1:]:
        yield [(f"  also reached as {shown(uri)}", "dim")]
    if copy.description:
        yield from hanging(["  "], shorten(copy.description, 300, placeholder="…"), "italic")
    rows: list[tuple[str, str, str, tuple[str, ...]]] = [
        (f"Through {way.label.strip('`')}", way.state, way.reason, (way.cure,) if way.cure else ())
        for way in copy.deliveries
    ]
    rows += [
        (", ".join(host.label for host in row.hosts), row.state, row.reason, row.cures)
        for row in copy.rows
    ]
    own_reason = f"In its own listing, MCP server and runs. {copy.reason}"
    rows.append(("Skillsight", copy.state, own_reason, (copy.cure,) if copy.cure else ()))
    width = max(cells(label) for label, *_ in rows if cells(label) <= _LABEL_COLUMN) + 2
    indent, given = " " * (2 + width + _STATE_COLUMN), set[str]()
    for label, state, reason, cures in rows:
        head: Line = [
            f"  {label}{' ' * max(2, width - cells(label))}",
            _state(state, _STATE_COLUMN),
        ]
        if cells(label) > _LABEL_COLUMN:
            yield head
            head = [indent]
        yield from hanging(head, reason, "dim" if state == "unseen" else "")
        for cure in (cure for cure in cures if cure not in given):
            given.add(cure)
            yield from hanging([indent, ("→ ", "cyan")], cure, "cyan")
    if last := copy.last_eval:
        yield from hanging(["  Trigger tests  "], last.text, "" if last.current else "dim")
