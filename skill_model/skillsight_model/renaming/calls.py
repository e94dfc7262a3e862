"""Telling a call, `/name` or `$name`, from a route or a variable that is written the same way."""

import re
from collections.abc import Iterator

from skillsight_model.editing.cursor import references
from skillsight_model.renaming.target import CERTAIN, Judgement, Target, doubtful, unlikely
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.text import LINE_BREAK, Span, line_at

_LOOK_BACK = 4000
_METHOD_BEFORE = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)[\s|`*_:]*\Z")
_CALL_BEFORE = re.compile(r"(?i)\b(?:run|invoke|type|skill|command)s?[\s`*_:]*\Z")
_USE_BEFORE = re.compile(r"(?i)\buse[ `*_]*\Z")
_CALL_AFTER = re.compile(r"(?i)[\s`*_]*(?:skill|(?:slash[ -])?command)\b")
_OTHER_THING = {
    "/": re.compile(
        r"(?<![\w/.-])(?:GET|POST|PUT|PATCH|DELETE|(?i:endpoints?|routes?|urls?|api|https?|curl"
        r"|paths?|probes?|pages?|director(?:y|ies)|mount(?:ed|s)?|cd|[2-5]0[0-4]))(?![\w/:-])"
    ),
    "$": re.compile(r"(?i)(?<![\w/.-])(?:echo|export|printf|variables?|env)(?![\w/-])"),
}
_OTHER_REASON = {"/": "it may be a route or a folder", "$": "it may be a variable"}
_LIST_ITEM = re.compile(r"\s*+(?:[-*+]|\d+[.)])\s")
_INDENTED = ("    ", "\t")


def judge_calls(target: Target, path: str, document: Document) -> Iterator[tuple[Span, Judgement]]:
    """Judge each reference to the skill that stands outside the code of a Markdown file."""
    skill, text = target.skill, document.text
    keys = {location.key for location in skill.locations}
    for word, span in references(document):
        if word in keys or (target.plugin and word == f"{target.plugin}:{skill.name}"):
            yield span, CERTAIN
        elif word == skill.name:
            sign = sign_of_another_thing(document, span)
            yield (
                span,
                sign or _doubt_for_route(target, path, text, span) or target.judge_name_in(path),
            )
        elif word == target.folder_name and not follows_method(text, span):
            yield span, doubtful("it is the folder's name, and not the skill's")


def spells_route(target: Target, source: str) -> bool:
    """Whether source code has the skill's name as a route, in quotes or after a port."""
    return bool(re.search(rf"""["'`\d}}]/{re.escape(target.skill.name)}["'`?]""", source))


def _doubt_for_route(target: Target, path: str, text: str, name: Span) -> Judgement | None:
    """Where the name is a route too, text outside skills needs some sign of being a call."""
    if not target.has_route or text[name.start - 1] != "/" or _is_named_a_call(text, name):
        return None
    # A SKILL.md at a repository's top does not make all of the repository a skill's text.
    above = target.layout.machine.path(path).parents
    folders = (folder for folder in above if str(folder) not in target.projects)
    in_skill = any(str(folder / SKILL_FILE) in target.snapshot.skills for folder in folders)
    if in_skill or _USE_BEFORE.search(text, max(0, name.start - 40), name.start - 1):
        return None
    return doubtful("the project also has a route of this name")


def _is_named_a_call(text: str, name: Span) -> bool:
    """Whether it stands as in "run /name" or "the /name skill"."""
    line = line_at(text, name.start)
    verb = _CALL_BEFORE.search(text, max(line.start, name.start - 40), name.start - 1)
    return bool(verb or _CALL_AFTER.match(text, name.end, line.end))


def follows_method(text: str, name: Span) -> bool:
    """Whether a name stands as in `GET /name` or `| POST | /name |`."""
    sigil = name.start - 1
    return text[sigil] == "/" and bool(_METHOD_BEFORE.search(text, max(0, sigil - 40), sigil))


def sign_of_another_thing(document: Document, name: Span) -> Judgement | None:
    text, line = document.text, line_at(document.text, name.start)
    sigil = text[name.start - 1]
    if sigil not in _OTHER_THING:  # Only a skill is called with `/skill:`.
        return None
    if follows_method(text, name) or re.match(r"\?\w+=", text[name.end : name.end + 40]):
        return unlikely("it is a route")
    above = LINE_BREAK.split(text[max(0, line.start - _LOOK_BACK) : line.start])[:-1]
    if _is_indented_code(above, line.of(text)):
        return doubtful("it stands in code")
    if _is_named_a_call(text, name):
        return None
    around = Span(max(line.start, name.start - _LOOK_BACK), min(line.end, name.end + _LOOK_BACK))
    context = [around.of(text), *_titles_over(above, line.of(text))]
    if any(map(_OTHER_THING[sigil].search, context)) or _is_another_thing_elsewhere(document, name):
        return doubtful(_OTHER_REASON[sigil])
    return None


def _is_indented_code(above: list[str], line: str) -> bool:
    """An indented line is code unless it belongs to a list or goes on from the line above."""
    if not line.startswith(_INDENTED):
        return False
    in_list, same_paragraph = bool(_LIST_ITEM.match(line)), True
    for earlier in reversed(above):
        if not earlier.strip():
            same_paragraph = False
        elif _LIST_ITEM.match(earlier) and (in_list or same_paragraph):
            return False
        elif not earlier.startswith(_INDENTED):
            return not same_paragraph or earlier.startswith("#") or earlier.rstrip().endswith(":")
    return True


def _titles_over(above: list[str], line: str) -> Iterator[str]:
    """The heading over a list item or a table's row, and the first line of that list or table."""
    if not (_LIST_ITEM.match(line) or line.lstrip().startswith("|")):
        return
    yield next((earlier for earlier in reversed(above) if earlier.startswith("#")), "")
    blanks = [index for index, earlier in enumerate(above) if not earlier.strip()]
    first = blanks[-1] + 1 if blanks else 0
    yield from above[first : first + 1]


def _is_another_thing_elsewhere(document: Document, name: Span) -> bool:
    """Whether the file's prose has a route of this name, or its code sets such a variable."""
    text, word = document.text, re.escape(name.of(document.text))
    if text[name.start - 1] == "$":
        return bool(re.search(rf"(?<![\w$-])(?:{word}=|\b(?:for|read) {word}\b)", text))
    return any(
        follows_method(text, Span(*route.span(1))) and not document.body.in_block(route.start())
        for route in re.finditer(rf"/({word})(?![\w-])", text)
    )
