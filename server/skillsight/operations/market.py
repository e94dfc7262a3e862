"""Finding, installing, updating and removing skills. The work is imported when it is asked for."""

from skillsight.operations.session import Session, implements
from skillsight_protocol import market as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


@implements(wire.SEARCH)
def search(session: Session, params: wire.SearchParams) -> wire.SearchResult:
    from skillsight.market.looking import search_markets

    return search_markets(session.workspace.snapshot.layout, params)


@implements(wire.BROWSE)
def browse(session: Session, params: wire.BrowseParams) -> wire.BrowseResult:
    from skillsight.market.looking import browse_source

    return browse_source(session.workspace.snapshot.layout, params)


@implements(wire.OUTDATED)
def outdated(session: Session, params: wire.OutdatedParams) -> wire.OutdatedResult:
    from skillsight.market.looking import compare_with_sources

    return compare_with_sources(session.workspace.snapshot.layout, params)


@implements(wire.INSTALL)
def install(session: Session, params: wire.InstallParams) -> wire.ChangeResult:
    from skillsight.market.looking import source_of
    from skillsight.operations.installing import change

    if source := source_of(session.workspace.snapshot.layout, params.source, params.uri):
        return change(session, "install", params, lambda plan: plan.install(source, params.names))
    return change(session, "restore", params, lambda plan: plan.restore(params.names))


@implements(wire.UPDATE)
def update(session: Session, params: wire.ChangeParams) -> wire.ChangeResult:
    from skillsight.operations.installing import change

    return change(session, "update", params, lambda plan: plan.update(params.names))


@implements(wire.UNINSTALL)
def uninstall(session: Session, params: wire.ChangeParams) -> wire.ChangeResult:
    from skillsight.operations.installing import change

    if not params.names:
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "No skill is named.", "Give `names`.")
    return change(session, "uninstall", params, lambda plan: plan.uninstall(params.names))
