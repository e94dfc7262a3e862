"""URLs as they may be shown and stored."""

import re
from urllib.parse import unquote

# Over SSH the user's name is part of the address. Over HTTP it is often a token.
_CREDENTIALS = re.compile(r"(?i)(?:(?<=http://)|(?<=https://))[^/\s]*@|(?<=://)[^/\s:]*:[^/\s]*@")


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)


def concealed(text: str, url: str) -> str:
    """What some program said about a URL, without the credential in that URL."""
    text = without_credentials(text)
    if credential := _CREDENTIALS.search(url):
        user, _, password = credential[0][:-1].partition(":")
        if secret := password or user:
            text = text.replace(secret, "***").replace(unquote(secret), "***")
    return text
