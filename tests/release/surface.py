"""The public names of the Skillsight that is imported, as data that two versions can compare."""

import argparse
import ast
import enum
import inspect
import json
import pkgutil
import re
from importlib import import_module
from pathlib import Path
from typing import Literal, get_args, get_origin
from unittest import mock

import skillsight_protocol
from skillsight.cli.main import main
from skillsight_protocol.operation import Notification, Operation

CHECKOUT = Path(skillsight_protocol.__file__).parents[2]


def command_line():
    """Each command's flags with their number of values and their choices, and what it requires."""
    with mock.patch.object(argparse.ArgumentParser, "print_help", autospec=True) as print_help:
        try:
            main(["--help"])
        except SystemExit:
            return dict(_commands(print_help.call_args.args[0]))


def _commands(parser):
    flags, required = {}, {"flags": [], "words": 0}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from _commands(command)
        elif action.option_strings:
            takes = {"takesValue": action.nargs != 0, "choices": list(action.choices or ())}
            flags |= dict.fromkeys(action.option_strings, takes)
            required["flags"] += action.option_strings[:1] if action.required else []
        else:
            required["words"] += action.nargs not in ("?", "*")
    yield parser.prog, {"flags": flags, "requires": required}


def protocol_names():
    """The names that the modules of `skillsight_protocol` define, not those that they import."""
    submodules = pkgutil.walk_packages(skillsight_protocol.__path__, "skillsight_protocol.")
    for module in ("skillsight_protocol", *(submodule.name for submodule in submodules)):
        for statement in ast.parse(inspect.getsource(import_module(module))).body:
            targets = getattr(statement, "targets", [getattr(statement, "target", statement)])
            names = (getattr(target, "id", getattr(target, "name", "_")) for target in targets)
            yield from (f"{module}:{name}" for name in names if not name.startswith("_"))


def python_object(qualified_name):
    """What a program can rely on about `module:name`. A parameter with a default ends in `=`."""
    value = pkgutil.resolve_name(qualified_name)
    if isinstance(value, enum.EnumType):
        return {"members": {member.name: member.value for member in value}}
    if inspect.isclass(value) or inspect.isfunction(value):
        parameters = inspect.signature(value).parameters.values()
        names = [item.name + "=" * (item.default is not item.empty) for item in parameters]
        properties = inspect.getmembers(value, lambda member: isinstance(member, property))
        return {"parameters": names, "properties": [name for name, _ in properties]}
    if isinstance(value, Operation | Notification):
        return {"name": value.name, "params": value.params.__name__}
    if get_origin(value) is Literal:
        return {"values": list(get_args(value))}
    return {"value": value} if isinstance(value, str | int) else {}


def wire():
    """The published schema, with each field reduced to the list of what it may hold."""
    schema = json.loads((CHECKOUT / "docs/protocol.schema.json").read_text("utf-8"))
    messages = {
        name: {
            part: _alternatives(message[part]) for part in ("params", "result") if part in message
        }
        | {"remotePolicy": message.get("remotePolicy")}
        for name, message in (schema["operations"] | schema["notifications"]).items()
    }
    types = {
        name: {field: _alternatives(held) for field, held in definition["properties"].items()}
        for name, definition in schema["$defs"].items()
        if "properties" in definition
    }
    return messages | types


def _alternatives(schema):
    if options := schema.get("anyOf", schema.get("oneOf")):
        return [alternative for option in options for alternative in _alternatives(option)]
    if "items" in schema:
        return [f"list of {item}" for item in _alternatives(schema["items"])]
    if "$ref" in schema:
        return [schema["$ref"].rpartition("/")[2]]
    return [f"'{value}'" for value in schema.get("enum", ())] or [schema.get("type")]


def editors():
    manifest = json.loads((CHECKOUT / "editors/vscode/package.json").read_text("utf-8"))
    offered = manifest["contributes"]
    lua = (CHECKOUT / "editors/nvim/lua/skillsight/commands.lua").read_text("utf-8")
    return {
        "vscodeCommands": [command["command"] for command in offered["commands"]],
        "vscodeViews": [view["id"] for view in offered["views"]["skillsight"]],
        "vscodeSettings": {
            name: {"type": setting["type"], "default": setting["default"]}
            for name, setting in offered["configuration"]["properties"].items()
        },
        "neovimSubcommands": re.findall(r"(?m)^  (\w+) = \{", lua),
    }
