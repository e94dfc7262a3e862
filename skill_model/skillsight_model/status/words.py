"""The words of a description, in a form in which two descriptions can be compared."""

import re
from collections.abc import Iterator
from functools import lru_cache
from unicodedata import normalize

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+[+#]*")  # `C++` and `C#` are not `C`.
_CHARACTER_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")
_ITSELF = re.compile("[Tt]his skill")
_ENDING = re.compile(
    r"(?<=\w{3})(?:ations?|ating|at(?:e[sd]?|ors?)|ions?|ing|ers?|ies|e[sd]?|y|(?<!s)s)$"
)

_FILLERS = """
a about across also an and any anything are as ask asked asks at based be by can do does e each etc
for from g has have help helps how i if in including into is it its like me mention mentions my need
needs of on one or our over proactively request requests s say says should so some
someone such that the their them then these they this through to tool trigger triggers up us use
used user users uses using via want wants we what when whenever where which will with you your
"""
_SYNONYMS = """
create make generate write produce draft build compose author prepare craft
review check inspect examine audit analyze analyse evaluate assess
fix repair resolve correct mend
find search locate look detect identify spot discover
show display list
issue problem bug error defect mistake
modify edit change update
read extract parse fetch retrieve get
deploy ship release publish
remove delete
run execute
"""
_PLAIN = """
advanced assistant best better complete comprehensive expert general guide guidance helper
master modern old practice pro professional quick simple specialist toolkit
"""


def words(text: str) -> list[str]:
    """Chinese and Japanese have no blanks, so each two characters count as a word."""
    if text.isascii():
        return _WORD.findall(text)
    text = normalize("NFKC", text)
    return _WORD.findall(text) + _CHARACTER_PAIR.findall(text)


def _root(word: str) -> str:
    return _ENDING.sub("", word)


_IGNORED = frozenset(_FILLERS.split())
_MEANING = {
    _root(word): _root(line.split()[0]) for line in _SYNONYMS.split("\n") for word in line.split()
}


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """One form for a word's inflections and its plain synonyms. Empty for a filler."""
    lower = word.lower()
    return "" if lower in _IGNORED else _MEANING.get(root := _root(lower), root)


def stems(text: str) -> Iterator[str]:
    """A description that speaks of itself is not about skills."""
    return filter(None, map(stem, words(_ITSELF.sub("", text))))


def is_term(word: str) -> bool:
    """Whether a word inside a sentence may name something.

    A capital or a digit shows that. In a script without capitals, any word may.
    """
    return not (word.islower() and word.isalpha())


GENERIC = frozenset(stems(_PLAIN))
"""Words that tell no skill from another."""
