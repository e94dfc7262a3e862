"""The published skills, as `list` and `status` print them."""

from collections.abc import Iterator, Sequence

from skillsight.cli.layout import Line, table
from skillsight.cli.output import Piece
from skillsight_model.wording import counted
from skillsight_protocol.published import Delivery, PublishedSkill

_CELLS = {
    "contested": ("contested", "yellow"),
    "shadowed": ("shadowed", "yellow"),
    "dropped": ("dropped", "red"),
    "disabled": ("withheld", "dim"),
    "unknown": ("unknown", "yellow"),
}


def published_lines(skills: Sequence[PublishedSkill], most: int | None = None) -> Iterator[Line]:
    """A column for each way of installing, with the name that it gives each skill."""
    ways = {delivery.way: delivery.label for skill in skills for delivery in skill.deliveries}
    order = sorted(ways)
    rows: list[list[Piece]] = [["PUBLISHED", *(ways[way].strip("`") for way in order)]]
    for skill in skills[:most]:
        cells = (_cell(skill, [one for one in skill.deliveries if one.way == way]) for way in order)
        rows.append([(skill.name, "" if skill.received else "yellow"), *cells])
    yield from table(rows, cut=False)
    received = sum(skill.received for skill in skills)
    summary = f"{counted(received, 'skill')} published."
    if lost := len(skills) - received:
        summary += f" Nobody receives {lost:,} more: see `skillsight why NAME`."
    if most and len(skills) > most:
        summary += " `--all` shows them all."
    yield [(summary, "bold")]


def _cell(skill: PublishedSkill, own: list[Delivery]) -> Piece:
    if arrived := [delivery for delivery in own if delivery.state == "active"]:
        places = dict.fromkeys(_place(skill, delivery) for delivery in arrived)
        return ", ".join(places), "green"
    return _CELLS.get(own[0].state if own else "", ("-", "dim"))


def _place(skill: PublishedSkill, delivery: Delivery) -> str:
    """The plugin that brings it, and its name there only if that is another."""
    if (delivery.name or "").rpartition(":")[2] != skill.name:
        return f"as {delivery.name}"
    return f"in {delivery.plugin}" if delivery.plugin else "yes"
