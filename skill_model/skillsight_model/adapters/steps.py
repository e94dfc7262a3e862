"""Each step of a pipeline as one JavaScript statement. A kind of step is one entry in `STEPS`."""

import json
import re
from collections.abc import Callable

from skillsight_model.adapters import javascript
from skillsight_model.adapters.adapter import RefusalError, host_of
from skillsight_model.adapters.expressions import (
    LITERAL,
    PLACE,
    Expression,
    ExpressionError,
    Scope,
    translate,
)
from skillsight_model.adapters.runtime import OURS
from skillsight_model.text import LINE_BREAK, Span
from skillsight_model.urls import is_web_url
from skillsight_model.wording import code, listed
from skillsight_model.yaml_tree import Mapping, Node, Scalar, member, scalar_text

_ORIGIN = re.compile(r"https?://[\w.:\[\]-]++(?![@$])")
_DATA = f"{OURS}.data"


class Pipeline:
    """What the steps of one adapter share while they are translated."""

    def __init__(self, source: str, arguments: list[str], in_page: bool) -> None:
        self.source, self.arguments, self.in_page = source, arguments, in_page
        self.hosts: list[str] = []
        self.entry = ""
        self.has_rows = False
        """Whether an earlier step has brought any, so that `item` can mean one."""
        self.fields: tuple[str, ...] = ()
        """The fields that the last `map` step gave to each row."""

    def refusal(self, node: Scalar, offset: int, reason: str) -> RefusalError:
        """Refuse a value, at the line of `offset` if the value keeps the lines of the file."""
        start = node.span.start
        if node.style == "|":
            for _ in range(node.text.count("\n", 0, offset) + 1):
                start = (
                    line_break.end()
                    if (line_break := LINE_BREAK.search(self.source, start))
                    else start
                )
        return RefusalError(Span(start, node.span.end), reason)

    def expression(self, node: Scalar, text: str, has_row: bool = False) -> Expression:
        try:
            return translate(text, Scope(self.arguments, has_row))
        except ExpressionError as error:
            reason = f"The expression {code(text, 50)} is outside the subset: {error}."
            raise self.refusal(node, node.text.find(text), reason) from None

    def template(self, node: Node, has_row: bool = False, is_url: bool = False) -> Expression:
        """Translate a template, which is text unless it is one expression and nothing else."""
        scalar = scalar_of(node, "This value")
        pieces = PLACE.split(scalar.text)
        if any("${{" in piece for piece in pieces[::2]):
            raise RefusalError(scalar.span, "An expression is not closed with `}}` on its line.")
        expressions = [self.expression(scalar, piece, has_row) for piece in pieces[1::2]]
        if len(expressions) == 1 and not "".join(pieces[::2]).strip():
            return expressions[0]
        if scalar.null or (scalar.implicit and LITERAL.fullmatch(scalar.text)):
            return Expression("null" if scalar.null else scalar.text)
        parts = [json.dumps(piece) for piece in pieces]
        parts[1::2] = [
            f"{OURS}.text({expression.url if is_url else expression.js})"
            for expression in expressions
        ]
        return Expression(
            " + ".join(parts), uses_row=any(expression.uses_row for expression in expressions)
        )

    def templates(self, node: Node | None, what: str, has_row: bool) -> Expression:
        """Translate a mapping of templates into an object."""
        if node is not None and not isinstance(node, Mapping):
            raise RefusalError(node.span, f"{what} takes names with their values.")
        values = {
            key: self.template(written, has_row)
            for key, written in (node.values if node else {}).items()
        }
        js = ", ".join(f"[{json.dumps(key)}]: {value.js}" for key, value in values.items())
        return Expression(f"({{{js}}})", uses_row=any(value.uses_row for value in values.values()))

    def note_host(self, url: Scalar) -> None:
        """An address names its host, or is wholly an expression and is checked when it is used."""
        # An argument is encoded, but could still lengthen a host's name.
        origin = _ORIGIN.match(re.sub(r"\$\{\{\s*item\b", "/", url.text.strip()))
        if origin and is_web_url(origin[0]):
            self.hosts.append(host_of(origin[0]))
        elif not (PLACE.fullmatch(url.text.strip()) or (self.in_page and url.text.startswith("/"))):
            reason = (
                "An address starts with `https://` or `http://` and a host that is written out."
            )
            raise RefusalError(url.span, reason)


def scalar_of(node: Node, what: str) -> Scalar:
    if not isinstance(node, Scalar):
        raise RefusalError(node.span, f"{what} has to be one text or number.")
    return node


def number_of(node: Node | None, default: float) -> float:
    if node is None:
        return default
    if not re.fullmatch(r"[0-9]{1,6}(?:\.[0-9]{1,6})?", text := scalar_text(node) or ""):
        raise RefusalError(node.span, "This has to be a number.")
    return float(text)


def _options(node: Node, main: str, *others: str) -> tuple[Scalar, dict[str, Node]]:
    """A step takes its main value alone, or a mapping that has it."""
    if not isinstance(node, Mapping):
        return scalar_of(node, code(main)), {}
    for key, value in node.values.items():
        if key not in (main, *others):
            takes = listed(map(code, (main, *others)))
            raise RefusalError(
                value.span, f"{code(key)} is not supported here. The step takes {takes}."
            )
    if main not in node.values:
        raise RefusalError(node.span, f"The step needs {code(main)}.")
    return scalar_of(node.values[main], code(main)), node.values


def _navigate(pipeline: Pipeline, node: Node) -> str:
    url, options = _options(node, "url", "settleMs", "waitUntil")
    pipeline.note_host(url)
    pipeline.template(url)
    pieces = PLACE.split(url.text.strip())
    names = [
        re.fullmatch(r"\s*args\.([\w-]+)\s*(?:\|\s*urlencode\s*)?", piece) for piece in pieces[1::2]
    ]
    if not all(name and name[1] in pipeline.arguments for name in names) or url.text.startswith(
        "/"
    ):
        reason = "`navigate` takes a whole address, with no other expression than `args.name`."
        raise RefusalError(url.span, reason)
    pieces[::2] = [piece.replace("{", "%7B") for piece in pieces[::2]]
    pieces[1::2] = [f"{{{name[1]}}}" for name in names if name]
    pipeline.entry = "".join(pieces)
    waits = scalar_text(options.get("waitUntil")) != "none"
    return f"await {OURS}.quiet({number_of(options.get('settleMs'), 1000)});" if waits else ""


def _evaluate(pipeline: Pipeline, node: Node) -> str:
    script = scalar_of(node, "`evaluate`")
    try:
        javascript.require_read_only(script.text)
        js = javascript.with_expressions(
            script.text, lambda text: pipeline.expression(script, text)
        )
    except javascript.ScriptError as error:
        raise pipeline.refusal(script, error.offset, error.reason) from None
    if problem := javascript.syntax_error(js):
        reason = f"Its script is not one JavaScript expression or function ({problem})."
        raise RefusalError(script.span, reason)
    pipeline.hosts += [host_of(origin) for origin in _ORIGIN.findall(js) if is_web_url(origin)]
    pipeline.has_rows = True
    return f"{_DATA} = await {OURS}.evaluate(({js}\n));"


def _fetch(pipeline: Pipeline, node: Node) -> str:
    url, options = _options(node, "url", "method", "params", "headers", "concurrency")
    method, headers = options.get("method"), options.get("headers")
    overrides = isinstance(headers, Mapping) and any(
        "method" in key.lower() for key in headers.values
    )
    if overrides or (method and (scalar_text(method) or "").upper() != "GET"):
        raise RefusalError(
            (method or node).span, "It may write: `fetch` is supported for GET alone."
        )
    pipeline.note_host(url)
    parts = (
        pipeline.template(url, pipeline.has_rows, is_url=True),
        pipeline.templates(options.get("params"), "`params`", pipeline.has_rows),
        pipeline.templates(headers, "`headers`", pipeline.has_rows),
    )
    pipeline.has_rows = True
    get = f"{OURS}.get({', '.join(part.js for part in parts)})"
    if any(part.uses_row for part in parts):
        return f"{_DATA} = await {OURS}.getEach((item, index) => {get});"
    return f"{_DATA} = await {get};"


def _select(pipeline: Pipeline, node: Node) -> str:
    path = f"{OURS}.text({pipeline.template(node).js})"
    return f"{_DATA} = {path}.split('.').reduce((value, key) => value?.[key], {_DATA});"


def _map(pipeline: Pipeline, node: Node) -> str:
    if member(node, "select"):
        raise RefusalError(
            node.span, "`select` is not supported in `map`. Make it a step of its own."
        )
    row = pipeline.templates(node, "`map`", has_row=True)
    pipeline.fields = tuple(node.values) if isinstance(node, Mapping) else ()
    return f"{_DATA} = {OURS}.list().map((item, index) => {row.js});"


def _filter(pipeline: Pipeline, node: Node) -> str:
    condition = scalar_of(node, "`filter`")
    wrapped = PLACE.fullmatch(condition.text.strip())
    test = pipeline.expression(condition, wrapped[1] if wrapped else condition.text, has_row=True)
    return f"{_DATA} = {OURS}.list().filter((item, index) => {test.js});"


def _sort(pipeline: Pipeline, node: Node) -> str:
    key, options = _options(node, "by", "order")
    order = scalar_text(options.get("order")) or "asc"
    if order not in ("asc", "desc"):
        raise RefusalError(options["order"].span, "`order` takes `asc` or `desc`.")
    return f"{_DATA} = {OURS}.sort({pipeline.template(key).js}, {-1 if order == 'desc' else 1});"


def _limit(pipeline: Pipeline, node: Node) -> str:
    if "${{" not in scalar_of(node, "`limit`").text:
        number_of(node, 0)
    return f"{_DATA} = {OURS}.limit({pipeline.template(node).js});"


def _wait(pipeline: Pipeline, node: Node) -> str:
    if member(node, "text"):
        text, options = _options(node, "text", "timeout")
        if not pipeline.in_page:
            raise RefusalError(text.span, "Waiting for a text needs a browser.")
        milliseconds = number_of(options.get("timeout"), 30) * 1000
        return f"await {OURS}.until({pipeline.template(text).js}, {milliseconds});"
    seconds = number_of(_options(node, "time")[0], 1)
    how = "quiet" if pipeline.in_page and seconds >= 1 else "sleep"
    return f"await {OURS}.{how}({seconds * 1000});"


STEPS: dict[str, Callable[[Pipeline, Node], str]] = {
    "navigate": _navigate,
    "evaluate": _evaluate,
    "fetch": _fetch,
    "select": _select,
    "map": _map,
    "filter": _filter,
    "sort": _sort,
    "limit": _limit,
    "wait": _wait,
}
REFUSED_STEPS = {
    "tap": "calls into the site's own code",
    "intercept": "listens to the page's traffic",
    **dict.fromkeys(("click", "type", "press"), "is input to the page"),
    "download": "writes files",
    "snapshot": "needs a browser extension",
}
