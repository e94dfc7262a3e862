"""The values that an agent accepts for the keys of a settings file or a manifest."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from skillsight_model.hosts.parsers.settings_files import Table
from skillsight_model.wording import code, listed


class Shape(NamedTuple):
    words: str
    """What a value must be, in a user's words."""
    fits: Callable[[Any], bool]
    verb: str = "must be"


class Misfit(NamedTuple):
    keys: tuple[str, ...]
    shape: Shape

    @property
    def what(self) -> str:
        """The fault as a clause. It leaves out the value, which may be a secret."""
        return f"{code('.'.join(self.keys))} {self.shape.verb} {self.shape.words}"


def one_of(*words: str) -> Shape:
    return Shape(", ".join(words), lambda value: value in words, verb="is none of")


def matching(pattern: str, words: str) -> Shape:
    return Shape(words, lambda value: TEXT.fits(value) and bool(re.fullmatch(pattern, value)))


def tagged(tag: str, kinds: Mapping[str, tuple[str, ...]]) -> Shape:
    """An object whose `tag` names its kind, with a text under each key that the kind needs."""

    def fits(value: object) -> bool:
        if not (isinstance(value, dict) and (needed := kinds.get(str(value.get(tag))))):
            return False
        return all(TEXT.fits(value.get(key)) for key in needed)

    forms = (f"{code(kind)} with {listed(map(code, keys))}" for kind, keys in kinds.items())
    return Shape(f"an object whose {code(tag)} is {listed(forms, 'or')}", fits)


def list_of(item: Shape, words: str) -> Shape:
    return Shape(words, lambda value: isinstance(value, list) and all(map(item.fits, value)))


def either(*shapes: Shape) -> Shape:
    words = ", or ".join(shape.words for shape in shapes)
    return Shape(words, lambda value: any(shape.fits(value) for shape in shapes))


def with_keys(**required: Shape) -> Shape:
    def fits(value: object) -> bool:
        return isinstance(value, dict) and all(
            key in value and shape.fits(value[key]) for key, shape in required.items()
        )

    return Shape(f"an object with a valid {listed(map(code, required))}", fits)


TEXT = Shape("text", lambda value: isinstance(value, str))
FLAG = Shape("true or false, without quotes", lambda value: isinstance(value, bool))
NULL = Shape("null", lambda value: value is None)
OBJECT = Shape("an object", lambda value: isinstance(value, dict))
LIST = Shape("a list", lambda value: isinstance(value, list))
TEXTS = list_of(TEXT, "a list of texts")


def first_misfit(settings: Table, shapes: Mapping[str, Shape]) -> Misfit | None:
    """`shapes` goes by dotted keys, in which `*` is any key. A key that is absent fits."""
    for dotted, shape in shapes.items() if settings else ():
        for keys, value in _values_at(settings, dotted.split(".")):
            if not shape.fits(value):
                return Misfit(keys, shape)
    return None


def _values_at(node: object, steps: list[str]) -> Iterator[tuple[tuple[str, ...], object]]:
    if not steps:
        yield (), node
    elif isinstance(node, dict):
        for key in node if steps[0] == "*" else node.keys() & steps[:1]:
            for keys, value in _values_at(node[key], steps[1:]):
                yield (key, *keys), value
