"""Bundled files that a skill names in backticks, and does not have."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.checks.calls import paths
from skillsight_model.checks.calls.snippets import Kind, Snippet, snippets_with, words_before
from skillsight_model.checks.subject import Subject
from skillsight_model.findings import Finding
from skillsight_model.patterns import lazy_pattern
from skillsight_model.rules import Severity
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import USUAL_FOLDERS
from skillsight_model.skills.shell import commands
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Edit, Fix, Span, line_at
from skillsight_model.wording import code, nearest

_STAND_IN = lazy_pattern(
    r"(?i)(?:^|[/_-])(?:foo|bar|baz|xx+|x|my|your|name|file|filename|topic|example|n+|yyyy)[._-]"
    r"|(?-i:[a-z][NX]\.)"
)
_IN_DOUBT = lazy_pattern(
    r"(?i)\b(?:e\.g|i\.e|eg|for example|example(?=:)|such as|like|for instance|suppose|bad|good"
    r"|wrong|exists?|present|available|optional(?:ly)?|not|never|don't|instead of|formerly"
    r"|project's|repo's|repository's|user's|(?:in|of) (?:the|your) (?:project|repo\w*))\b|[❌✅✗✓]"
)
"""Words that make a path an example, optional or the user's, even where it is to be read."""
_NO_ORDER = lazy_pattern(
    r"(?i)\b(?:examples?|if|unless|might|may|could|would|no|without|your"
    r"|(?:re)?(?:creat|generat|writ|sav|stor|produc|mov|renam|delet|remov|plac)(?:e[sd]?|ing|ten)"
    r"|outputs?|emits?|adds?|put|appends?|exports?|downloads?|scaffolds?)\b"
)
"""Words that raise such a doubt where nothing says to read or run it."""
_NO_ORDERS_BELOW = lazy_pattern(r"(?i)example|output|mistake|anti-?pattern|generated|deliverable")
_ORDER = lazy_pattern(
    r"(?i)\b(?:read|see|load|run|open|follow|consult|refer to|use|execute)\b[^`.]{0,40}`+$"
)
_PLAIN_ORDER = lazy_pattern(r"(?i)(?<!to )\b(?:read|see|load|run|follow|consult)[:*\s]*+`+$")
_ITEM = r"[ \t]*+(?:[-*+]|\d++[.)]) "
_SENTENCE_END = lazy_pattern(rf"(?<!e\.g)(?<!i\.e)[.!?]\s|\n[ \t\r]*+\n|\n(?:{_ITEM}|[#|])")
_LEAD_OF_LIST = lazy_pattern(rf"(?m)^(.*:)\**+\s*?(?:\n{_ITEM}.*)++\Z")
_NEAR = 600
"""How many characters around a path are read for what they say of it."""


class _Mention(NamedTuple):
    snippet: Snippet
    span: Span
    path: paths.WrittenPath
    is_run: bool
    is_exact: bool
    """Whether an agent, and not its model, works out where the path leads."""


def missing_files(subject: Subject, suspects: set[str]) -> Iterator[Finding]:
    """A file is reported at its first mention, and only if each mention takes it to be there."""
    bundled = subject.skill.file.bundled
    folders = {name.partition("/")[0] for name in bundled if "/" in name}
    is_text_alone = subject.skill.loose and not bundled
    by_path: dict[paths.WrittenPath, list[_Mention]] = {}
    for mention in subject.examined(_mentions(subject, suspects)):
        base, relative = mention.path
        is_own = base or relative.partition("/")[0] in folders | USUAL_FOLDERS
        if is_own and base != "project" and relative not in bundled:
            by_path.setdefault(mention.path, []).append(mention)
    for mentions in by_path.values():
        if _is_anywhere(subject, mentions[0]):
            continue
        others = _skills_with(subject, mentions[0].path.relative)
        if is_text_alone and any(other.name == subject.skill.name for other in others):
            continue  # A translation, or another copy to be read.
        is_needed = all(_needs_it(subject.document, each, others) for each in mentions)
        if is_needed and (severity := _severity(subject, mentions, folders)):
            yield _finding(subject, mentions, others, severity)


def _severity(subject: Subject, mentions: list[_Mention], folders: set[str]) -> Severity | None:
    """By how sure it is that the file is meant to come with the skill."""
    base, relative = mentions[0].path
    folder = relative.partition("/")[0]
    if base == "plugin":  # A skill about plugins shows such paths as examples.
        has_folder = any(
            subject.exists(str(top / folder)) for top in paths.folders_above(subject)[:2]
        )
        return Severity.WARNING if has_folder or mentions[0].snippet.runners else None
    if base or folder in folders:
        return Severity.WARNING
    if not any(each.is_run or _is_ordered(subject.document, each) for each in mentions):
        return None
    return Severity.WARNING if folder == "references" else Severity.HINT


def _mentions(subject: Subject, suspects: set[str]) -> Iterator[_Mention]:
    """A path that is alone in its backticks, or that a command starts or prints."""
    for snippet in snippets_with(subject, suspects):
        if snippet.kind in (Kind.OTHER_BLOCK, Kind.PLAIN_BLOCK):
            continue
        for command in commands(snippet.text):
            is_read = command.words[0].text == "cat" and len(command.words) == 2
            named = (command.words[1], "") if is_read else paths.started_file(command)
            word, interpreter = named or (None, "")
            path = word and paths.written_path(word.text)
            if word and path and "/" in word.text and _names_one_file(path.relative):
                is_run = bool(interpreter or snippet.runners or len(command.words) > 1)
                is_exact = bool(snippet.runners) or word.text.startswith("${")
                span = snippet.place(word.span, subject.document)
                yield _Mention(snippet, span, path, is_run and not is_read, is_exact)


def _names_one_file(path: str) -> bool:
    has_suffix = re.search(r"[^/]\.[a-z]\w{0,5}$", path)
    return bool(has_suffix) and not path.startswith("..") and not _STAND_IN.search(path)


def _is_anywhere(subject: Subject, mention: _Mention) -> bool:
    """A model also finds a file that lies in the plugin or the project around the skill."""
    is_fixed = mention.is_exact and mention.path.base
    return bool(
        paths.find(subject, mention.path if is_fixed else mention.path._replace(base="plugin"))
    )


def _needs_it(document: Document, mention: _Mention, others: list[Skill]) -> bool:
    """Whether the text takes the file to be there. It may be an output, an example or another's."""
    if mention.snippet.runners:
        return True
    text, start = document.text, mention.snippet.span.start
    if mention.snippet.kind is Kind.SHELL_BLOCK:
        if not mention.path.base and re.search(r"\bcd ", mention.snippet.text):
            return False
        start = line_at(text, start).start
        above = text[max(0, start - _NEAR) : start].rstrip()
        words = _SENTENCE_END.split(above)[-1]
    else:
        words = _sentence_at(text, start)
    if any(other.name in words.replace(mention.path.relative, "") for other in others):
        return False
    heading = text[max(0, start - 5 * _NEAR) : start].rpartition("\n#")[2].partition("\n")[0]
    prose = re.sub(r"`[^`]*`", "", words)
    if _IN_DOUBT.search(prose) or _NO_ORDERS_BELOW.search(heading):
        return False
    return bool(_PLAIN_ORDER.search(words_before(document, start)) or not _NO_ORDER.search(prose))


def _sentence_at(text: str, offset: int) -> str:
    """The sentence around an offset. In a list, with the words that lead up to the list."""
    above = text[max(0, offset - _NEAR) : offset]
    before = _SENTENCE_END.split(above)[-1]
    after = _SENTENCE_END.split(text[offset : offset + _NEAR])[0]
    lead = _LEAD_OF_LIST.search(above)
    return f"{_SENTENCE_END.split(lead[1])[-1] if lead else ''} {before}{after}"


def _is_ordered(document: Document, mention: _Mention) -> bool:
    return _ORDER.search(words_before(document, mention.snippet.span.start)) is not None


def _skills_with(subject: Subject, relative: str) -> list[Skill]:
    def by_file() -> dict[str, list[Skill]]:
        holders: dict[str, list[Skill]] = {}
        for skill in subject.snapshot.skills.values():
            for name in skill.file.bundled:
                holders.setdefault(name, []).append(skill)
        return holders

    return subject.snapshot.once(_skills_with, by_file).get(relative, [])


def _finding(
    subject: Subject, mentions: list[_Mention], others: list[Skill], severity: Severity
) -> Finding:
    first, text = mentions[0], subject.document.text
    relative, fix = first.path.relative, None
    cure = "Add the file, or correct the path."
    if meant := _meant(subject, relative):
        starts = (text.find(relative, *mention.span) for mention in mentions)
        edits = tuple(Edit(Span(at, at + len(relative)), meant) for at in starts if at >= 0)
        fix = Fix(f"Write {meant}", edits, meant.lower() == relative.lower()) if edits else None
        cure = f"Write {code(meant)}."
    elif others:
        owner = min(other.name for other in others)
        cure = f"The skill {code(owner)} has such a file. Copy it here, or say whose it is."
    elif severity is Severity.HINT:
        cure = "Add the file, or say that it is one of the user's project."
    folder = "plugin" if first.path.base == "plugin" else "skill's folder"
    message = (
        f"{code(relative)} is not in the {folder}, so any agent will fail to "
        f"{'run' if first.is_run else 'read'} it. {cure}"
    )
    return Finding(first.span, severity, message, fix=fix)


def _meant(subject: Subject, relative: str) -> str | None:
    """The one bundled file that differs only in folder or suffix, or else one a slip away."""
    bundled, name = subject.skill.file.bundled, posixpath.basename(relative).lower()
    alike = [path for path in bundled if posixpath.basename(path).lower() == name]
    without_suffix = posixpath.splitext(relative)[0]
    alike = alike or [path for path in bundled if posixpath.splitext(path)[0] == without_suffix]
    return alike[0] if len(alike) == 1 else nearest(relative, bundled, edits=1)
