"""The market's one kind of bad input."""


class RefusedError(Exception):
    """Why a source, an index, a package or a lock is not used, in sentences."""
