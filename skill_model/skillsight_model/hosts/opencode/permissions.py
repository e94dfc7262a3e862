"""The permissions of the agent that OpenCode starts with, as far as they bear on skills.

A denied skill is kept from the model, yet still runs as a command.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import translate
from functools import reduce
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.host import Exactly, Exposure, Switch
from skillsight_model.hosts.parsers.merged_settings import Layers, merge
from skillsight_model.hosts.parsers.settings_files import (
    SettingsFiles,
    Table,
    parse_table,
    strings,
    table,
)
from skillsight_model.machine import Place
from skillsight_model.skills.document import Document
from skillsight_model.wording import code
from skillsight_model.yaml_tree import Mapping, Node, Scalar

Configs = Sequence[tuple[PurePath, Table]]
"""Settings files with their content, weakest first."""


class _Action(NamedTuple):
    """A leaf in a table of permissions, which remembers its source through every merge."""

    denies: bool
    file: PurePath
    setting: str


def switches(place: Place, configs: Configs, variable: str = "") -> Iterator[Switch]:
    for glob, action in _actions(place, configs, variable, "skill"):
        exposure = Exposure.HIDDEN if action.denies else Exposure.ON
        yield Switch(str(action.file), exposure, _wildcard(glob), setting=action.setting)


def rules_for(place: Place, configs: Configs, variable: str, tool: str) -> list[tuple[str, bool]]:
    """Each pattern for a tool's argument, and whether it denies. The last that matches counts."""
    return [(glob, action.denies) for glob, action in _actions(place, configs, variable, tool)]


def _actions(
    place: Place, configs: Configs, variable: str, tool: str
) -> Iterator[tuple[str, _Action]]:
    """Rules for all agents come first, then the default agent's. `variable` may hold more."""
    tools = _merged(_tools(path, config, "tools") for path, config in configs)
    permissions = [_permission(path, config, "permission") for path, config in configs]
    extra = {"permission": parse_table(place.machine.env.get(variable, "{}"))}
    permissions.append(_permission(place.machine.path(variable), extra, "permission"))
    agent = default_agent(configs)
    of_agent = [
        _tools(path, own, f"{section}.{agent}.tools")
        | _permission(path, own, f"{section}.{agent}.permission")
        for section in ("agent", "mode")
        for path, config in configs
        for own in [table(config, section, agent)]
    ]
    yield from _for_tool(tool, merge(tools, _merged(permissions)))
    yield from _for_tool(tool, _merged(of_agent))


def report_unknown_actions(reader: SettingsFiles, configs: Configs) -> None:
    """A rule such as `Deny` would otherwise pass for one that allows."""
    for path, config in configs:
        rules = table(config, "permission").get("skill", {})
        for glob, action in rules.items() if isinstance(rules, dict) else [("skill", rules)]:
            if action not in ("allow", "ask", "deny"):
                what = f"the permission for {code(glob)} is not `allow`, `ask` or `deny`"
                reader.report_key(path, what, ("permission", glob))


def default_agent(configs: Configs) -> str:
    layers = Layers(configs)
    agents: Table = {"build": {}, "plan": {}} | table(layers.value("agent"))
    primary = (
        name
        for name in strings(list(agents))
        for agent in [table(agents, name)]
        if not (agent.get("disable") or agent.get("hidden")) and agent.get("mode") != "subagent"
    )
    return next(iter(strings(layers.value("default_agent"))), "") or next(primary, "build")


def agent_file(place: Place, folder: PurePath, agent: str) -> Iterator[tuple[PurePath, Table]]:
    """An agent's Markdown file in one of OpenCode's folders, as the settings that it amounts to."""
    for path in (folder / kind / f"{agent}.md" for kind in ("agent", "agents", "mode", "modes")):
        if (text := place.files.text(path)) is not None:
            fields = Document(text).front.fields
            yield (
                path,
                {"agent": {agent: {key: _plain(field.node) for key, field in fields.items()}}},
            )


def _plain(node: Node | None) -> object:
    if isinstance(node, Mapping):
        return {key: _plain(value) for key, value in node.values.items()}
    text = node.text if isinstance(node, Scalar) else ""
    return {"true": True, "false": False}.get(text.lower(), text)


def _merged(tables: Iterable[Table]) -> Table:
    return reduce(merge, tables, {})


def _tools(path: PurePath, config: Table, setting: str) -> Table:
    return {
        tool: _Action(not allowed, path, f"{setting}.{tool}")
        for tool, allowed in table(config, "tools").items()
    }


def _permission(path: PurePath, config: Table, setting: str) -> Table:
    def leaves(node: object, *keys: str) -> object:
        if isinstance(node, dict) and len(keys) < 2:
            return {key: leaves(value, *keys, key) for key, value in node.items()}
        return _Action(node == "deny", path, ".".join((setting, *keys)))

    rules = leaves(config.get("permission", {}))
    return rules if isinstance(rules, dict) else {"*": rules}


def _for_tool(tool: str, permissions: Table) -> Iterator[tuple[str, _Action]]:
    for tools, rules in permissions.items():
        if _wildcard(tools).fullmatch(tool):
            yield from rules.items() if isinstance(rules, dict) else [("*", rules)]


def _wildcard(glob: str) -> re.Pattern[str] | Exactly:
    if "*" not in glob and "?" not in glob:
        return Exactly(glob)
    return re.compile(translate(glob.replace("[", "[[]")))  # It does not backtrack without end.
