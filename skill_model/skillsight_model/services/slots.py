"""Slots, and the values that fit them. A type of slot is one entry in `SLOT_TYPES`."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from skillsight_model.forms import Filled, Option, Slot
from skillsight_model.services.schedule import EXAMPLES, is_too_frequent, parse_schedule
from skillsight_model.urls import is_web_url
from skillsight_model.wording import code, listed, nearest

SCHEDULE, FILE = "schedule_time", "file"
_REGIONS = (
    "global", "Africa", "Asia", "Europe", "Latin America", "North America",
    "CN", "DE", "GB", "IN", "JP", "US",
)  # fmt: skip


class MisfitError(ValueError):
    """Says what a value should be instead."""


class SlotType(NamedTuple):
    clean: Callable[[Slot, str], str]
    """Returns the value in its usual form. It raises `MisfitError` for one that does not fit."""
    examples: tuple[str, ...] = ()


def _require(fits: object, wanted: str, value: str) -> str:
    if not fits:
        raise MisfitError(wanted)
    return value


def _line(slot: Slot, value: str) -> str:
    return _require(len(value.splitlines()) == 1, "one line of text", value)


def _url(slot: Slot, value: str) -> str:
    return _require(is_web_url(value), "an address that starts with `https://` or `http://`", value)


def _choice(slot: Slot, value: str) -> str:
    """An option's label is as good as its value."""
    for option in sorted(slot.options, key=lambda option: option.value != value):
        if value.casefold() in (option.value.casefold(), option.label.casefold()):
            return option.value
    wanted = listed([code(option.value) for option in slot.options] or [""], "or")
    return _require(not slot.options, wanted, _line(slot, value))


def _region(slot: Slot, value: str) -> str:
    if slot.options:
        return _choice(slot, value)
    is_named = value[0].isalpha() and len(value) <= 80 and len(value.splitlines()) == 1
    return _require(is_named, "a region's name or code, such as `Europe` or `US`", value)


def _schedule(slot: Slot, value: str) -> str:
    _require(not is_too_frequent(value), "an interval of at least a minute", value)
    wanted = f"a schedule such as {listed(map(code, EXAMPLES), 'or')}"
    return _require(parse_schedule(value), wanted, value)


def _accounts(slot: Slot, value: str) -> str:
    accounts = dict.fromkeys(filter(None, map(str.strip, re.split("[,;\r\n\uff0c\u3001]", value))))
    return _require(
        accounts, "accounts, with commas or line breaks between them", ", ".join(accounts)
    )


SLOT_TYPES = {
    "text": SlotType(_line),
    "textarea": SlotType(lambda slot, value: value),
    "url": SlotType(_url),
    FILE: SlotType(_line),
    "enum": SlotType(_choice),
    "platform": SlotType(_choice),
    "region": SlotType(_region, _REGIONS),
    SCHEDULE: SlotType(_schedule, EXAMPLES),
    "account_list": SlotType(_accounts),
}


def suggestions_for(slot: Slot) -> tuple[Option, ...]:
    return slot.options or tuple(Option(text, text) for text in SLOT_TYPES[slot.type].examples)


def unknown_slot(key: str, keys: Collection[str]) -> str:
    advice = f"The nearest is {code(nearest(key, keys) or '')}." if keys else "It has none."
    return f"{code(key)} is not a slot of this skill. {advice}"


def fill(
    slots: Sequence[Slot], given: Mapping[str, str], file_problem: Callable[[str, bool], str | None]
) -> Filled:
    """Give each slot its value. One that is left out gets its default, and an empty one does not.

    `file_problem` says why a path will not do. It also learns whether the path is a default.
    """
    keys = [slot.key for slot in slots]
    filled = Filled({}, {key: unknown_slot(key, keys) for key in given if key not in keys}, [])
    for slot in slots:
        if not (value := given.get(slot.key, slot.default).strip()):
            if slot.required:
                filled.missing.append(slot)
            elif slot.default.strip():  # A job, or running it again, must not bring that back.
                filled.values[slot.key] = ""
            continue
        try:
            value = SLOT_TYPES[slot.type].clean(slot, value)
        except MisfitError as wanted:
            filled.problems[slot.key] = f"{code(slot.key)} takes {wanted}, not {code(value, 40)}."
            continue
        if slot.type == FILE and (problem := file_problem(value, slot.key not in given)):
            filled.problems[slot.key] = f"{code(slot.key)} takes a text file. {problem}"
        else:
            filled.values[slot.key] = value
    return filled
