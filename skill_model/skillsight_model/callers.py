"""The skills that call others, and so suffer if those go."""

import re
from collections.abc import Collection, Iterable, Iterator

from skillsight_model.editing.cursor import references
from skillsight_model.renaming.calls import sign_of_another_thing
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Span
from skillsight_model.wording import code, first_few
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import verdict

_NAMED_CALLERS = 5
_FEW_NAMES = 20
"""Up to this many are quicker to search for than all of a text's calls."""
_WORD = r"(\w[\w-]*+(?::[\w-]++)?)"
_MARK = r"""[`*"']{1,3}"""
_IN_WORDS = re.compile(
    "|".join(
        (
            rf"{_MARK}{_WORD}{_MARK} (?:sub-)?skill\b",
            rf"\b(?:use|run|invoke|call|load|follow) (?:the )?{_WORD} skill\b",
            rf"\bskill(?: tool with)?:? {_MARK}{_WORD}{_MARK}",
            rf"""\bSkill\((?:skill ?[:=] ?)?["']?{_WORD}""",
            rf"(?:\.\.|\bskills)/{_WORD}/",
            r"(?<![\w/:-])([\w-]++:[\w-]++)",
        )
    ),
    re.IGNORECASE,
)


def caller_warnings(after: Snapshot, going: Iterable[Skill], names: Collection[str]) -> list[str]:
    """A sentence for each of these names that is called by a skill which some agent still loads."""
    callers: dict[str, set[str]] = {}
    gone = {skill.file.real for skill in going}
    for real, skill in after.skills.items():
        may_call = len(names) > _FEW_NAMES or any(name in skill.document.text for name in names)
        if may_call and real not in gone:
            called = {name for name in _called_by(skill.document) if name in names} - {skill.name}
            for name in called if called and _is_loaded(after, skill) else ():
                callers.setdefault(name, set()).add(code(skill.name))
    return [
        f"{code(name)} is called by {first_few(sorted(callers[name]), _NAMED_CALLERS)}."
        for name in sorted(callers)
    ]


def _called_by(document: Document) -> Iterator[str]:
    """As `/name` or `$name`, in words such as "the `name` skill", or by a path into its folder."""
    for word, span in references(document):
        if not sign_of_another_thing(document, span):
            yield word
    for found in _IN_WORDS.finditer(document.text, document.front.end):
        yield Span(*found.span(found.lastindex or 0)).of(document.text)


def _is_loaded(snapshot: Snapshot, skill: Skill) -> bool:
    verdicts = (verdict(snapshot, view, skill) for view in snapshot.views(skill))
    return any(judged and judged.loaded for judged in verdicts)
