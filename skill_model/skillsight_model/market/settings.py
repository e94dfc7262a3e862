"""The `markets` setting, which only the user's own settings can have."""

from typing import NamedTuple

from skillsight_model.connections import Complain


class Market(NamedTuple):
    kind: str
    url: str


def read_markets(value: object, complain: Complain) -> tuple[Market, ...]:
    return ()
