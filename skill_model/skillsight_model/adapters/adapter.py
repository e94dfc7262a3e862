"""A compiled adapter, and the values that fit its arguments."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from skillsight_model.adapters.rows import cell
from skillsight_model.forms import Filled, Option, Slot
from skillsight_model.text import Span
from skillsight_model.urls import is_web_url
from skillsight_model.wording import code, listed, nearest

Value = str | int | bool

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_PLACEHOLDER = re.compile(r"\{([\w-]+)\}")


class RefusalError(Exception):
    """A source cannot become an adapter. The reason is in whole sentences."""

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
        """The value that a text stands for, or None if the text does not fit this argument."""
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
        """The argument as a field of a form."""
        choices = self.choices or (("true", "false") if self.type == "boolean" else ())
        return Slot(
            key=self.name,
            label=self.name,
            type="enum" if choices else "text",
            required=self.required,
            default=self.default or "",
            help=self.description,
            options=tuple(Option(choice, choice) for choice in choices),
        )


class Adapter(NamedTuple):
    id: str
    description: str
    arguments: tuple[Argument, ...]
    columns: tuple[str, ...]
    hosts: tuple[str, ...]
    """The hosts that it reads, each with its port unless that is the scheme's own."""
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
    """Text is taken exactly as it is given. Emptying an argument takes its default away."""
    filled, names = Filled({}, {}, []), [declared.name for declared in adapter.arguments]
    for name in given:
        if name not in names:
            advice = (
                f"The nearest is {code(nearest(name, names) or '')}." if names else "It has none."
            )
            filled.problems[name] = f"{code(name)} is no argument of {code(adapter.id)}. {advice}"
    for argument in adapter.arguments:
        text = given.get(argument.name) or argument.default
        if argument.default and given.get(argument.name) == "":
            text = None if argument.required else ""
        if text is None:
            filled.missing.extend([argument.slot] if argument.required else [])
        elif expected := _expected_instead(adapter, argument, text):
            problem = f"{code(argument.name)} takes {expected}, not {code(text, 40)}."
            filled.problems[argument.name] = problem
        else:
            filled.values[argument.name] = text
    return filled


def _expected_instead(adapter: Adapter, argument: Argument, text: str) -> str | None:
    """What the argument takes, in words, if the text does not fit it."""
    placeholder = f"{{{argument.name}}}"
    if adapter.entry == placeholder and not is_on_site(adapter, text):
        return f"an address on {listed(map(code, adapter.hosts), 'or')}"
    if placeholder in adapter.entry and text in (".", ".."):
        return "a part of an address"
    return argument.takes if argument.parse(text) is None else None


def typed_values(adapter: Adapter, values: Mapping[str, str]) -> dict[str, Value | None]:
    """Give their declared types to the values that `fill_arguments` has accepted."""
    return {
        argument.name: argument.parse(values[argument.name])
        for argument in adapter.arguments
        if argument.name in values
    }


def entry_url(adapter: Adapter, values: Mapping[str, str]) -> str:
    if whole := _PLACEHOLDER.fullmatch(adapter.entry):
        return values.get(whole[1], "")
    parts = typed_values(adapter, values)
    return _PLACEHOLDER.sub(
        lambda placeholder: quote(cell(parts.get(placeholder[1])), safe="", errors="replace"),
        adapter.entry,
    )
