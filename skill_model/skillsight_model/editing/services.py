"""Completion and signature help for service skills: in a call, and in `service.yaml`."""

import re
from collections.abc import Callable, Iterable
from itertools import islice

from skillsight_model.editing.completion import MOST, Choice, Choices, Kind
from skillsight_model.forms import Option, Slot
from skillsight_model.services.invocation import Argument, Invocation, written
from skillsight_model.services.registry import Services
from skillsight_model.services.service import CHOICES, KEYS
from skillsight_model.services.slots import FILE, suggestions_for
from skillsight_model.text import Span, line_at

SERVICE_TOPIC = "service "
"""A choice's topic starts with this if the rest is the id of a service skill."""
_YAML_LINE = re.compile(r"(?P<indent>[ -]*)(?:(?P<key>\w+):[ \t]+)?(?P<typed>[\w-]*)")
_YAML_PARENT = re.compile(r"(?m)^(?P<indent>[ -]*)(?P<key>\w+):[ \t]*\r?$")


def service_choices(services: Services, typed: str) -> list[Choice]:
    fitting = (
        service
        for service in services.values()
        if service.enabled and typed.casefold() in service.id.casefold()
    )
    return [
        Choice(
            Kind.SKILL,
            service.id,
            f"{service.title} · service skill",
            topic=SERVICE_TOPIC + service.id,
        )
        for service in islice(fitting, MOST // 2)
    ]


def argument_at(call: Invocation, offset: int) -> Argument | None:
    return next(
        (
            argument
            for argument in call.arguments
            if argument.key_span.start <= offset <= argument.span.end
        ),
        None,
    )


def slot_of(call: Invocation, argument: Argument | None) -> Slot | None:
    return next(
        (slot for slot in call.service.slots if argument and slot.key == argument.key), None
    )


def complete_call(
    text: str, call: Invocation, offset: int, files: Callable[[str], Iterable[str]]
) -> Choices | None:
    """`files` lists the paths that start with what was typed."""
    argument = argument_at(call, offset)
    if argument and offset >= argument.span.start:
        if not (slot := slot_of(call, argument)):
            return None
        typed = text[argument.span.start : offset]
        quote = typed[:1] if typed[:1] in ('"', "'") else ""
        options = (
            [Option(path, "") for path in files(typed[len(quote) :])]
            if slot.type == FILE
            else suggestions_for(slot)
        )
        kind = Kind.FILE if slot.type == FILE else Kind.VALUE
        items = [
            Choice(
                kind,
                option.value,
                option.label if option.label != option.value else "",
                written(option.value),
                quote + option.value,
            )
            for option in islice(options, MOST)
        ]
        return Choices(
            Span(argument.span.start, argument.span.end if argument.closed else offset), items
        )
    begun = re.compile(r"(?<=\s)[\w.-]*\Z").search(text, call.name_span.end, offset)
    if not begun or not call.deliberate:
        return None
    open_slots = (
        slot
        for slot in call.service.slots
        if slot.key not in call.given or slot is slot_of(call, argument)
    )
    ordered = sorted(open_slots, key=lambda slot: not slot.required or bool(slot.default))
    items = [
        Choice(
            Kind.KEY,
            slot.key,
            f"{slot.label} · {slot.type}",
            slot.key + ("" if argument else "="),
            leads_on=not argument and (slot.type == FILE or bool(suggestions_for(slot))),
        )
        for slot in ordered
    ]
    return Choices(Span(begun.start(), argument.key_span.end if argument else offset), items)


def call_parameters(call: Invocation, offset: int) -> tuple[list[str], int]:
    """The slots as a signature shows them, and the one that is being typed or is due next."""
    slots = call.service.slots
    labels = [
        f"{slot.key}=<{slot.type}>"
        if slot.required and not slot.default
        else f"[{slot.key}={written(slot.default) if slot.default else f'<{slot.type}>'}]"
        for slot in slots
    ]
    active = slot_of(call, argument_at(call, offset)) or next(
        (slot for slot in slots if slot.key not in call.given), None
    )
    return labels, slots.index(active) if active else len(slots) - 1


def complete_declaration(text: str, offset: int) -> Choices | None:
    """Complete in `service.yaml` by indentation alone, since half-typed YAML seldom parses."""
    start = line_at(text, offset).start
    if not (line := _YAML_LINE.fullmatch(text, start, offset)):
        return None
    span = Span(line.start("typed"), offset)
    if key := line["key"]:
        is_flag = key in ("required", "enabled") or (
            key.startswith("require") and key != "requiresSkillKey"
        )
        return Choices(
            span,
            [
                Choice(Kind.VALUE, value)
                for value in (("true", "false") if is_flag else CHOICES.get(key, ()))
            ],
        )
    above = [
        parent["key"]
        for parent in _YAML_PARENT.finditer(text, 0, start)
        if len(parent["indent"]) < len(line["indent"])
    ]
    return Choices(
        span,
        [
            Choice(Kind.KEY, child, insert=f"{child}: ")
            for child in KEYS.get(above[-1] if above else "", ())
        ],
    )
