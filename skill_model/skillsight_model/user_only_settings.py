"""The tables that name a program or an address, which only the user's own settings can have."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from skillsight_model.hosts import HOSTS, PRESETS
from skillsight_model.urls import is_web_url
from skillsight_model.wording import code, listed, nearest

EXISTING_SESSION, MANAGED_CDP = CONTEXTS = "existing_session", "managed_cdp"

Report = Callable[[str, str], None]
"""Takes the key to point at, and a message."""


class Agent(NamedTuple):
    """Either `command` or `url` is set."""

    command: tuple[str, ...] = ()
    preset: str = ""
    url: str = ""
    model: str = ""
    api_key_env: str = ""
    timeout: float = 600


class CatalogSource(NamedTuple):
    url: str = ""
    tenant: str = ""
    token_env: str = ""
    timeout: float = 15


class Gateway(NamedTuple):
    url: str = ""
    token_env: str = ""
    timeout: float = 120
    """A gateway holds a call open while it waits for an approval."""


class Serve(NamedTuple):
    token_env: str = "SKILLSIGHT_SERVE_TOKEN"


class Browser(NamedTuple):
    url: str = ""
    """The debugging address of the user's own browser."""
    context: str = EXISTING_SESSION
    program: str = ""
    has_window: bool = False
    """No setting: it is chosen for one run."""


_TEXT = (lambda value: isinstance(value, str) and value.isprintable() and value != "", "text")
_VARIABLE = (
    lambda value: isinstance(value, str) and value.isidentifier() and value.isascii(),
    "the name of a variable, not its value",
)
_FITS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "preset": (lambda value: value in PRESETS, listed(map(code, PRESETS), "or")),
    "command": (
        lambda value: (
            isinstance(value, list)
            and bool(value)
            and all(isinstance(word, str) and "\0" not in word for word in value)
        ),
        'a list of words, as in `["my-agent", "--quiet"]`',
    ),
    "url": (
        lambda value: (
            isinstance(value, str) and is_web_url(value) and "@" not in urlsplit(value).netloc
        ),
        "an `https://` or `http://` address without a password",
    ),
    "timeout": (
        lambda value: type(value) in (int, float) and 0 < value < 1e6,
        "a number of seconds",
    ),
    "context": (lambda value: value in CONTEXTS, listed(map(code, CONTEXTS), "or")),
    "program": _TEXT,
    "model": _TEXT,
    "tenant": _TEXT,
    "api_key_env": _VARIABLE,
    "token_env": _VARIABLE,
}


def read_agent(table: Mapping[str, Any], report: Report) -> Agent | None:
    if (found := _checked(table, "agent", Agent._fields, report)) is None:
        return None
    if sum(key in found for key in ("preset", "command", "url")) != 1:
        report(
            "agent", "`[agent]` is ignored. It takes exactly one of `preset`, `command` and `url`."
        )
        return None
    command = HOSTS[found["preset"]].command if "preset" in found else found.get("command", ())
    chosen = ("--model", found["model"]) if "preset" in found and "model" in found else ()
    return Agent(**found)._replace(command=(*command, *chosen))


def read_catalog_source(table: Mapping[str, Any], report: Report) -> CatalogSource | None:
    found = _with_url(table, "catalog", CatalogSource._fields, report)
    return CatalogSource(**found) if found else None


def read_gateway(table: Mapping[str, Any], report: Report) -> Gateway | None:
    found = _with_url(table, "gateway", Gateway._fields, report)
    return Gateway(**found) if found else None


def read_serve(table: Mapping[str, Any], report: Report) -> Serve:
    return Serve(**_checked(table, "serve", Serve._fields, report) or {})


def read_browser(table: Mapping[str, Any], report: Report) -> Browser:
    return Browser(**_checked(table, "browser", ("url", "context", "program"), report) or {})


def _with_url(
    table: Mapping[str, Any], name: str, keys: tuple[str, ...], report: Report
) -> dict[str, Any] | None:
    found = _checked(table, name, keys, report)
    if found is not None and "url" not in found:
        report(name, f"`[{name}]` is ignored. It needs a `url`.")
        return None
    return found


def _checked(
    table: Mapping[str, Any], name: str, keys: tuple[str, ...], report: Report
) -> dict[str, Any] | None:
    """None if a value is bad: half a table could send a prompt to the wrong place.

    No value is quoted in a message, in case it is a credential.
    """
    for key in table:
        if key not in keys:
            report(
                key,
                f"{code(key)} is not a key of `[{name}]`, and is ignored. The nearest is "
                f"{code(nearest(key, keys) or '')}.",
            )
    bad = [key for key in keys if key in table and not _FITS[key][0](table[key])]
    for key in bad:
        report(key, f"{code(key)} takes {_FITS[key][1]}. Until it does, `[{name}]` is ignored.")
    return None if bad else {key: table[key] for key in keys if key in table}
