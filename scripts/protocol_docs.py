"""The protocol's JSON Schema and its page, from the declarations and their docstrings."""

import ast
import inspect
import types
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from skillsight_protocol import PROTOCOL_VERSION
from skillsight_protocol.errors import ErrorCode
from skillsight_protocol.operation import RemotePolicy
from skillsight_protocol.table import NOTIFICATIONS, OPERATIONS
from skillsight_protocol.wire import camel_case, field_names, is_record

Schema = dict[str, Any]

_PRIMITIVES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    types.NoneType: "null",
}
_HEAD = f"""\
<!-- Generated from the protocol's declarations by `make docs`. -->
# Protocol

This is version {PROTOCOL_VERSION} of what Skillsight adds to LSP, also given as
[JSON Schema](protocol.schema.json). The version rises only when an old client would misread a new
server, so a client should ignore fields and values that it does not know.

- `skillsight/name` is a request. `skillsight.name` is a workspace command with one object argument.
- A result has every field. In params, those marked `?` may be left out.
- `capabilities.experimental.skillsight` has `protocolVersion`, and `operations`, a map from each
  name to its remote policy.
- An error has `data.code` and `data.hint`.
- A result's `preview`, or an error's `data.preview`, is a [Preview](#preview). Show it, and send
  the request again with the params of the user's choice. That one loop serves every change and run.

| `initializationOptions` | Meaning |
|---|---|
| `protocolVersion` | The client's. If it is another, the server says so |
| `remote` | `true` if the user sits at [another machine](remote.md) |
| `plugin` | `true` if the client shows runs and syncs, and asks the user's consent, itself |
"""


def _remarks(cls: type) -> dict[str, str]:
    """The docstring under each attribute, which Python itself does not keep."""
    found = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("skillsight_protocol"):
            (definition,) = ast.parse(inspect.getsource(base)).body
            for pair in pairwise(ast.iter_child_nodes(definition)):
                match pair:
                    case (
                        ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]),
                        ast.Expr(ast.Constant(str(text))),
                    ):
                        found[name] = " ".join(text.split())
    return found


class _Types:
    """Collects a definition for each class that it meets."""

    def __init__(self) -> None:
        self.definitions: dict[str, Schema] = {}
        self._names: dict[type, str] = {}

    def schema(self, annotation: Any, sent_by_client: bool) -> Schema:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Literal:
            return {"enum": list(arguments)}
        if origin in (Union, types.UnionType):
            return {"anyOf": [self.schema(argument, sent_by_client) for argument in arguments]}
        if origin is tuple:
            return {"type": "array", "items": self.schema(arguments[0], sent_by_client)}
        if origin is dict:
            values = self.schema(arguments[1], sent_by_client)
            return {"type": "object", "additionalProperties": values}
        if is_record(annotation):
            return {"$ref": f"#/$defs/{self._define(annotation, sent_by_client)}"}
        return {} if annotation is Any else {"type": _PRIMITIVES[annotation]}

    def _define(self, cls: Any, sent_by_client: bool) -> str:
        if cls not in self._names:
            name = cls.__name__
            if name in self._names.values():  # Two modules may each have a class of one name.
                name = cls.__module__.rpartition(".")[2].title() + name
            self._names[cls] = name
            remarks, properties, required = _remarks(cls), {}, []
            hints, parameters = get_type_hints(cls), inspect.signature(cls).parameters
            for field in field_names(cls):
                key = camel_case(field)
                properties[key] = self.schema(hints[field], sent_by_client)
                if field in remarks:
                    properties[key]["description"] = remarks[field]
                if parameters[field].default is inspect.Parameter.empty or not sent_by_client:
                    required.append(key)
            self.definitions[name] = {
                "type": "object",
                "properties": properties,
                "required": required,
            }
            if cls.__doc__ and not cls.__doc__.startswith(f"{cls.__name__}("):  # Not made up.
                self.definitions[name]["description"] = " ".join(cls.__doc__.split())
        return self._names[cls]


def protocol_schema() -> Schema:
    known = _Types()
    operations = {
        operation.name: {
            "description": operation.summary,
            "remotePolicy": operation.remote.value,
            "needsTrust": operation.needs_trust,
            "params": known.schema(operation.params, sent_by_client=True),
            "result": known.schema(operation.result, sent_by_client=False),
        }
        for operation in OPERATIONS
    }
    notifications = {
        notification.name: {
            "description": notification.summary,
            "params": known.schema(notification.params, sent_by_client=False),
        }
        for notification in NOTIFICATIONS
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Skillsight's protocol",
        "protocolVersion": PROTOCOL_VERSION,
        "operations": operations,
        "notifications": notifications,
        "errorCodes": [code.value for code in ErrorCode],
        "$defs": dict(sorted(known.definitions.items())),
    }


def _written(schema: Schema) -> str:
    match schema:
        case {"$ref": reference}:
            name = reference.rpartition("/")[2]
            return f"[{name}](#{name.lower()})"
        case {"enum": words}:
            return ", ".join(f"`{word}`" for word in words)
        case {"anyOf": choices}:
            return " or ".join(map(_written, choices))
        case {"items": items}:
            return f"list of {_written(items)}"
        case {"additionalProperties": values}:
            return f"map to {_written(values)}"
    return str(schema.get("type", "any"))


def _table(title: str, head: str, rows: list[list[str]]) -> Iterator[str]:
    yield f"\n{title}\n"
    if rows:
        yield f"| {head} |\n{'|---' * len(rows[0])}|"
        yield from (
            "| {} |".format(" | ".join(cell.replace("|", "\\|") for cell in row)) for row in rows
        )


def _sections(schema: Schema) -> Iterator[str]:
    operations = [
        [
            f"`{name}`",
            operation["description"] + " It may need trust." * operation["needsTrust"],
            _written(operation["params"]),
            _written(operation["result"]),
            f"`{operation['remotePolicy']}`",
        ]
        for name, operation in schema["operations"].items()
    ]
    yield from _table("## Operations", "Name | Purpose | Params | Result | Policy", operations)
    notifications = [
        [f"`{name}`", notification["description"], _written(notification["params"])]
        for name, notification in schema["notifications"].items()
    ]
    yield from _table("## Notifications", "Name | When | Params", notifications)
    for title, words in (("## Remote policies", RemotePolicy), ("## Error codes", ErrorCode)):
        remarks = _remarks(words)
        rows = [[f"`{word.value}`", remarks.get(word.name, "")] for word in words]
        yield from _table(title, "Value | Meaning", rows)
    yield "\n## Types"
    for name, definition in schema["$defs"].items():
        fields = [
            [
                f"`{key}`" + "?" * (key not in definition["required"]),
                _written(one),
                one.get("description", ""),
            ]
            for key, one in definition["properties"].items()
        ]
        about = definition.get("description", "" if fields else "An empty object.")
        yield from _table(f"### {name}\n\n{about}".strip(), "Field | Type | Meaning", fields)


def protocol_page() -> str:
    return _HEAD + "\n".join(_sections(protocol_schema())).rstrip() + "\n"
