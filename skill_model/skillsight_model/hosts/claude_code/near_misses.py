"""Places that Claude Code does not search, though a user may well think so."""

from collections.abc import Iterator

from skillsight_model.hosts.host import Gate, Scan, Searched
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Level, Root, RootKind, Spare


def near_misses(place: Place) -> Iterator[Searched]:
    # Only `why` comes here, so the plugins' modules stay off the start of `check` and the server.
    from skillsight_model.hosts.claude_code.plugins.near_misses import around_plugins

    yield from _main_checkout(place)
    yield from around_plugins(place)


def _main_checkout(place: Place) -> Iterator[Searched]:
    if not (main := place.main_checkout()):
        return
    for kind in (RootKind.SKILLS, RootKind.COMMANDS):
        own, path = (folder / ".claude" / kind.value for folder in (place.project()[-1], main))
        gate = Gate(
            f"It lies in the main checkout, on which a worktree falls back only if it has no "
            f"{place.quote(own)} of its own.",
            f"Commit it and merge it here, or link it into {place.quote(own)}.",
        )
        root_id = "claude" if kind is RootKind.SKILLS else "commands"
        root = Root(str(path), Level.PROJECT, root_id, kind, listed=False, spare=Spare.LEFT_OVER)
        yield root, Scan(str(path), gate=gate)
