"""What `status` says of each agent as a whole, and what its picture rests on."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from skillsight_model import limits
from skillsight_model.checks.check import check_workspace
from skillsight_model.hosts import HOSTS
from skillsight_model.hosts.listing import Entry
from skillsight_model.hosts.usage import Usage
from skillsight_model.status.rows import Row
from skillsight_model.status.uses import Records
from skillsight_model.wording import code, counted, listed
from skillsight_model.workspace import listing_words
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.listings import HostListing, Sees, host_listing
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import status as wire


def host_status(
    snapshot: Snapshot, view: HostView, rows: Sequence[Row], records: Records
) -> wire.HostStatus:
    host, whole = view.host, host_listing(snapshot, view)
    cells = [row.cells[host.id] for row in rows]
    budget = whole.budget if whole else None
    return wire.HostStatus(
        id=host.id,
        label=host.label,
        version=host.version,
        evidence=host.evidence.value,
        in_use=view.in_use,
        loaded=sum(cell.verdict.loaded for cell in cells if cell.verdict),
        attention=sum(cell.outcome.health.needs_attention for cell in cells),
        listing_characters=whole.size if whole else None,
        listing_budget=budget.characters if budget else None,
        wanted_characters=max(0, whole.wanted) if whole else None,
        model=budget.model if budget else None,
        fillers=tuple(_fillers(snapshot.layout, whole)) if whole else (),
        counts_use=host.id in records,
        notes=tuple(_notes(view, whole)),
    )


def _fillers(layout: Layout, whole: HostListing) -> Iterator[wire.Filler]:
    def origin(entry: Entry) -> str:
        return entry.plugin or (entry.location.root.path if entry.location else "")

    skills = Counter(origin(line.entry) for line in whole.lines)
    for entry, size in whole.fillers:
        if entry.plugin:
            yield wire.Filler("plugin", entry.plugin, skills[entry.plugin], size)
        elif entry.location:
            yield wire.Filler("root", layout.show(origin(entry)), skills[origin(entry)], size)
        else:
            yield wire.Filler("builtin", "built in", skills[""], size)


def _notes(view: HostView, whole: HostListing | None) -> Iterator[str]:
    if withheld := view.setup.withheld:
        yield f"{withheld.reason} {withheld.cure}"
        return
    if not whole:
        yield f"It is not known what {view.host.label} shows its model."
        return
    if lost := listing_words.losses(whole):
        yield lost
    if not whole.listing.descriptions:
        yield listing_words.names_only(whole)
    elif cut := sum(line.sees is Sees.CUT and not line.is_starved for line in whole.lines):
        limit = whole.listing.entry_characters
        yield f"{view.host.cited} cuts {counted(cut, 'description')} at {limit:,} characters."
    if whole.budget and whole.budget.assumption:
        yield f"The budget assumes {whole.budget.assumption}."


def grounds(views: Sequence[HostView]) -> str:
    hosts, sentences = [view.host for view in views], []
    if observed := [f"{host.label} {host.version}" for host in hosts if host.observed]:
        sentences.append(f"As observed on {listed(observed)}.")
    if others := [f"{host.label} by its {host.evidence}" for host in hosts if not host.observed]:
        sentences.append(f"Not observed: {listed(others)}.")
    if absent := [view.host.label for view in views if not view.in_use]:
        sentences.append(f"Not in use here: {listed(absent)}.")
    return " ".join(sentences)


def problems(snapshot: Snapshot, records: Mapping[str, Usage]) -> Iterator[str]:
    show = snapshot.layout.show
    yield from (f"{show(found.path)}: {found.message}" for found in check_workspace(snapshot))
    for host_id, usage in records.items():
        agent = HOSTS[host_id].label
        if usage.unreadable:
            record = code(show(usage.unreadable), 200)
            yield f"{record} could not be read, so the uses that {agent} records there are unknown."
        elif usage.partial:
            newest = f"{limits.USE_LOG_BYTES // limits.MIB} MiB"
            yield f"Uses in {agent} are counted only in the newest {newest} of its sessions."
