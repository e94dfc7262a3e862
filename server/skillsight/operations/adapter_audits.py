"""What the user is told of an import of adapters, before it and after."""

from collections.abc import Iterator

from attrs import evolve

from skillsight.operations.consent import preview_of
from skillsight_model.text import on_one_line
from skillsight_model.wording import counted
from skillsight_protocol import adapters as wire
from skillsight_protocol.changes import Pickable, Preview, Selection

_TITLE = "Import Site Adapters"


def audit_text(result: wire.ImportResult) -> str:
    """What each adapter reaches and needs, why each refused one is, and what that changes."""
    lines = [
        f"ok       {on_one_line(adapter.id)}  {_reach(adapter)}" for adapter in result.imported
    ]
    for refused in result.refused:
        place = ":".join(str(part) for part in (refused.file, refused.line) if part)
        lines.append(f"refused  {on_one_line(refused.id)}  {on_one_line(place)}".rstrip())
        lines.append(f"         {on_one_line(refused.reason)}")
    lines += change_lines(result, would=result.dry_run)
    verb = "would be imported" if result.dry_run else "imported"
    lines.append(
        f"{counted(len(result.imported), 'adapter')} {verb}, {len(result.refused)} refused."
    )
    return "".join(f"{line}\n" for line in lines)


def change_lines(changes: wire.Changes, would: bool = False) -> Iterator[str]:
    groups = ("added", changes.added), ("changed", changes.changed), ("removed", changes.removed)
    for word, ids in groups:
        if ids:
            yield f"{f'To be {word}' if would else word.title()}: {', '.join(ids)}"


def in_short(audit: wire.ImportResult) -> str:
    hosts = {host for adapter in audit.imported for host in adapter.hosts}
    amount = f"{counted(len(audit.imported), 'adapter')} for {counted(len(hosts), 'host')}"
    removals = f", and removes {len(audit.removed)}" if audit.removed else ""
    return f"This imports {amount}{removals}."


def preview_of_all(audit: wire.ImportResult) -> Preview:
    verb = "Import" if audit.imported else "Remove"
    preview = preview_of(_TITLE, audit.text, "", audit.digest, verb, token_param="digest")
    return evolve(preview, question=f"{verb} them?")


def preview_for_choosing(audit: wire.ImportResult) -> Preview:
    """To choose among adapters, the user also has to know what each is for."""
    options = tuple(
        Pickable(adapter.id, _dotted(adapter.id, adapter.description), _offer(adapter))
        for adapter in audit.imported
    )
    lines = [f"{counted(len(options), 'adapter')} can be imported."]
    lines += (f"  {option.label}\n    {option.detail}" for option in options)
    lines += [f"\n{len(audit.refused)} cannot."] if audit.refused else []
    for refused in audit.refused:
        place = _dotted(refused.id, refused.file, f"line {refused.line}" if refused.line else None)
        lines.append(f"  {place}\n    {on_one_line(refused.reason)}")
    lines.append("\nThe scan at import is no sandbox. Import only what you would install.\n")
    verb = "Choose Adapters…" if len(options) > 1 else "Import"
    preview = preview_of(_TITLE, "\n".join(lines), "", audit.digest, verb, token_param="digest")
    return evolve(preview, selection=Selection("Adapters to Import", "only", options))


def _reach(adapter: wire.Adapter) -> str:
    return on_one_line(f"Reaches {', '.join(adapter.hosts)}. Needs {adapter.needs}.")


def _offer(adapter: wire.Adapter) -> str:
    returns = f" Returns {on_one_line(', '.join(adapter.columns))}." if adapter.columns else ""
    return _reach(adapter) + returns


def _dotted(*parts: str | None) -> str:
    return " · ".join(on_one_line(part) for part in parts if part)
