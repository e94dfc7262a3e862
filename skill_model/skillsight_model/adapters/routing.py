"""Which adapter a run uses, with which values, where its script runs, and what lacks for that."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skillsight_model.adapters.adapter import Adapter, fill_arguments, is_on_site
from skillsight_model.connections import EXISTING_SESSION, MANAGED_CDP, Browser
from skillsight_model.services.readiness import UNTRUSTED_CURE, Lack
from skillsight_model.services.service import SiteBinding
from skillsight_model.wording import code, listed

NO_PLATFORM = "general"
"""As the value of a slot in an adapter's name, it means that no adapter is used."""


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
        lacks.append(Lack("trust", reason, UNTRUSTED_CURE))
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


def route_binding(
    sites: Sites, binding: SiteBinding, slots: Mapping[str, str], is_job: bool
) -> tuple[Call | None, list[Lack]]:
    """Route a service skill's adapter, whose arguments come from the skill's slots."""
    if any(slots.get(key) == NO_PLATFORM for key in binding.naming_slots):
        return None, []
    given = {
        **binding.fixed,
        **{name: slots[key] for key, name in binding.arguments.items() if key in slots},
    }
    adapter = (
        _adapter_by_name(sites, binding, slots)
        if binding.adapter
        else _adapter_by_url(sites, binding, {**slots, **given})
    )
    if isinstance(adapter, Lack):
        return None, [adapter]
    same_name = {
        argument.name: slots[argument.name]
        for argument in adapter.arguments
        if argument.name in slots
    }
    filled = fill_arguments(adapter, same_name | given)
    attached_only = "It has to be your own." if binding.attached else ""
    if is_job:
        attached_only = "No browser is started for a job."
    call, lacks = route_adapter(sites, adapter, filled.values, attached_only)
    missing = (f"No slot gives {code(adapter.id)} its {code(slot.key)}." for slot in filled.missing)
    cure = "Change that value, or the service skill's `slotArgMap`."
    return call, lacks + [
        Lack("adapter", problem, cure) for problem in (*filled.problems.values(), *missing)
    ]


def _adapter_by_name(
    sites: Sites, binding: SiteBinding, slots: Mapping[str, str]
) -> Adapter | Lack:
    name = binding.adapter_for(slots)
    if name in sites.adapters:
        return sites.adapters[name]
    cure = "Import it with `skillsight import`."
    if keys := binding.naming_slots:
        takes = listed(map(code, binding.arguments.values() or ["its slots"]))
        cure = (
            f"Import one with that id that takes {takes}, or give "
            f"`{keys[0]}={NO_PLATFORM}` to let the agent look things up itself."
        )
    return Lack("adapter", f"There is no adapter {code(name)} to fetch its data.", cure)


def _adapter_by_url(
    sites: Sites, binding: SiteBinding, values: Mapping[str, str]
) -> Adapter | Lack:
    url = values.get(binding.url_argument, "")
    readers = [
        adapter
        for adapter in sites.adapters.values()
        if any(argument.name == binding.url_argument for argument in adapter.arguments)
        and is_on_site(adapter, url)
    ]
    if len(readers) == 1:
        return readers[0]
    if readers:
        reason = (
            f"The adapters {listed(code(reader.id) for reader in readers)} all read {code(url)}."
        )
        return Lack("adapter", reason, "Remove all but one with `skillsight adapter remove`.")
    cure = f"Import one for that site that takes {code(binding.url_argument)}."
    return Lack("adapter", f"There is no adapter that reads {code(url)}.", cure)
