"""How an adapter's run fails."""


class AdapterError(Exception):
    """What went wrong, in sentences."""

    def __init__(self, message: str, timed_out: bool = False) -> None:
        super().__init__(message)
        self.timed_out = timed_out


class SiteError(AdapterError):
    """The browser did its part, but the site did not give what the script expects."""


def script_failure(exception: str) -> SiteError:
    """Make an error of a JavaScript exception's text, leaving out its stack."""
    message = exception.partition("\n")[0].removeprefix("Error: ")[:500].rstrip(".")
    return SiteError(f"The script failed: {message}.")
