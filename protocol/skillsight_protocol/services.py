"""Service skills, and the catalog that publishes them."""

from typing import Literal

from attrs import Factory, frozen

from skillsight_protocol.operation import Notification, Operation, RemotePolicy


@frozen
class ServicesParams:
    pass


@frozen
class Option:
    value: str
    label: str


@frozen
class Slot:
    key: str
    label: str
    type: str
    required: bool
    default: str
    placeholder: str
    help: str
    options: tuple[Option, ...]
    """All the values that it takes. Empty if it takes others too."""
    suggestions: tuple[Option, ...]


@frozen
class Service:
    id: str
    source: str
    """`cloud_catalog`, `builtin` or `local_custom`."""
    title: str
    summary: str
    category: str
    version: str
    output_hint: str
    runner_type: str
    binding: str
    execution_location: str
    slots: tuple[Slot, ...]
    uri: str | None
    """A local one's `service.yaml`."""


@frozen
class ItemProblem:
    item: str
    """Its id, or else its place in the list."""
    key: str
    message: str
    severity: str
    """`error` if the item is left out for it, else `warning`."""


@frozen
class ServicesResult:
    origin: str
    """Where the catalog comes from: `network`, `cache` or `none`."""
    version: str | None
    fetched_at: str | None
    age_seconds: int | None
    status: str
    """The same as a sentence."""
    failure: str | None
    """Why the last sync did not bring a catalog."""
    items: tuple[Service, ...]
    """The catalog's in their order, then the built-in ones, then the local ones."""
    problems: tuple[ItemProblem, ...]


@frozen
class SyncResult(ServicesResult):
    added: tuple[str, ...]
    changed: tuple[str, ...]
    removed: tuple[str, ...]
    summary: str = ""
    """The status and what changed, in sentences."""


@frozen
class CheckCatalogParams:
    uri: str


@frozen
class CheckCatalogResult:
    version: str
    usable: int
    problems: tuple[ItemProblem, ...]


@frozen
class CheckSlotsParams:
    id: str
    slots: dict[str, str] = Factory(dict)
    kind: Literal["service", "adapter"] = "service"


@frozen
class SlotProblem:
    key: str
    message: str
    missing: bool


@frozen
class CheckSlotsResult:
    problems: tuple[SlotProblem, ...]


@frozen
class ReadCallParams:
    id: str
    words: str
    """What follows the id, as it was typed: `key=value key="two words" and any notes`."""
    kind: Literal["service", "adapter"] = "service"


@frozen
class ReadCallResult:
    slots: dict[str, str]
    text: str


SERVICES = Operation(
    "skillsight/services",
    ServicesParams,
    ServicesResult,
    RemotePolicy.REMOTE_ROUTED,
    "The service skills. It opens no connection.",
)
CATALOG_SYNC = Operation(
    "skillsight.catalogSync",
    ServicesParams,
    SyncResult,
    RemotePolicy.REMOTE_ROUTED,
    "Fetch the catalog. If that fails, the cached one stays.",
)
CHECK_CATALOG = Operation(
    "skillsight/checkCatalog",
    CheckCatalogParams,
    CheckCatalogResult,
    RemotePolicy.REMOTE_ROUTED,
    "Validate a catalog file.",
)
CHECK_SLOTS = Operation(
    "skillsight/checkSlots",
    CheckSlotsParams,
    CheckSlotsResult,
    RemotePolicy.REMOTE_ROUTED,
    "What is wrong with a form as it stands.",
)
READ_CALL = Operation(
    "skillsight.readCall",
    ReadCallParams,
    ReadCallResult,
    RemotePolicy.REMOTE_ROUTED,
    "Split a call into slots and notes. One whose values are unclear is refused with the reason.",
)
CATALOG_SYNCED = Notification(
    "skillsight/catalogSynced", SyncResult, "A sync has ended, well or not."
)
