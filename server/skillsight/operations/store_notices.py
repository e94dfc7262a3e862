"""Passing on the store's notices, such as that it was damaged, without opening the store."""

import logging

from skillsight.store.notices import notices


def send_store_notices_to(handler: logging.Handler) -> None:
    notices.addHandler(handler)
