"""The answer to `why` as Markdown, for the editors' page and their hover."""

import os
import re
from collections.abc import Iterable, Iterator

from skillsight.uris import to_path, to_uri
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.wording import code, escaped
from skillsight_model.workspace.layout import Layout
from skillsight_protocol import skills as wire
from skillsight_protocol.published import Delivery

_DESCRIPTION_CHARACTERS = 1024
_CODE_SPAN = re.compile(r"(`+) ?(.+?) ?\1")


def named_files(layout: Layout, copies: Iterable[wire.Copy]) -> tuple[wire.NamedFile, ...]:
    labels: dict[str, str] = {}
    for copy in copies:
        labels |= {uri: layout.show(to_path(uri)) for uri in (copy.uri, *copy.uris)}
        for quoted in _quoted(copy):
            path = os.path.normpath(os.path.join(layout.folders[0], os.path.expanduser(quoted)))
            # A bare `SKILL.md` speaks of all such files.
            if quoted != SKILL_FILE and layout.show(path) == quoted and os.path.isfile(path):
                labels[to_uri(path)] = quoted
    return tuple(wire.NamedFile(label, uri) for uri, label in labels.items())


def _quoted(copy: wire.Copy) -> Iterator[str]:
    of_agents = (text for row in copy.rows for text in (row.reason, *row.cures))
    of_ways = (text for way in copy.deliveries for text in (way.reason, way.cure))
    for text in (*of_ways, *of_agents, copy.reason, copy.cure):
        yield from (span[2] for span in _CODE_SPAN.finditer(text))


def why_page(result: wire.WhyResult) -> str:
    labels = {file.uri: file.label for file in result.files}
    links = {code(file.label, 200): file.uri for file in result.files}

    def link(span: re.Match[str]) -> str:
        return f"[{span[0]}]({links[span[0]]})" if span[0] in links else span[0]

    parts = [f"# {escaped(result.name)}", result.summary]
    for copy in result.copies:
        parts.append(f"## [{escaped(labels[copy.uri])}]({copy.uri})")
        others = (f"[{code(labels[uri], 200)}]({uri})" for uri in copy.uris[1:])
        parts.append(" · also reached as ".join([code(copy.key, 200), *others]))
        parts += description_paragraph(copy)
        own = f"- Skillsight's own listing and runs: {copy.state}. {copy.reason} {copy.cure}"
        verdicts = "\n".join(
            [*map(_delivery_item, copy.deliveries), *map(verdict_item, copy.rows), own.rstrip()]
        )
        parts.append(_CODE_SPAN.sub(link, verdicts))
        parts += [f"Trigger tests. {copy.last_eval.text}"] if copy.last_eval else []
    parts += (f"> {escaped(problem)}" for problem in result.problems)
    return "\n\n".join([*parts, result.grounds]) + "\n"


def description_paragraph(copy: wire.Copy) -> list[str]:
    """One paragraph, or none for a copy that has no description."""
    return [escaped(copy.description[:_DESCRIPTION_CHARACTERS])] if copy.description else []


def _delivery_item(way: Delivery) -> str:
    return f"- Through **{way.label}**: {way.state}. {way.reason} {way.cure}".rstrip()


def verdict_item(row: wire.VerdictRow) -> str:
    agents = ", ".join(
        f"**{host.label}**" + ("" if host.evidence == "observed" else f" (by its {host.evidence})")
        for host in row.hosts
    )
    return " ".join([f"- {agents}: {row.state}.", row.reason, *row.cures])
