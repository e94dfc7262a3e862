"""The operations of a `transform` step."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from skillsight_model.text import LINE_BREAK
from skillsight_model.wording import code
from skillsight_model.workflows.bounds import StepError, within_limit
from skillsight_model.workflows.values import (
    OBJECT,
    SEPARATOR,
    as_text,
    dump,
    load,
    unescaped,
    whole_number,
)

Parameters = Callable[[str], str]
"""From a name to its value, which is empty if it is not given."""


def number_of(parameters: Parameters, name: str, default: int) -> int:
    text = parameters(name).strip()
    if (number := whole_number(text) if text else default) is None:
        raise StepError(f"{code(name)} takes a whole number, not {code(text)}.")
    return number


def _lines(text: str) -> list[str]:
    lines = LINE_BREAK.split(text)
    return lines if lines[-1] else lines[:-1]


def _take_last(text: str, parameters: Parameters) -> str:
    lines = _lines(text)
    return "\n".join(lines[max(0, len(lines) - number_of(parameters, "n", 5)) :])


def _separator(parameters: Parameters) -> str:
    return unescaped(parameters("separator")) or "\n"


def _replaced(text: str, old: str, new: str) -> str:
    within_limit(len(text) + text.count(old) * (len(new) - len(old)), "The output")
    return text.replace(old, new)


def _value_at(value: Any, path: str) -> Any:
    for name in filter(None, path.strip().split(".")):
        index = whole_number(name)
        if isinstance(value, OBJECT) and name in value:
            value = value[name]
        elif isinstance(value, list) and index is not None and index < len(value):
            value = value[index]
        else:
            raise StepError(f"The input has nothing at {code(path)}.")
    return value


def _sort_key(item: object, path: str) -> tuple[int, Decimal | str]:
    try:
        value = _value_at(item, path)
    except StepError:
        return 0, ""
    return (1, value) if isinstance(value, Decimal) else (2, as_text(value))


def _json_extract(text: str, parameters: Parameters) -> str:
    fields = [field.strip() for field in parameters("field").split(",") if field.strip()]

    def selected(value: object) -> object:
        if fields and isinstance(value, OBJECT):
            return {key: value[key] for key in fields if key in value}
        return value

    try:
        value = _value_at(load(text), parameters("path"))
    except StepError as error:
        return f"[json_extract: {error}]"  # As in Aevatar, the step succeeds.
    if not isinstance(value, list):
        return dump(selected(value), "  ")
    if path := parameters("sort_by"):
        descends = parameters("order").strip().lower().startswith("desc")
        value = sorted(value, key=lambda item: _sort_key(item, path), reverse=descends)
    return dump([selected(element) for element in value[: number_of(parameters, "n", 5)]], "  ")


def _json_parse(text: str, parameters: Parameters) -> str:
    inner = _value_at(load(text), parameters("path"))
    if not isinstance(inner, str):
        raise StepError(f"The value at {code(parameters('path'))} is not a string.")
    return dump(load(inner, "The string"))


def _template(text: str, parameters: Parameters) -> str:
    from skillsight_model.workflows.templates import render  # Only a template pays for lark.

    return render(parameters("template"), text)


OPS: dict[str, Callable[[str, Parameters], str]] = {
    "identity": lambda text, _: text,
    "template": _template,
    "json_extract": _json_extract,
    "json_parse": _json_parse,
    "count": lambda text, _: str(sum(1 for line in _lines(text) if line.strip())),
    "count_words": lambda text, _: str(len(text.split())),
    "take": lambda text, given: "\n".join(_lines(text)[: number_of(given, "n", 5)]),
    "take_last": _take_last,
    "uppercase": lambda text, _: text.upper(),
    "lowercase": lambda text, _: text.lower(),
    "trim": lambda text, _: text.strip(),
    "distinct": lambda text, _: "\n".join(dict.fromkeys(_lines(text))),
    "reverse_lines": lambda text, _: "\n".join(reversed(_lines(text))),
    "split": lambda text, given: _replaced(text, _separator(given), SEPARATOR),
    "join": lambda text, given: _replaced(text, SEPARATOR, _separator(given)),
}
