"""The listing as one agent gives it to its model."""

from skillsight.operations.skills import host_to_wire
from skillsight.uris import to_uri
from skillsight_model.workspace import listing_words
from skillsight_model.workspace.listings import host_listing
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import assistant as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


def listing_of_host(snapshot: Snapshot, host_id: str, model: str | None) -> wire.ListingResult:
    view = snapshot.view(host_id)
    if not (whole := host_listing(snapshot, view, model)):
        message = f"It is not known what {view.host.label} shows its model."
        hint = f"`skillsight list --host {host_id}` shows what it loads."
        raise SkillsightError(ErrorCode.UNAVAILABLE, message, hint)
    entries = tuple(
        wire.Entry(
            line.entry.name,
            line.description or "",
            snapshot.skills[location.real].key,
            to_uri(location.path),
            line.sees.value,
        )
        for line in whole.lines
        if (location := line.entry.location)
    )
    size = whole.size
    return wire.ListingResult(
        mode=snapshot.layout.settings.mode_id,
        revision=None,
        skills=entries,
        text=whole.text,
        characters=size,
        estimated_tokens=round(size / 4),
        host=host_to_wire(view.host),
        budget=whole.budget.characters if whole.budget else None,
        wanted_characters=whole.wanted,
        model=whole.budget.model if whole.budget else None,
        notes=tuple(listing_words.notes(snapshot.layout, whole)),
    )
