"""The values that JavaScript's parsers of YAML 1.2 make of a tree."""

import re
from collections.abc import Callable
from typing import NamedTuple

from skillsight_model.hosts.parsers.js_yaml import restored
from skillsight_model.yaml_tree import CORE_TAG, Mapping, Node, Scalar, Sequence


class Date(NamedTuple):
    """A timestamp, which js-yaml turns into an object."""

    text: str


JsValue = str | bool | float | Date | list["JsValue"] | dict[str, "JsValue"] | None

_WORDS: dict[str, JsValue] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), None),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), float("nan")),
}
# Few values start like a number, so these are compiled when one does.
_DECIMAL = r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
_INFINITY = r"[-+]?\.(?:inf|Inf|INF)"
_RADIX = r"0x[0-9a-fA-F]{1,255}|0o[0-7]{1,255}"
_SIGNED_RADIX = rf"[-+]?(?:{_RADIX}|0b[01]{{1,255}})"
_TIMESTAMP = r"""(?x)[0-9]{4}-[0-9]{2}-[0-9]{2}
    |[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt]|[ \t]+)[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]*)?
     (?:[ \t]*(?:Z|[-+][0-9]{1,2}(?::[0-9]{2})?))?"""
_TYPED_TAGS = frozenset(CORE_TAG + name for name in ("int", "float", "bool", "null"))


def core_value(node: Node | None) -> JsValue:
    """What the npm package `yaml` makes of a node. Every number is a float, as in JavaScript."""
    return _value(node, _core_scalar)


def js_yaml_4_value(node: Node | None) -> JsValue:
    """What js-yaml 4 makes of a node. It also knows dates, and more ways to write a number."""
    return _value(node, _js_yaml_4_scalar)


def _value(node: Node | None, guess: Callable[[str], JsValue]) -> JsValue:
    if isinstance(node, Scalar):
        typed = node.implicit or node.tag in _TYPED_TAGS
        return guess(restored(node.text)) if typed else restored(node.text)
    if isinstance(node, Sequence):
        return [_value(item, guess) for item in node.items]
    if isinstance(node, Mapping):
        return {restored(key): _value(value, guess) for key, value in node.values.items()}
    return None


def _core_scalar(text: str) -> JsValue:
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "+-.0123456789":
        return text
    if re.fullmatch(_DECIMAL, text):
        return float(text)
    if re.fullmatch(_INFINITY, text):
        return float(text.replace(".", ""))
    return float(int(text, 0)) if re.fullmatch(_RADIX, text) else text


def _js_yaml_4_scalar(text: str) -> JsValue:
    if text.startswith(tuple("+-0123456789")):
        if re.fullmatch(_SIGNED_RADIX, text):
            return float(int(text, 0))
        if re.fullmatch(_TIMESTAMP, text):
            return Date(text)
        if text.startswith(("+.", "-.")) and text[2:3].isdigit():
            return text
    return _core_scalar(text)


def js_string(value: JsValue) -> str:
    """What JavaScript's `String` makes of a value. A date stays as it was written."""
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, Date):
        return value.text
    if isinstance(value, list):
        return ",".join("" if item is None else js_string(item) for item in value)
    if isinstance(value, dict):
        return "[object Object]"
    if value.is_integer() and abs(value) < 1e21:
        return str(int(value))
    written = re.sub(r"(?<=e-)0", "", repr(value))
    return written.replace("inf", "Infinity").replace("nan", "NaN")
