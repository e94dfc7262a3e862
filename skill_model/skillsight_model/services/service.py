"""One service skill, from a catalog's item or a `service.yaml`. Both have the same fields."""

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from enum import StrEnum
from typing import Any, NamedTuple

from skillsight_model.forms import Option, Slot
from skillsight_model.services.slots import SCHEDULE, SLOT_TYPES, fill
from skillsight_model.skills.references import can_be_written
from skillsight_model.wording import code, listed, nearest

Trail = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""

CHOICES: dict[str, tuple[str, ...]] = {
    "runnerType": ("instant", "scheduled", "managed"),
    "defaultExecutorBinding": (
        "native_skill",
        "agent_turn",
        "automation_job",
        "browser_assist",
        "cloud_scene",
    ),
    "executionLocation": ("client_default", "cloud_required"),
    "type": tuple(SLOT_TYPES),
}
NEEDS = {"requiresBrowser": "browser", "requiresProject": "project", "requiresAccount": "account"}
KEYS: dict[str, tuple[str, ...]] = {
    "": (
        "id", "title", "summary", "category", "version", "outputHint", "runnerType",
        "defaultExecutorBinding", "executionLocation", "slotSchema", "skillKey", "enabled",
        "readinessRequirements", "usageGuidelines", "themeTarget", "source",
        "siteCapabilityBinding",
    ),
    "slotSchema": (
        "key", "label", "type", "required", "defaultValue", "placeholder", "helpText", "options",
    ),
    "options": ("value", "label", "description"),
    "readinessRequirements": ("requiresModel", *NEEDS, "requiresSkillKey"),
    "siteCapabilityBinding": (
        "adapterName", "adapterMatch", "slotArgMap", "fixedArgs", "requireAttachedSession",
    ),
    "adapterMatch": ("urlArgName",),
}  # fmt: skip
"""The known keys, by the key of the object, or of the list of objects, that has them."""
_FOR_OTHER_CLIENTS = (
    "aliases", "autoRun", "defaultArtifactKind", "entryHint", "examples", "hostAliases",
    "outputDestination", "promptTemplateKey", "requiredCapabilities", "saveMode", "sceneBinding",
    "setupRequirements", "siteLabel", "skillBundle", "skillType", "suggestedTitleTemplate",
    "surfaceScopes", "triggerHints",
)  # fmt: skip
_SLOT_IN_NAME = re.compile(r"\{([\w.-]+)\}")


class Origin(StrEnum):
    """Where a service skill comes from. Of two with one id, the earlier origin wins."""

    CATALOG = "cloud_catalog"
    BUILTIN = "builtin"
    LOCAL = "local_custom"


class SiteBinding(NamedTuple):
    """How a service skill gets its data from a site adapter."""

    adapter: str
    """An id, in which `{key}` stands for a slot's value."""
    url_argument: str
    """Without an id: the argument whose address picks the adapter."""
    arguments: Mapping[str, str]
    """The names of the adapter's arguments, by the key of the slot that gives each."""
    fixed: Mapping[str, str]
    attached: bool

    @property
    def naming_slots(self) -> list[str]:
        return _SLOT_IN_NAME.findall(self.adapter)

    def adapter_for(self, values: Mapping[str, str]) -> str:
        return _SLOT_IN_NAME.sub(lambda placeholder: values.get(placeholder[1], ""), self.adapter)


class Service(NamedTuple):
    id: str
    origin: Origin
    title: str = ""
    summary: str = ""
    category: str = ""
    version: str = ""
    runner: str = ""
    binding: str = ""
    location: str = ""
    slots: tuple[Slot, ...] = ()
    enabled: bool = True
    fault: str = ""
    """Why it is unusable, and therefore not enabled."""
    output_hint: str = ""
    theme: str = ""
    guidelines: tuple[str, ...] = ()
    skill_key: str = ""
    needs: frozenset[str] = frozenset()
    needs_skill: str = ""
    site: SiteBinding | None = None
    only_rows: bool = False
    """Whether the adapter's rows are the result, and no model is asked."""
    skill_real: str = ""
    """For a local one, the real path of the skill beside it."""
    body: str = ""
    """For a built-in one, its instructions."""

    @property
    def in_cloud(self) -> bool:
        return self.location == "cloud_required"

    @property
    def makes_job(self) -> bool:
        return not self.in_cloud and (self.runner != "instant" or self.binding == "automation_job")


class BadKey(NamedTuple):
    """A key that is missing or wrong, in data that may have come from no file."""

    trail: Trail
    message: str
    fatal: bool = True
    """Whether the service skill is unusable for it."""


def read_service(
    data: object, origin: Origin, defaults: Mapping[str, object] | None = None
) -> tuple[Service | None, list[BadKey]]:
    """With `defaults` the data comes from YAML: few keys are required, and every scalar is text."""
    if not isinstance(data, dict):
        return None, [BadKey((), "It is not an object with keys.")]
    item = _Object({**(defaults or {}), **data}, (), [], written=defaults is not None)
    needs = item.child("readinessRequirements")
    slots = _slots(item)
    service = Service(
        id=item.text("id", needed=True),
        origin=origin,
        title=item.text("title", needed=True),
        summary=item.text("summary", needed=True),
        category=item.text("category"),
        version=item.text("version", needed=True),
        runner=item.choice("runnerType"),
        binding=item.choice("defaultExecutorBinding"),
        location=item.choice("executionLocation"),
        slots=slots,
        enabled=item.flag("enabled", default=True),
        output_hint=item.text("outputHint"),
        theme=item.text("themeTarget"),
        guidelines=item.sentences("usageGuidelines"),
        skill_key=item.text("skillKey"),
        needs=frozenset(need for key, need in NEEDS.items() if needs.flag(key)),
        needs_skill=needs.text("requiresSkillKey"),
        site=_site(item, [slot.key for slot in slots]),
        only_rows=not needs.flag("requiresModel", default=True),
    )
    item.expect("category", "source")
    if service.id and not can_be_written(service.id):
        item.reject(
            "id",
            f"{code(service.id)} cannot be called as `/id`. Use letters, digits and hyphens.",
            fatal=False,
        )
    if service.binding == "browser_assist" and not (service.site or service.in_cloud):
        message = "`browser_assist` cannot run without a `siteCapabilityBinding`."
        item.reject("defaultExecutorBinding", message, fatal=False)
    if fault := next((bad_key.message for bad_key in item.bad_keys if bad_key.fatal), ""):
        return service._replace(enabled=False, fault=fault), item.bad_keys
    return _with_schedule(service), item.bad_keys


def _with_schedule(service: Service) -> Service:
    """A job needs a schedule. The first slot of that type gives it, and is therefore required."""
    slots = list(service.slots)
    if service.makes_job:
        first = next((at for at, slot in enumerate(slots) if slot.type == SCHEDULE), None)
        if first is None:
            key = next(
                name
                for name in ("schedule", SCHEDULE, "job_schedule")
                if name not in [slot.key for slot in slots]
            )
            slots.append(Slot(key, "Schedule", SCHEDULE, required=True))
        else:
            slots[first] = slots[first]._replace(required=True)
    return service._replace(slots=tuple(slots))


def _site(item: "_Object", slots: list[str]) -> SiteBinding | None:
    binding = item.child("siteCapabilityBinding")
    site = SiteBinding(
        adapter=binding.text("adapterName"),
        url_argument=binding.child("adapterMatch").text("urlArgName"),
        arguments=binding.texts("slotArgMap"),
        fixed=binding.texts("fixedArgs"),
        attached=binding.flag("requireAttachedSession"),
    )
    for key, named in (("adapterName", site.naming_slots), ("slotArgMap", site.arguments)):
        for slot_key in named:
            if slot_key not in slots:
                binding.reject(key, f"{code(slot_key)} is not the `key` of a slot.", fatal=False)
    if site.adapter or site.url_argument:
        return site
    if any(site):
        binding.reject(
            "adapterName", "A `siteCapabilityBinding` needs `adapterName` or `adapterMatch`."
        )
    return None


def _slots(item: "_Object") -> tuple[Slot, ...]:
    slots: dict[str, Slot] = {}
    for entry in item.children("slotSchema", needed=True):
        entry.expect("label", "placeholder", "required")
        key = entry.text("key", needed=True)
        options = [
            (option.text("value", needed=True), option.text("label"))
            for option in entry.children("options")
        ]
        slot = Slot(
            key=key,
            label=entry.text("label") or key,
            type=entry.choice("type", default="text"),
            required=entry.flag("required"),
            default=entry.text("defaultValue"),
            placeholder=entry.text("placeholder"),
            help=entry.text("helpText"),
            options=tuple(Option(value, label or value) for value, label in options),
        )
        if key in slots or (key and not re.fullmatch(r"\w[\w.-]*", key)):
            entry.reject("key", f"{code(key)} is taken, or is not one word.")
        elif slot.type == "enum" and not slot.options:
            entry.reject("type", "An `enum` needs `options`.")
        elif slot.type in SLOT_TYPES:
            for problem in fill([slot], {}, lambda *_: None).problems.values():
                entry.reject("defaultValue", f"The default does not fit: {problem}", fatal=False)
        slots[key] = slot
    return tuple(slots.values())


class _Object:
    """Takes typed values out of an object, and notes each that is missing or wrong."""

    def __init__(
        self, data: dict[str, Any], trail: Trail, bad_keys: list[BadKey], written: bool
    ) -> None:
        self._data, self._trail, self.bad_keys, self._written = data, trail, bad_keys, written
        known = KEYS[next((step for step in reversed(trail) if isinstance(step, str)), "")]
        # A publisher's other keys are for other clients. One that is nearly ours is a slip.
        for key in sorted(data.keys() - {*known, *_FOR_OTHER_CLIENTS}):
            if meant := nearest(key, known, edits=2 if len(key) > 6 else 1):
                self.reject(
                    key, f"{code(key)} is ignored. Did you mean {code(meant)}?", fatal=False
                )
            elif written:
                keys = listed(map(code, known))
                self.reject(key, f"{code(key)} is ignored. The keys here are {keys}.", fatal=False)

    def reject(self, key: str, message: str, fatal: bool = True) -> None:
        self.bad_keys.append(BadKey((*self._trail, key), message, fatal))

    def _get(self, key: str, kind: type, name: str, needed: bool = False) -> Any:
        value = self._data.get(key)
        if key in self._data and not isinstance(value, kind):
            self.reject(key, f"{code(key)} must be {name}.")
            return None
        if needed and (value is None or value == ""):
            self.reject(key, f"{code(key)} is missing.")
        return value

    def expect(self, *keys: str) -> None:
        """Warn of missing keys that the catalog's format requires, though we can do without."""
        for key in keys:
            if not self._written and key not in self._data:
                message = (
                    f"{code(key)} is missing. Other clients reject the whole catalog for that."
                )
                self.reject(key, message, fatal=False)

    def text(self, key: str, needed: bool = False) -> str:
        return str(self._get(key, str, "text", needed) or "").strip()

    def choice(self, key: str, default: str = "") -> str:
        allowed: Collection[str] = CHOICES[key]
        word = self.text(key, needed=not (self._written and default)) or default
        if word and word not in allowed:
            self.reject(
                key, f"{code(key)} takes {listed(map(code, allowed), 'or')}, not {code(word)}."
            )
        return word

    def flag(self, key: str, default: bool = False) -> bool:
        if self._written:
            with suppress(KeyError, AttributeError):
                return {"true": True, "yes": True, "false": False, "no": False}[
                    self._data[key].lower()
                ]
        value = self._get(key, bool, "`true` or `false`")
        return default if value is None else bool(value)

    def items(self, key: str, needed: bool = False) -> list[Any]:
        return self._get(key, list, "a list", needed) or []

    def sentences(self, key: str) -> tuple[str, ...]:
        items = self.items(key)
        for index, item in enumerate(items):
            if not isinstance(item, str):
                message = "This is left out, since it is not text. Put it in quotes."
                self.bad_keys.append(BadKey((*self._trail, key, index), message, fatal=False))
        return tuple(item for item in items if isinstance(item, str))

    def texts(self, key: str) -> dict[str, str]:
        """Return an object whose keys are free, with each value as text."""
        values = self._get(key, dict, "an object") or {}
        return {
            name: value if isinstance(value, str) else json.dumps(value)
            for name, value in values.items()
        }

    def child(self, key: str) -> "_Object":
        return _Object(
            self._get(key, dict, "an object") or {},
            (*self._trail, key),
            self.bad_keys,
            self._written,
        )

    def children(self, key: str, needed: bool = False) -> list["_Object"]:
        children = []
        for index, item in enumerate(self.items(key, needed)):
            trail = (*self._trail, key, index)
            item = (
                {"value": item}
                if self._written and key == "options" and isinstance(item, str)
                else item
            )
            if isinstance(item, dict):
                children.append(_Object(item, trail, self.bad_keys, self._written))
            else:
                self.bad_keys.append(BadKey(trail, f"Each of {code(key)} must be an object."))
        return children
