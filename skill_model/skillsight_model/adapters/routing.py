"""Where an adapter's script runs, and what lacks for that."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skillsight_model.adapters.adapter import Adapter
from skillsight_model.readiness import TRUST, UNTRUSTED_CURE, Lack
from skillsight_model.user_only_settings import EXISTING_SESSION, MANAGED_CDP, Browser
from skillsight_model.wording import code


class Sites(NamedTuple):
    """What the machine has for reading sites."""

    adapters: Mapping[str, Adapter]
    untrusted: Mapping[str, str]
    """By adapter's id, the project that it came from, if that project is not trusted."""
    browser: Browser
    """The user's browser settings, with the context that was chosen for this run."""
    has_chromium: bool
    settings_file: str


class Call(NamedTuple):
    adapter: Adapter
    values: Mapping[str, str]
    browser: Browser | None
    """None if the script runs without one."""


def route_adapter(
    sites: Sites, adapter: Adapter, values: Mapping[str, str], attached_only: str = ""
) -> tuple[Call, list[Lack]]:
    """`attached_only` is why no browser may be started, if none may."""
    browser = sites.browser._replace(context=EXISTING_SESSION) if attached_only else sites.browser
    lacks = (
        list(_browser_lacks(sites, adapter, browser, attached_only))
        if adapter.needs_browser
        else []
    )
    if project := sites.untrusted.get(adapter.id):
        reason = f"{code(adapter.id)} came from {code(project, 400)}, which is not trusted."
        lacks.append(Lack(TRUST, reason, UNTRUSTED_CURE))
    return Call(adapter, values, browser if adapter.needs_browser else None), lacks


def _browser_lacks(
    sites: Sites, adapter: Adapter, browser: Browser, attached_only: str
) -> Iterator[Lack]:
    where = f"under `[browser]` in {code(sites.settings_file, 400)}"
    if browser.context == EXISTING_SESSION and not browser.url:
        cure = f"Set `url` {where} to your browser's debugging address"
        if not attached_only:
            cure += f", or choose `--browser {MANAGED_CDP}` to start Chromium for this run"
        yield Lack(
            "browser", f"{code(adapter.id)} needs a browser. {attached_only}".strip(), f"{cure}."
        )
    elif browser.context == MANAGED_CDP and not sites.has_chromium:
        program = code(browser.program, 400) if browser.program else "Chromium"
        yield Lack("browser", f"{program} was not found.", f"Install it, or set `program` {where}.")
