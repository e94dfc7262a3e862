"""The commands that find, install, update and remove skills."""

from typing import Any


def add_market_commands(commands: Any) -> None:
    pass
