"""The `markets` setting, which only the user's own settings can have."""

from typing import NamedTuple
from urllib.parse import urlsplit

from skillsight_model.urls import is_web_url
from skillsight_model.user_only_settings import Report
from skillsight_model.wording import code, listed, nearest


class Market(NamedTuple):
    kind: str = "well-known"
    url: str = ""
    """If it is empty, the kind's default address is used."""


DEFAULT_MARKETS = (Market("skills.sh"),)


def read_markets(value: object, report: Report) -> tuple[Market, ...]:
    """A bad market is left out. The default never stands in for it, and so gets no query."""
    if not isinstance(value, list) or not all(isinstance(fields, dict) for fields in value):
        report("markets", "`markets` is ignored. Write a `[[markets]]` table for each market.")
        return ()
    return tuple(market for fields in value if (market := _read_market(fields, report)))


def _read_market(table: dict[str, object], report: Report) -> Market | None:
    from skillsight_model.market.kinds import KINDS

    if key := next((key for key in table if key not in Market._fields), None):
        near = code(nearest(key, Market._fields) or "")
        report(key, f"{code(key)} is not a key of a market, which is ignored. Try {near}.")
        return None
    market = Market(**{key: str(value) for key, value in table.items()})
    if market.kind not in KINDS:
        kinds = listed(map(code, KINDS), "or")
        report(market.kind, f"The market is ignored. Its `kind` takes {kinds}.")
        return None
    url = market.url or KINDS[market.kind].default_url
    if not is_web_url(url) or "@" in urlsplit(url).netloc:
        wanted = "an `https://` or `http://` address without a password"
        report(market.url or "markets", f"The market is ignored. Its `url` takes {wanted}.")
        return None
    return market
