"""The answer to `why` as Markdown, for the editors' page and their hover."""

from skillsight.uris import to_path
from skillsight_model.wording import code, escaped
from skillsight_model.workspace.layout import Layout
from skillsight_protocol import skills as wire

_DESCRIPTION_CHARACTERS = 1024


def why_page(layout: Layout, result: wire.WhyResult) -> str:
    parts = [f"# {escaped(result.name)}", result.summary]
    for copy in result.copies:
        parts.append(f"## {escaped(layout.show(to_path(copy.uri)))}")
        others = (code(layout.show(to_path(uri)), 200) for uri in copy.uris[1:])
        parts.append(" · also reached as ".join([code(copy.key, 200), *others]))
        parts += description_paragraph(copy)
        own = f"- Skillsight's own listing and runs: {copy.state}. {copy.reason} {copy.cure}"
        parts.append("\n".join([*map(verdict_item, copy.rows), own.rstrip()]))
    parts += (f"> {escaped(problem)}" for problem in result.problems)
    return "\n\n".join([*parts, result.grounds]) + "\n"


def description_paragraph(copy: wire.Copy) -> list[str]:
    """One paragraph, or none for a copy that has no description."""
    return [escaped(copy.description[:_DESCRIPTION_CHARACTERS])] if copy.description else []


def verdict_item(row: wire.VerdictRow) -> str:
    agents = ", ".join(
        f"**{host.label}**" + ("" if host.evidence == "observed" else f" (by its {host.evidence})")
        for host in row.hosts
    )
    return " ".join([f"- {agents}: {row.state}.", row.reason, *row.cures])
