"""A compiled adapter, and the values that fit its arguments."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from skillsight_model.adapters.rows import cell
from skillsight_model.services.slots import Filled, Option, Slot, is_web_url
from skillsight_model.text import Span
from skillsight_model.wording import code, listed, nearest

Value = str | int | bool

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_PLACEHOLDER = re.compile(r"\{([\w-]+)\}")


class RefusalError(Exception):
    """Why a source cannot become an adapter, as sentences."""

    def __init__(self, span: Span, reason: str) -> None:
        super().__init__(reason)
        self.span, self.reason = span, reason


class Argument(NamedTuple):
    name: str
    type: str
    """`string`, `integer` or `boolean`."""
    required: bool = False
    default: str | None = None
    description: str = ""
    choices: tuple[str, ...] = ()

    def parse(self, text: str) -> Value | None:
        """None if it does not fit."""
        if self.choices and text not in self.choices:
            return None
        if self.type == "integer":  # JavaScript would round one with more digits.
            return int(text) if re.fullmatch(r"\s*[+-]?[0-9]{1,15}\s*", text) else None
        return _TRUTHS.get(text.strip().lower()) if self.type == "boolean" else text

    @property
    def takes(self) -> str:
        kinds = {"string": "text", "integer": "a whole number", "boolean": "`true` or `false`"}
        return listed(map(code, self.choices), "or") if self.choices else kinds[self.type]

    @property
    def slot(self) -> Slot:
        """As a field of a form."""
        choices = self.choices or (("true", "false") if self.type == "boolean" else ())
        return Slot(
            key=self.name,
            label=self.name,
            type="enum" if choices else "text",
            required=self.required,
            default=self.default or "",
            help=self.description,
            options=tuple(Option(each, each) for each in choices),
        )


class Adapter(NamedTuple):
    id: str
    description: str
    arguments: tuple[Argument, ...]
    columns: tuple[str, ...]
    hosts: tuple[str, ...]
    """Each with its port, unless that is the usual one."""
    needs_browser: bool
    needs_login: bool
    entry: str
    """The page that the script runs in, with `{name}` for an argument. Empty without a browser."""
    seconds: float
    script: str
    """An async JavaScript function from the arguments to the rows."""


def host_of(url: str) -> str:
    parts = urlsplit(url)
    usual = {"http": ":80", "https": ":443"}.get(parts.scheme, "")
    return parts.netloc.lower().removesuffix(usual)


def is_on_site(adapter: Adapter, url: str) -> bool:
    """Whether an address is on one of an adapter's hosts, or on a subdomain of one."""
    # A browser reads a backslash as a slash, and would find another host than we do.
    if not is_web_url(url) or {"\\", "@"} & set(urlsplit(url).netloc):
        return False
    names = (urlsplit(f"//{host}").hostname for host in adapter.hosts)
    return any(f".{urlsplit(url).hostname}".endswith(f".{name}") for name in names)


def fill_arguments(adapter: Adapter, given: Mapping[str, str]) -> Filled:
    """Text is taken exactly as it is given. Empty text counts as not given."""
    filled, names = Filled({}, {}, []), [each.name for each in adapter.arguments]
    for name in given:
        if name not in names:
            advice = (
                f"The nearest is {code(nearest(name, names) or '')}." if names else "It has none."
            )
            filled.problems[name] = f"{code(name)} is no argument of {code(adapter.id)}. {advice}"
    for argument in adapter.arguments:
        text = given.get(argument.name) or argument.default
        if text is None:
            filled.missing.extend([argument.slot] if argument.required else [])
        elif wanted := _misfit(adapter, argument, text):
            problem = f"{code(argument.name)} takes {wanted}, not {code(text, 40)}."
            filled.problems[argument.name] = problem
        else:
            filled.values[argument.name] = text
    return filled


def _misfit(adapter: Adapter, argument: Argument, text: str) -> str | None:
    placeholder = f"{{{argument.name}}}"
    if adapter.entry == placeholder and not is_on_site(adapter, text):
        return f"an address on {listed(map(code, adapter.hosts), 'or')}"
    if placeholder in adapter.entry and text in (".", ".."):
        return "a part of an address"
    return argument.takes if argument.parse(text) is None else None


def typed(adapter: Adapter, values: Mapping[str, str]) -> dict[str, Value | None]:
    """For values that `fill_arguments` has accepted."""
    return {
        each.name: each.parse(values[each.name])
        for each in adapter.arguments
        if each.name in values
    }


def entry_url(adapter: Adapter, values: Mapping[str, str]) -> str:
    if whole := _PLACEHOLDER.fullmatch(adapter.entry):
        return values.get(whole[1], "")
    parts = typed(adapter, values)
    return _PLACEHOLDER.sub(
        lambda found: quote(cell(parts.get(found[1])), safe="", errors="replace"), adapter.entry
    )
