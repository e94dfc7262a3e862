"""Parts of a listing, for a model that cannot be sent all of it at once."""

import re
from collections.abc import Iterable

from skillsight_model.assistant.listing import Entry, Listing, listing_text
from skillsight_model.wording import counted

PAGE_CHARACTERS = 12_000
_MARKUP_CHARACTERS = len('<skill name=""></skill>\n')
_LEAST_DESCRIPTION = 40


def matching(entries: Listing, query: str) -> list[Entry]:
    """Those with any word of the query, the best first. A rare word counts for more."""
    words = set(re.findall(r"\w+", query.casefold()))
    if not words:
        return list(entries.values())
    texts = {name: f"{name} {entry.description}".casefold() for name, entry in entries.items()}
    scores = dict.fromkeys(entries, 0.0)
    for word in words:
        holders = [name for name, text in texts.items() if word in text]
        for name in holders:
            scores[name] += (2 if word in name.casefold() else 1) / len(holders)
    return [entries[name] for name in sorted(scores, key=lambda n: -scores[n]) if scores[name]]


def pages(entries: Iterable[Entry]) -> list[list[Entry]]:
    filled: list[list[Entry]] = []
    room = 0
    for entry in entries:
        size = len(entry.name) + len(entry.description) + _MARKUP_CHARACTERS
        if size > room:
            filled.append([])
            room = PAGE_CHARACTERS
        filled[-1].append(entry)
        room -= size
    return filled


def page_text(page: Iterable[Entry]) -> str:
    return listing_text({entry.name: entry for entry in page})


def digest(entries: Listing, room: int) -> str:
    """As much as fits: the start of each description, else all names, else the first names."""
    share = (room - sum(len(f"- {name}: \n") for name in entries)) // max(1, len(entries))
    if share >= _LEAST_DESCRIPTION:
        lines = (f"- {name}: {_cut(entry.description, share)}" for name, entry in entries.items())
        return "\n".join(lines)
    if len(names := ", ".join(entries)) <= room:
        return names
    kept = names[: room - len(", and 1,000,000 more skills")].split(", ")[:-1]
    return ", ".join([*kept, f"and {counted(len(entries) - len(kept), 'more skill')}"])


def _cut(text: str, size: int) -> str:
    return text if len(text) <= size else f"{text[: size - 1]}…"
