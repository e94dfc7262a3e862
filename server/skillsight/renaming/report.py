"""What the user is told of a rename beyond its steps: what it leaves, and what follows from it."""

from collections import defaultdict
from collections.abc import Iterator

from skillsight.changes.previews import labelled
from skillsight.renaming.planning import Renaming, UnchangedMention
from skillsight_model.renaming.target import Certainty
from skillsight_model.text import line_at
from skillsight_model.wording import code, counted, first_few

_QUOTED_CHARACTERS = 40
_MOST_QUOTED = 100
_MOST_FILES = 20
_MOST_NAMED = 5


def warnings_of(renaming: Renaming) -> Iterator[str]:
    target, layout = renaming.target, renaming.target.layout

    def named(paths: list[str]) -> str:
        return first_few([code(layout.show(path), 200) for path in paths], _MOST_NAMED)

    if others := [other.path for other in target.namesakes]:
        yield f"Where {code(target.skill.name)} still stands, it can now only mean {named(others)}."
    if renaming.newly_ignored:
        paths = [renaming.path_afterwards(path) for path in renaming.newly_ignored]
        yield f"Under the new name, git ignores {named(paths)}."
    if renaming.unread:
        yield f"Not searched, for being too large or unreadable: {named(renaming.unread)}."
    if not target.is_project_skill:
        yield "Your other projects may use this skill too, and were not searched."


def position_of(left: UnchangedMention) -> tuple[int, int]:
    """The line and the column, from 1."""
    line, column = left.document.lines.position(left.mention.span.start)
    return line + 1, column + 1


def notes_of(renaming: Renaming, warnings: list[str], whole: bool = False) -> str:
    """The lines under a rename's steps. Unless `whole`, a long list ends with a count."""
    surest: dict[tuple[str, int], str] = {}
    lines_by_file: defaultdict[str, dict[int, None]] = defaultdict(dict)
    for left in renaming.left:
        file = renaming.target.layout.show(renaming.path_afterwards(left.path))
        line, (certainty, reason) = position_of(left)[0], left.mention.judgement
        if certainty is Certainty.UNLIKELY:
            lines_by_file[file][line] = None
        else:
            label = "warning" if certainty is Certainty.CERTAIN else "judge"
            text = f"{file}:{line}: {_quote(left)} ({reason})"
            surest.setdefault((file, line), labelled(label, text))
    quoted = list(surest.values())
    unlikely = [
        labelled("also in", f"{file}:{','.join(map(str, lines))}")
        for file, lines in lines_by_file.items()
    ]
    shown = quoted + unlikely if whole else quoted[:_MOST_QUOTED] + unlikely[:_MOST_FILES]
    if hidden := len(quoted) + len(unlikely) - len(shown):
        shown.append(labelled("and", f"{counted(hidden, 'more place')}: see `--format json`."))
    return "".join([*(labelled("warning", warning) for warning in warnings), *shown])


def _quote(left: UnchangedMention) -> str:
    text, span = left.document.text, left.mention.span
    line = line_at(text, span.start)
    start = max(line.start, span.start - _QUOTED_CHARACTERS)
    end = min(line.end, span.end + _QUOTED_CHARACTERS)
    return "…" * (start > line.start) + text[start:end] + "…" * (end < line.end)
