"""Finding, installing, updating and removing skills."""

from skillsight.market.planning import Planner
from skillsight.market.queries import browse_source, compare_with_sources, search_markets, source_of
from skillsight.operations.installing import change_installed
from skillsight.operations.session import Session, implements
from skillsight_protocol import market as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


@implements(wire.SEARCH)
def search(session: Session, params: wire.SearchParams) -> wire.SearchResult:
    return search_markets(session.workspace.snapshot.layout, params)


@implements(wire.BROWSE)
def browse(session: Session, params: wire.BrowseParams) -> wire.BrowseResult:
    return browse_source(session.workspace.snapshot.layout, params)


@implements(wire.OUTDATED)
def outdated(session: Session, params: wire.OutdatedParams) -> wire.OutdatedResult:
    return compare_with_sources(session.workspace.snapshot.layout, params)


@implements(wire.INSTALL)
def install(session: Session, params: wire.InstallParams) -> wire.ChangeResult:
    source = source_of(session.workspace.snapshot.layout, params.source, params.uri)

    def fill(planner: Planner) -> None:
        if source:
            planner.install(source, params.names)
        else:
            planner.restore(params.names)

    return change_installed(session, "Install", params, fill)


@implements(wire.UPDATE)
def update(session: Session, params: wire.ChangeParams) -> wire.ChangeResult:
    return change_installed(session, "Update", params, lambda planner: planner.update(params.names))


@implements(wire.UNINSTALL)
def uninstall(session: Session, params: wire.ChangeParams) -> wire.ChangeResult:
    if not params.names:
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "No skill is named.", "Give `names`.")
    return change_installed(
        session, "Uninstall", params, lambda planner: planner.uninstall(params.names)
    )
