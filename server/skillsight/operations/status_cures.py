"""A remedy as a command line, and as the request that a button sends."""

import shlex
from typing import Any

from skillsight.uris import to_uri
from skillsight_model.status.remedy import Action, Remedy
from skillsight_model.workspace.layout import Layout
from skillsight_protocol import status as wire


def cure_to_wire(layout: Layout, remedy: Remedy) -> wire.Cure:
    if remedy.action is None:
        return wire.Cure(remedy.title, remedy.reason)
    words, params = _request(layout, remedy, remedy.action)
    # The operations go by name, as their modules would bring attrs with them.
    operation = "skillsight/why" if remedy.action is Action.WHY else f"skillsight.{remedy.action}"
    return wire.Cure(
        remedy.title, remedy.reason, " ".join(["skillsight", *words]), operation, params
    )


def _request(layout: Layout, remedy: Remedy, action: Action) -> tuple[list[str], dict[str, Any]]:
    if action is Action.FIX:
        paths = [_quoted_path(layout.show(path)) for path in remedy.paths]
        return ["check", "--fix", *paths], {"uris": list(map(to_uri, remedy.paths))}
    options: list[str] = []
    params: dict[str, Any] = {"names": list(remedy.names)} if remedy.names else {}
    if action is Action.WHY:
        params = {"name": remedy.names[0]}
    for is_set, flags, param in (
        (action is Action.HIDE_UNUSED, ["--unused"], {"unused": True}),
        (remedy.whole_plugins, ["--plugin"], {"plugin": True}),
        (remedy.at_home, ["--global"], {"scope": "user"}),
        (remedy.host, ["--host", remedy.host or ""], {"host": remedy.host}),
    ):
        if is_set:
            options += flags
            params |= param
    names = list(map(shlex.quote, remedy.names))
    if any(name.startswith("-") for name in remedy.names):
        return [action, *options, "--", *names], params
    return [action, *names, *options], params


def _quoted_path(path: str) -> str:
    """A shell expands `~` only outside quotes."""
    return f"~/{shlex.quote(path[2:])}" if path.startswith("~/") else shlex.quote(path)
