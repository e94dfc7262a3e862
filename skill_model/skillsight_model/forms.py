"""The fields of a form: a service skill's slots, or an adapter's arguments."""

from typing import NamedTuple


class Option(NamedTuple):
    value: str
    label: str


class Slot(NamedTuple):
    key: str
    label: str
    type: str
    required: bool = False
    default: str = ""
    placeholder: str = ""
    help: str = ""
    options: tuple[Option, ...] = ()


class Filled(NamedTuple):
    values: dict[str, str]
    """The values that fit, defaults included, in the order of the slots."""
    problems: dict[str, str]
    """What is wrong, by the key that was given."""
    missing: list[Slot]
