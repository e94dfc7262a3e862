"""Passing on the store's notices, such as that it was damaged."""

import logging

from skillsight.store import database


def send_store_notices_to(handler: logging.Handler) -> None:
    database.notices.addHandler(handler)
