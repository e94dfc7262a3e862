"""What a kind of market has to say: where to ask, and what the answer means."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Question(NamedTuple):
    site: str
    query: str
    limit: int


class Hit(NamedTuple):
    id: str
    """A source that installs it."""
    name: str
    description: str
    installs: int | None = None


class Kind(NamedTuple):
    urls: Callable[[Question], list[str]]
    """They are tried in turn, until one has an answer."""
    hits: Callable[[Question, Any, str], list[Hit]]
    """Reads the hits, the best first, from the JSON at one of the URLs."""
    default_url: str = ""
    url_variable: str = ""
    """A variable that replaces the default."""
