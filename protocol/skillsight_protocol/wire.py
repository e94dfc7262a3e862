"""Between the declared types and JSON: camelCase keys, every field present, no value coerced."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import attrs
import cattrs
from cattrs.cols import (
    is_namedtuple,
    namedtuple_dict_structure_factory,
    namedtuple_dict_unstructure_factory,
)
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from skillsight_protocol.errors import ErrorCode, SkillsightError

T = TypeVar("T")


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def to_json(value: object) -> Any:
    return _converter().unstructure(value)


def from_json(data: object, cls: type[T]) -> T:
    """Absent params count as an empty object."""
    if not isinstance(data, dict | None):
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "The params are not an object.", _keys(cls))
    try:
        return _converter().structure(data or {}, cls)
    except cattrs.BaseValidationError as error:
        problems = "; ".join(cattrs.transform_error(error, "params"))
        raise SkillsightError(
            ErrorCode.INVALID_PARAMS, f"Bad params: {problems}.", _keys(cls)
        ) from error


def is_record(cls: Any) -> bool:
    return attrs.has(cls) or is_namedtuple(cls)


def field_names(cls: Any) -> Sequence[str]:
    return [field.name for field in attrs.fields(cls)] if attrs.has(cls) else cls._fields


def _keys(cls: Any) -> str:
    keys = ", ".join(map(camel_case, field_names(cls)))
    return f"Send one object. Its keys are: {keys or 'none'}."


@cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(unstruct_collection_overrides={tuple: list})

    def renames(cls: Any) -> dict[str, Any]:
        return {name: override(rename=camel_case(name)) for name in field_names(cls)}

    def listed(cls: Any) -> Callable[[Any, Any], Any]:
        item = converter.get_structure_hook(cls.__args__[0])
        return lambda value, _: tuple(
            item(element, cls.__args__[0]) for element in _exactly(value, list)
        )

    converter.register_unstructure_hook_factory(
        attrs.has, lambda cls: make_dict_unstructure_fn(cls, converter, **renames(cls))
    )
    converter.register_structure_hook_factory(
        attrs.has,
        lambda cls: make_dict_structure_fn(
            cls, converter, _cattrs_forbid_extra_keys=True, **renames(cls)
        ),
    )
    converter.register_unstructure_hook_factory(
        is_namedtuple,
        lambda cls: namedtuple_dict_unstructure_factory(cls, converter, **renames(cls)),
    )
    converter.register_structure_hook_factory(
        is_namedtuple,
        lambda cls: namedtuple_dict_structure_factory(
            cls, converter, "from_converter", True, **renames(cls)
        ),
    )
    converter.register_structure_hook_factory(
        lambda cls: getattr(cls, "__origin__", None) is tuple, listed
    )
    for primitive in (str, int, bool):
        converter.register_structure_hook(primitive, _exactly)
    return converter


def _exactly(value: object, cls: type[T]) -> T:
    if type(value) is not cls:
        raise TypeError(f"expected {cls.__name__}")
    return value
