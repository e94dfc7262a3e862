"""Importing site adapters, and listing them. `skillsight.run` runs one."""

from typing import Literal

from attrs import frozen

from skillsight_protocol.changes import ChangeReport, Consent, Preview
from skillsight_protocol.operation import Operation, RemotePolicy
from skillsight_protocol.services import Slot


@frozen
class Adapter:
    id: str
    description: str
    slots: tuple[Slot, ...]
    """Its arguments, as the fields of a form."""
    columns: tuple[str, ...]
    hosts: tuple[str, ...]
    needs_browser: bool
    needs_login: bool
    needs: str
    """The last two in a user's words."""
    entry: str | None
    """The page that its script runs in, with `{name}` for an argument."""
    source: str
    """`builtin`, or the URI or git URL that it was imported from."""
    commit: str | None
    hash: str
    """The SHA-256 of its source file."""


@frozen
class AdaptersParams:
    query: str = ""
    """Words that all have to occur in an adapter's id, description, columns or hosts."""


@frozen
class AdaptersResult:
    adapters: tuple[Adapter, ...]


@frozen
class ImportParams:
    uri: str | None = None
    """A file or a folder."""
    git: str | None = None
    """Instead, a git URL."""
    ref: str | None = None
    only: tuple[str, ...] = ()
    """Ids, in which `*` stands for any text."""
    all: bool = False
    """Instead, all of them. Those that the source no longer has are removed."""
    dry_run: bool = False
    confirmed: bool = False
    """`all` needs it."""
    digest: str | None = None
    """A preview's token. The import fails if the source has changed since."""
    choose: bool = False
    """Let the user pick among `only`, or among all: a `needs-confirmation` error has the audit."""


@frozen
class RefusedAdapter:
    id: str
    reason: str
    file: str | None
    """Relative to the source."""
    line: int | None


@frozen
class Changes:
    added: tuple[str, ...]
    changed: tuple[str, ...]
    removed: tuple[str, ...]


@frozen
class ImportResult(Changes):
    dry_run: bool
    imported: tuple[Adapter, ...]
    refused: tuple[RefusedAdapter, ...]
    """An earlier import of one of these stays as it is."""
    digest: str
    text: str = ""
    """The audit as plain text."""
    preview: Preview | None = None
    """In a dry run of `all`, if there is something to approve."""


@frozen
class ChangeAdaptersParams:
    action: Literal["rollback", "remove"]
    id: str | None = None
    """The one to remove."""


@frozen
class SyncAdaptersParams(Consent):
    source: str | None = None
    """A part of a source's path or URL. By default all sources."""
    ref: str | None = None
    """For one git source, the branch, tag or commit to follow from now on."""


@frozen(kw_only=True)
class SyncAdaptersResult(ChangeReport):
    changes: Changes
    refused: tuple[RefusedAdapter, ...]
    """Those on an allow-list that do not compile. An earlier import of one stays as it is."""
    failed: tuple[str, ...]
    """The sources that could not be read. Their adapters stay as they are."""


_ROUTED = RemotePolicy.REMOTE_ROUTED
ADAPTERS = Operation(
    "skillsight/adapters",
    AdaptersParams,
    AdaptersResult,
    _ROUTED,
    "The site adapters. It opens no connection.",
)
IMPORT = Operation(
    "skillsight.import",
    ImportParams,
    ImportResult,
    _ROUTED,
    "Compile adapters and keep them. None is run.",
)
CHANGE_ADAPTERS = Operation(
    "skillsight.changeAdapters",
    ChangeAdaptersParams,
    Changes,
    _ROUTED,
    "Remove an adapter, or undo the last import or removal.",
)
SYNC_ADAPTERS = Operation(
    "skillsight.syncAdapters",
    SyncAdaptersParams,
    SyncAdaptersResult,
    _ROUTED,
    "Import from each source again what was chosen from it, after a preview of the drift.",
)
