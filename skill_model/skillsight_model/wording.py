"""Small pieces of English that messages share."""

import re
from collections.abc import Collection, Iterable, Sequence

from skillsight_model.text import on_one_line


def listed(words: Iterable[str], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final


def first_few(words: Sequence[str], at_most: int) -> str:
    """`a, b and 7 more`."""
    more = len(words) - at_most
    return listed([*words[:at_most], f"{more:,} more"] if more > 0 else words)


def code(text: str, limit: int = 80) -> str:
    """Quote a user's text: on one line, and short enough to leave the message readable."""
    line = on_one_line(text)
    line = line if len(line) <= limit else f"{line[: limit - 1]}…"
    if "`" not in line:
        return f"`{line}`"
    fence = "`" * (1 + max(map(len, re.findall("`+", line))))  # Or Markdown would end it early.
    return f"{fence} {line} {fence}"


def as_plain_text(text: str) -> str:
    """A message for a place that shows no Markdown: what `code` has quoted gets quotation marks."""

    def quoted(span: re.Match[str]) -> str:
        return f"“{span[2] if span[1] == '`' else span[2].removeprefix(' ').removesuffix(' ')}”"

    return re.sub(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)", quoted, text)


def escaped(text: str) -> str:
    """A user's text on one line of Markdown, where it can bring no link or command with it."""
    return re.sub(r"[\\`*_\[\]<>|~&$]|:(?=\S)|^[-+#]", r"\\\g<0>", on_one_line(text))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def span_of_time(seconds: int) -> str:
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= size:
            return counted(seconds // size, unit)
    return counted(seconds, "second")


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."


def said_of(agents: Collection[str], reason: str) -> str:
    """A reason speaks of one agent as "it". Several agents that share it are "they"."""
    for of_one, of_several in (("It does not ", "They do not "), ("It loads ", "They load ")):
        if len(agents) > 1 and reason.startswith(of_one):
            return of_several + reason.removeprefix(of_one)
    return reason


def attributed_to(agents: Sequence[str], reason: str) -> str:
    """A reason after its agents' names, unless it starts with one."""
    if reason.startswith(agents[0]):
        return reason
    return f"{', '.join(agents)}: {said_of(agents, reason)}"


def nearest(word: str, known: Iterable[str], edits: int | None = None) -> str | None:
    """The known word that is fewest typing slips away, ignoring case and `_` against `-`.

    Without a limit on `edits`, a word that was only begun counts as one slip.
    """
    from rapidfuzz.distance import OSA  # Only a misspelling pays for this import.

    def plain(text: str) -> str:
        return text.lower().replace("_", "-")

    def slips(other: str) -> int:
        begun = edits is None and len(word) > 2 and other.startswith(plain(word))
        return 1 if begun else OSA.distance(plain(word), other)

    scored = ((slips(plain(other)), other) for other in known)
    distance, best = min(scored, default=(0, None))
    return best if edits is None or distance <= edits else None
