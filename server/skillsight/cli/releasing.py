"""`diff` and `pack`."""

import os
from argparse import Namespace
from collections.abc import Iterator

from skillsight.cli.findings_report import finding_lines
from skillsight.cli.layout import Line, hanging
from skillsight.cli.output import Output, here, printable, shown
from skillsight.operations import packing, revision_diff
from skillsight.uris import to_uri
from skillsight_model.wording import code, counted, first_few
from skillsight_protocol import releasing as wire


def diff(arguments: Namespace, out: Output) -> int:
    params = wire.DiffParams(revision=arguments.revision, host=arguments.host)
    result = revision_diff.diff(here(), params)
    if out.as_json:
        out.json(result)
    elif arguments.format == "markdown":
        out.text(printable("\n\n".join(_markdown(result)) + "\n"))
    else:
        out.lines(_in_terminal(result))
    return 0


def _headline(result: wire.DiffResult) -> str:
    is_id = result.commit.startswith(result.revision)
    since = code(result.commit[:8]) if is_id else f"{code(result.revision)} ({result.commit[:8]})"
    if result.sections:
        return f"What changes for each agent since {since}"
    return f"Nothing changes for any agent since {since}."


def _in_terminal(result: wire.DiffResult) -> Iterator[Line]:
    yield [(_headline(result), "bold")]
    for section in result.sections:
        yield []
        yield [(section.title, "bold")]
        for sentence in section.sentences:
            yield from hanging(["  - "], sentence)
    for note in result.notes:
        yield []
        yield from hanging([], note)


def _markdown(result: wire.DiffResult) -> Iterator[str]:
    """Its paragraphs. Users' text is inline code, where it can bring no link, image or tag."""
    yield f"### {_headline(result)}" if result.sections else _headline(result)
    for section in result.sections:
        yield f"#### {section.title}"
        yield "\n".join(f"- {sentence}" for sentence in section.sentences)
    yield from result.notes


def pack(arguments: Namespace, out: Output) -> int:
    word, output = arguments.skill, arguments.output
    is_path = _means_path(word)
    slash = "/" if output and output.endswith(("/", os.sep)) else ""
    params = wire.PackParams(
        skill=None if is_path else word,
        uri=to_uri(os.path.abspath(word)) if is_path else None,
        output_uri=to_uri(os.path.abspath(output)) + slash if output else None,
    )
    result = packing.pack(here(), params)
    if out.as_json:
        out.json(result)
        return 0
    extent = f"{counted(len(result.files), 'file')}, {counted(result.size, 'byte')}"
    lines: list[Line] = [
        *finding_lines(result.findings),
        [(f"Packed {code(result.name)} as {shown(result.uri)}: {extent}.", "bold")],
        [f"SHA-256 {result.sha256}"],
    ]
    if result.left_out:
        lines += hanging([], f"Left out: {first_few(list(map(code, result.left_out)), 8)}.")
    out.lines([*lines, *(line for note in result.notes for line in hanging([], note))])
    return 0


def _means_path(word: str) -> bool:
    """A key may have slashes, and a folder that is no skill may have a skill's name."""
    if os.path.isfile(os.path.join(word, "SKILL.md")) or word in (".", "..", "SKILL.md"):
        return True
    has_folder = "/" in word or os.sep in word
    return has_folder and (os.path.lexists(word) or word.count(":") < 2)
