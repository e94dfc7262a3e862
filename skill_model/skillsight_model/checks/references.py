"""References that just miss a skill."""

from collections.abc import Collection, Iterator

from skillsight_model.editing.search import one_slip_from
from skillsight_model.findings import Finding
from skillsight_model.rules import Severity, rule
from skillsight_model.skills.document import Document
from skillsight_model.skills.references import referred_words
from skillsight_model.text import Edit, Fix
from skillsight_model.wording import code
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.view import contenders

# Among shorter words, most that are one letter apart are simply different words.
_LENGTHS = range(5, 66)
_FEW_NAMES = 50


@rule("near-miss")
def near_miss(snapshot: Snapshot, document: Document) -> Iterator[Finding]:
    """A `/word` or `$word` is one slip away from a skill's name.

    Most such words are routes, variables or an agent's own commands, so an unknown one is not
    reported. Neither are plurals, words in capitals, or words in code blocks. In an editor this
    rule runs on any Markdown file. The fix is not safe: the word may be meant.
    """
    meant = {word: _meant(snapshot, word) for word in referred_words(document.text)}
    for word, span in document.references if any(meant.values()) else ():
        if (name := meant[word]) and not document.body.in_block(span.start):
            message = (
                f"No skill is called {code(word)}, so no agent will load one here. Did you mean "
                f"{code(name)}?"
            )
            yield Finding(
                span,
                Severity.HINT,
                message,
                fix=Fix(f"Write {name}", (Edit(span, name),), safe=False),
            )


def _meant(snapshot: Snapshot, word: str) -> str | None:
    if word in snapshot.stems or len(word) not in _LENGTHS or word.isupper() or ":" in word:
        return None
    near = sorted(name for name in one_slip_from(word.lower()) if name in snapshot.stems)
    slips = (name for name in near if word != f"{name}s" and name != f"{word}s")
    return next((name for name in slips if contenders(snapshot, name)), None)


def referring(snapshot: Snapshot, names: Collection[str]) -> set[str]:
    """The real paths of the skills whose near misses may change as these names come or go."""
    if not names:
        return set()
    if len(names) > _FEW_NAMES:
        return set(snapshot.skills)
    words = {near for name in names for near in one_slip_from(name.lower())}
    return {
        real
        for real, skill in snapshot.skills.items()
        if not words.isdisjoint(skill.document.referred)
    }
