"""A `.well-known` index on any static server. The search happens here, so it sees no query."""

from typing import Any

from skillsight_model.market.index import index_urls, read_index
from skillsight_model.market.kinds.kind import Hit, Kind, Question


def _hits(question: Question, data: Any, url: str) -> list[Hit]:
    words, site = question.query.casefold().split(), url.partition("/.well-known/")[0]
    hits = [
        Hit(f"{site}#@{listed.name}", listed.name, listed.description)
        for listed in read_index(data, url).skills
        if all(word in f"{listed.name} {listed.description}".casefold() for word in words)
    ]
    return sorted(hits, key=lambda hit: sum(word not in hit.name for word in words))


KIND = Kind(lambda question: index_urls(question.site), _hits)
