"""Compiles the text of an OpenCLI adapter, or says where and why it is refused."""

import re
from contextlib import suppress
from typing import NamedTuple

from skillsight_model.adapters.adapter import Adapter, Argument, RefusalError, host_of
from skillsight_model.adapters.javascript import syntax_error
from skillsight_model.adapters.runtime import script_of
from skillsight_model.adapters.steps import REFUSED_STEPS, STEPS, Pipeline, number_of, scalar_of
from skillsight_model.definition_files import Unreadable, parse_definition
from skillsight_model.skills.document import Document
from skillsight_model.text import START, Span, line_at
from skillsight_model.urls import is_web_url
from skillsight_model.wording import code, listed, nearest
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Sequence, member, scalar_text

_TYPES = {
    **dict.fromkeys(("str", "string"), "string"),
    **dict.fromkeys(("int", "integer"), "integer"),
    **dict.fromkeys(("bool", "boolean"), "boolean"),
}
_DESKTOP_SITES = (
    "antigravity", "chatgpt", "chatwise", "codex", "cursor", "discord-app", "doubao-app", "notion",
)  # fmt: skip
_STRATEGIES = {
    **dict.fromkeys(("public", "cookie", "header"), ""),
    "intercept": "It listens to the page's traffic, which is not supported.",
    "ui": "It drives a page or an application by its controls, which is not supported.",
}
_WORD = re.compile(r"\w[\w.-]{0,99}")
_DEFAULT_SECONDS = 60


class Refusal(NamedTuple):
    id: str
    span: Span
    """From where the trouble starts to the end of that line."""
    reason: str


def compile_adapter(document: Document, folder: str, stem: str) -> Adapter | Refusal:
    """The names of the file's folder and of the file stand in for `site` and `name`."""
    adapter_id = f"{folder}/{stem}"
    try:
        root = _parse(document)
        site, name = (
            _text(root, key) or other for key, other in (("site", folder), ("name", stem))
        )
        adapter_id = f"{site}/{name}"
        if not (_WORD.fullmatch(site) and _WORD.fullmatch(name)):
            raise RefusalError(root.span, "`site` and `name` each have to be one word.")
        if site in _DESKTOP_SITES:
            reason = "It drives a desktop application, which is not supported."
            raise RefusalError(root.values.get("site", root).span, reason)
        return _compile(document.text, root, adapter_id)
    except RefusalError as refused:
        start = refused.span.start
        return Refusal(adapter_id, Span(start, line_at(document.text, start).end), refused.reason)


def _parse(document: Document) -> Mapping:
    if isinstance(tree := parse_definition(document), Unreadable):
        raise RefusalError(*tree)
    for key in tree.repeated_keys:
        raise RefusalError(key.span, f"{code(key.text)} is set twice. Keep one.")
    if not isinstance(tree.root, Mapping):
        raise RefusalError(START, "An adapter has `site`, `name` and a `pipeline`.")
    return tree.root


def _compile(source: str, root: Mapping, adapter_id: str) -> Adapter:
    steps, arguments = _steps(root), _arguments(root)
    navigates = any(key.text == "navigate" for key, _ in steps)
    browser = _flag(root, "browser")
    strategy = _text(root, "strategy").lower() or ("public" if browser is False else "cookie")
    if reason := _STRATEGIES.get(
        strategy, f"{code(strategy)} is not a strategy that is supported."
    ):
        raise RefusalError(root.values["strategy"].span, reason)
    in_page = (navigates or strategy != "public") if browser is None else browser
    if not in_page and (navigates or strategy != "public"):
        what = "`navigate`" if navigates else f"The strategy {code(strategy)}"
        raise RefusalError(
            root.values["browser"].span, f"{what} needs a browser, but `browser` is false."
        )
    pipeline = Pipeline(source, [argument.name for argument in arguments], in_page)
    home = _home_page(root)
    script = script_of(STEPS[key.text](pipeline, value) for key, value in steps)
    if problem := syntax_error(script):
        raise RefusalError(steps[0][0].span, f"The steps do not make a script ({problem}).")
    hosts = tuple(dict.fromkeys([*pipeline.hosts, *([host_of(home)] if home else [])]))
    if not (hosts and (home or pipeline.entry or not in_page)):
        raise RefusalError(root.span, "It names no site. Give it a `domain`.")
    return Adapter(
        id=adapter_id,
        description=_text(root, "description"),
        arguments=arguments,
        columns=_words(root, "columns") or pipeline.fields,
        hosts=hosts,
        needs_browser=in_page,
        needs_login=strategy != "public",
        entry=(pipeline.entry or home) if in_page else "",
        seconds=number_of(root.values.get("timeout"), _DEFAULT_SECONDS) or _DEFAULT_SECONDS,
        script=script,
    )


def _steps(root: Mapping) -> list[tuple[Scalar, Node]]:
    pipeline = root.values.get("pipeline")
    if not (isinstance(pipeline, Sequence) and pipeline.items):
        raise RefusalError(
            (pipeline or root).span, "It needs a `pipeline`, which is a list of steps."
        )
    steps: list[tuple[Scalar, Node]] = []
    for step in pipeline.items:
        if not (isinstance(step, Mapping) and len(step.pairs) == 1):
            raise RefusalError(step.span, "A step is one name with its value, as in `- limit: 10`.")
        key = scalar_of(step.pairs[0][0], "A step's name")
        if does := REFUSED_STEPS.get(key.text):
            raise RefusalError(
                key.span, f"{code(key.text)} {does}. Only steps that read are supported."
            )
        if key.text not in STEPS:
            near = code(nearest(key.text, STEPS) or "")
            raise RefusalError(key.span, f"{code(key.text)} is not a step. The nearest is {near}.")
        if key.text == "navigate" and steps:
            raise RefusalError(
                key.span, "`navigate` can only come first, since one script runs in one page."
            )
        steps.append((key, step.pairs[0][1]))
    return steps


def _home_page(root: Mapping) -> str:
    """The page that a pipeline without `navigate` runs in."""
    if is_web_url(before := _text(root, "navigateBefore")):
        return before.replace("{", "%7B")
    domain = _text(root, "domain")
    if domain and not (re.fullmatch(r"[\w.:\[\]-]+", domain) and is_web_url(f"https://{domain}")):
        raise RefusalError(
            root.values["domain"].span, "`domain` takes a host, such as `example.com`."
        )
    return domain and f"https://{domain}"


def _arguments(root: Mapping) -> tuple[Argument, ...]:
    declared = root.values.get("args")
    if isinstance(declared, Mapping):
        return tuple(_argument(name, node) for name, node in declared.values.items())
    if declared and not (isinstance(declared, Scalar) and declared.null):
        raise RefusalError(declared.span, "`args` takes names, each with its `type`.")
    return ()


def _argument(name: str, node: Node) -> Argument:
    if not (re.fullmatch(r"\w[\w-]*", name) and isinstance(node, Mapping)):
        raise RefusalError(node.span, f"{code(name)} has to be one word, with a `type` below it.")
    if (kind := _text(node, "type") or "str") not in _TYPES:
        reason = f"An argument's `type` is {listed(map(code, _TYPES), 'or')}, not {code(kind)}."
        raise RefusalError(node.values["type"].span, reason)
    default = scalar_of(node.values["default"], "`default`") if "default" in node.values else None
    argument = Argument(
        name=name,
        type=_TYPES[kind],
        required=bool(_flag(node, "required")) and not scalar_text(default),
        default=scalar_text(default),
        description=_text(node, "description") or _text(node, "help"),
        choices=_words(node, "choices"),
    )
    if default and argument.default is not None and argument.parse(argument.default) is None:
        raise RefusalError(default.span, f"The default of {code(name)} has to be {argument.takes}.")
    return argument._replace(default=None) if argument.required else argument


def _text(node: Mapping, key: str) -> str:
    value = member(node, key)
    return (scalar_text(value and scalar_of(value, code(key))) or "").strip()


def _flag(node: Mapping, key: str) -> bool | None:
    with suppress(KeyError):
        return {"": None, "true": True, "false": False}[_text(node, key).lower()]
    raise RefusalError(node.values[key].span, f"{code(key)} takes `true` or `false`.")


def _words(node: Mapping, key: str) -> tuple[str, ...]:
    if (value := member(node, key)) is None:
        return ()
    if not isinstance(value, Sequence):
        raise RefusalError(value.span, f"{code(key)} takes a list.")
    return tuple(scalar_of(word, f"Each of {code(key)}").text for word in value.items)
