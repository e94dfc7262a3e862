"""Whether today's data still holds all that a release's did. Additions are free."""

ANY_TEXT, ANY_NUMBER = "<any text>", "<any number>"


def losses(released, current, where=""):
    """A line for each key, item or value of `released` that `current` lacks."""
    if isinstance(released, dict) and isinstance(current, dict):
        for key, value in released.items():
            if key in current:
                yield from losses(value, current[key], f"{where}.{key}")
            else:
                yield f"{where}.{key} is gone"
    elif isinstance(released, list) and isinstance(current, list):
        for item in released:
            by_candidate = [list(losses(item, candidate, f"{where}[]")) for candidate in current]
            if isinstance(item, dict | list) and current:
                yield from min(by_candidate, key=len)
            elif all(by_candidate):
                yield f"{where} no longer has {item!r}"
    elif not _fits(released, current):
        yield f"{where} was {released!r}, and is {current!r}"


def _fits(released, current):
    if released == ANY_TEXT:
        return isinstance(current, str)
    if released == ANY_NUMBER:
        return type(current) in (int, float)
    return (type(released), released) == (type(current), current)


def broken_calls(released, current, where):
    """Parameters keep their order and their defaults, and a new one comes last, with a default."""
    kept, added = current[: len(released)], current[len(released) :]
    same = [now in (before, f"{before}=") for before, now in zip(released, kept, strict=False)]
    if len(kept) < len(released) or not all(same) or not all(name[-1] == "=" for name in added):
        yield f"{where} took {released}, and takes {current}"
