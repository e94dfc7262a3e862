"""From the arguments of `nyxid_proxy` to one request, which stays within the step's capability."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlencode

from skillsight_model.wording import code, listed
from skillsight_model.workflows.bounds import StepError
from skillsight_model.workflows.definition import Capability
from skillsight_model.workflows.values import OBJECT, as_text, dump
from skillsight_model.workflows.vocabulary import CHOICES

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_OUR_HEADERS = ("authorization", "x-api-key", "host", "content-length", "transfer-encoding")
_HEADER = re.compile(r"[\w-]+:[ -~]*", re.ASCII)


class ProxyRequest(NamedTuple):
    method: str
    path: str
    """Below the gateway's `/api/v1/proxy/`, encoded, and with its query."""
    body: str | None = None
    headers: tuple[tuple[str, str], ...] = ()


def slug_request(slug: str, method: str, path: str, body: str | None) -> ProxyRequest:
    return _request(f"s/{_segment(slug)}", method, path, body)


def tool_request(arguments: Mapping[str, Any], capability: Capability | None) -> ProxyRequest:
    if capability:
        return _granted_request(arguments, capability)
    _require_among(
        arguments, ("slug", "service_id", "path", "method", "body", "headers"), "argument"
    )
    slug, service, path, method, body = (
        as_text(arguments.get(key)) for key in ("slug", "service_id", "path", "method", "body")
    )
    if not (slug or service):
        return ProxyRequest("GET", "services")
    base = _segment(service) if service else f"s/{_segment(slug)}"
    request = _request(base, method or "GET", path, body or None)
    return request._replace(headers=_checked_headers(_object_argument(arguments, "headers")))


def _granted_request(arguments: Mapping[str, Any], granted: Capability) -> ProxyRequest:
    _require_among(
        arguments, ("path_params", "query", "headers", "body", "response_mode"), "argument"
    )
    values, query, headers = (
        _object_argument(arguments, key) for key in ("path_params", "query", "headers")
    )
    _require_among(values, _PLACEHOLDER.findall(granted.path_template), "path parameter")
    _require_among(query, granted.query, "query parameter")
    _require_among(
        map(str.lower, headers), [header.lower() for header in granted.headers], "header"
    )
    body = arguments.get("body")
    if body is not None and not granted.takes_body:
        raise StepError("The step's capability allows no `body`.")
    if body is None and granted.needs_body:
        raise StepError("The step's capability needs a `body`.")

    def filled(placeholder: re.Match[str]) -> str:
        if not (value := as_text(values.get(placeholder[1]))):
            raise StepError(f"The path parameter {code(placeholder[1])} has no value.")
        return _segment(value)

    path = _PLACEHOLDER.sub(filled, granted.path_template)
    pairs = [
        (key, as_text(item))
        for key, value in query.items()
        for item in (value if isinstance(value, list) else [value])
    ]
    path += f"?{urlencode(pairs, quote_via=quote, errors='replace')}" if pairs else ""
    text = None if body is None else dump(body)
    request = _request(_segment(granted.service_id), granted.method, path, text)
    return request._replace(headers=_checked_headers(headers))


def _request(base: str, method: str, path: str, body: str | None) -> ProxyRequest:
    if method.lower() not in CHOICES["method"]:
        raise StepError(f"{code(method)} is not an HTTP method.")
    # A server on the way may decode a path before it resolves it.
    if {".", ".."} & set(re.split(r"[/\\]", f"{unquote(base)}/{unquote(path.partition('?')[0])}")):
        raise StepError(f"The path {code(path)} could lead out of its service.")
    encoded = quote(path.lstrip("/"), safe="/?&=%:@+,;", errors="replace")
    return ProxyRequest(method.upper(), f"{base}/{encoded}", body)


def _segment(text: str) -> str:
    return quote(text, safe="", errors="replace")


def _object_argument(arguments: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    value = arguments.get(key)
    if value is not None and not isinstance(value, OBJECT):
        raise StepError(f"The argument {code(key)} takes an object.")
    return value or {}


def _require_among(given: Any, allowed: Collection[str], kind: str) -> None:
    for name in given:
        if name not in allowed:
            known = listed(map(code, allowed)) if allowed else "none"
            raise StepError(f"The step may not send the {kind} {code(name)}. It may send {known}.")


def _checked_headers(given: Mapping[str, Any]) -> tuple[tuple[str, str], ...]:
    headers = tuple((name, as_text(value).strip(" ")) for name, value in given.items())
    for name, value in headers:
        if name.lower() in _OUR_HEADERS or ":" in name or not _HEADER.fullmatch(f"{name}:{value}"):
            raise StepError(f"The header {code(name)} is reserved, or is not one line of ASCII.")
    return headers
