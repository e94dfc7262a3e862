"""The search API of skills.sh."""

from typing import Any
from urllib.parse import quote, urlencode

from skillsight_model.market.kinds.kind import Hit, Kind, Question
from skillsight_model.market.refusal import RefusedError


def _urls(question: Question) -> list[str]:
    # It takes no empty query, and this word finds nearly everything.
    query = urlencode({"q": question.query or "skill", "limit": question.limit}, errors="replace")
    return [f"{question.site.rstrip('/')}/api/search?{query}"]


def _hits(question: Question, data: Any, url: str) -> list[Hit]:
    if not isinstance(data, dict) or not isinstance(data.get("skills"), list):
        raise RefusedError("It has no list of `skills`.")
    return [hit for fields in data["skills"] if isinstance(fields, dict) and (hit := _hit(fields))]


def _hit(fields: dict[str, Any]) -> Hit | None:
    name, installs = fields.get("name"), fields.get("installs")
    source = fields.get("source") or str(fields.get("id")).rpartition("/")[0]
    if not (isinstance(name, str) and isinstance(source, str) and source[:1].isalnum()):
        return None
    if "/" not in source:  # As in a lock, a site goes by its host name.
        source = f"https://{source}"
    is_shorthand = source.count("/") == 1 and ":" not in source
    return Hit(
        f"{source}@{name}" if is_shorthand else f"{source}#@{quote(name, errors='replace')}",
        name,
        str(fields.get("description") or ""),
        installs if type(installs) is int else None,
    )


KIND = Kind(_urls, _hits, "https://skills.sh", "SKILLS_API_URL")
