"""The first page of help: the commands, grouped by the job that they do."""

from argparse import ArgumentParser
from collections.abc import Iterator, Mapping

_GROUPS = {
    "See what your agents make of your skills": "status why list listing show",
    "Find faults": "check rule eval",
    "Change your skills": "new unify link rename disable hide enable undo",
    "Install skills": "search install outdated update uninstall",
    "Publish skills": "diff pack",
    "Run skills": "agent trust run runs jobs catalog import adapter workflow",
    "Use Skillsight from other programs": "serve mcp mode completion",
}
_OPTIONS = {"-h, --help": "show this page, or a command's", "--version": "show the version"}
_NAME_COLUMN = 12


def overview(parser: ArgumentParser, commands: Mapping[str, ArgumentParser]) -> str:
    summaries = {name: command.description or "" for name, command in commands.items()}
    parts = [f"usage: {parser.prog} COMMAND ...", parser.description]
    for title, names in _GROUPS.items():
        group = {name: summaries.pop(name) for name in names.split() if name in summaries}
        parts.append("\n".join(_section(title, group)))
    parts += ["\n".join(_section("More", summaries | _OPTIONS)), parser.epilog]
    return "\n\n".join(filter(None, parts)) + "\n"


def _section(title: str, summaries: Mapping[str, str]) -> Iterator[str]:
    yield f"{title}:"
    yield from (f"  {name:{_NAME_COLUMN}}{summary}" for name, summary in summaries.items())
