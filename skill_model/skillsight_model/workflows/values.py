"""Steps pass text to each other. This reads it as JSON, a number or a list, and writes it back."""

import json
import re
from decimal import Decimal
from types import MappingProxyType
from typing import Any

from skillsight_model import limits
from skillsight_model.text import BOM
from skillsight_model.workflows.bounds import StepError, within_limit

SEPARATOR = "\n---\n"
"""What stands between the results of workers."""
JSON_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?")
NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]{1,4})?")
OBJECT = (dict, MappingProxyType)
COLLECTION = (dict, MappingProxyType, list)

_ENCODER = json.JSONEncoder(ensure_ascii=False)
_PUNCTUATION = re.compile(r"[\s,:]*")
_ESCAPES = {r"\n": "\n", r"\r": "\r", r"\t": "\t"}


def _no_constant(word: str) -> None:
    raise ValueError(f"{word} is not a number")


# Numbers keep their digits, and objects cannot be changed.
_DECODER = json.JSONDecoder(
    parse_float=Decimal,
    parse_int=Decimal,
    parse_constant=_no_constant,
    object_hook=MappingProxyType,
)


def load(text: str, what: str = "The input") -> Any:
    try:
        return _DECODER.decode(text.removeprefix(BOM))
    except ValueError as error:
        raise StepError(f"{what} is not JSON ({error}).") from None
    except (RecursionError, ArithmeticError):
        raise StepError(f"{what} is JSON that is too deep, or has too large a number.") from None


def dump(value: object, indent: str = "") -> str:
    """Write a value as JSON, which is compact unless there is an indent."""
    parts: list[str] = []
    size = 0

    def put(text: str) -> None:
        nonlocal size
        within_limit(size := size + len(text), "The JSON")
        parts.append(text)

    def write(value: object, depth: int) -> None:
        if not (isinstance(value, COLLECTION) and value):
            return put(_scalar(value))
        if depth == limits.NESTING_LEVELS:
            raise StepError(f"The JSON has more than {limits.NESTING_LEVELS} levels.")
        line = f"\n{indent * depth}" if indent else ""
        opening, closing = ("[", "]") if isinstance(value, list) else ("{", "}")
        for index, member in enumerate(value):
            put(f"{',' if index else opening}{line}{indent}")
            if not isinstance(value, list):
                put(f"{_scalar(member)}:{' ' if indent else ''}")
            write(member if isinstance(value, list) else value[member], depth + 1)
        return put(line + closing)

    write(value, 0)
    return "".join(parts)


def _scalar(value: object) -> str:
    if isinstance(value, Decimal):
        return f"{value:f}" if abs(value.adjusted()) < 40 else str(value)
    return "{}" if isinstance(value, OBJECT) else _ENCODER.encode(value)


def as_text(value: object) -> str:
    """A string without its quotes, nothing for null, and the rest as JSON."""
    if value is None:
        return ""
    return value if isinstance(value, str) else dump(value)


def _members(text: str, opening: str) -> list[str] | None:
    """The keys and values, or the items, of JSON that opens so. Nested ones stay as written."""
    text = text.removeprefix(BOM).strip()
    if not text.startswith(opening):
        return None
    try:
        load(text)
    except StepError:
        return None
    members, end = [], 1
    while (gap := _PUNCTUATION.match(text, end)) and gap.end() < len(text) - 1:
        value, end = _DECODER.raw_decode(text, gap.end())
        members.append(as_text(value) if isinstance(value, str | None) else text[gap.end() : end])
    return members


def top_level_fields(text: str) -> dict[str, str]:
    members = _members(text, "{") or []
    return dict(zip(members[::2], members[1::2], strict=True))


def items_of(text: str, delimiter: str = "") -> list[str]:
    """The elements of a JSON array, or else what stands between delimiters."""
    if (elements := _members(text, "[")) is not None:
        return elements
    pieces = text.split(unescaped(delimiter.strip()) or delimiter or SEPARATOR.strip())
    return [piece.strip() for piece in pieces if piece.strip()]


def unescaped(text: str) -> str:
    return re.sub(r"\\[nrt]", lambda escape: _ESCAPES[escape[0]], text)


def whole_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,15}", text.strip()) else None
