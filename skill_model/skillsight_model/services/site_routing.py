"""Which adapter gives a service skill its data, and with which values."""

from collections.abc import Mapping

from skillsight_model.adapters.adapter import Adapter, fill_arguments, is_on_site
from skillsight_model.adapters.routing import Call, Sites, route_adapter
from skillsight_model.readiness import Lack
from skillsight_model.services.service import SiteBinding
from skillsight_model.wording import code, listed

NO_PLATFORM = "general"
"""As the value of a slot in an adapter's name, it means that no adapter is used."""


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
