"""Site adapters, while they are open in an editor."""

import re
from collections.abc import Iterator

from skillsight_model.rules import Remark, Severity, register
from skillsight_model.skills.document import Document

register(
    REFUSED_ADAPTER := "refused-adapter",
    """`skillsight import` would refuse this site adapter.

    It writes, needs a step or an expression that is outside the supported subset, or is malformed.
    This rule runs on the YAML files that are open in an editor and have a `pipeline`.
    """,
)

_KEY = re.compile(
    r"""(?:^\ufeff?|[\r\n])["']?(pipeline|site|domain|columns|browser|strategy)["']?[ \t]*:"""
)


def is_adapter(document: Document) -> bool:
    """By its lines, so that one that does not parse counts too. CI systems have pipelines also."""
    keys = set(_KEY.findall(document.text.replace("\0", "")))
    return len(keys) > 1 and ("pipeline" in keys or "columns" in keys)


def adapter_remarks(document: Document) -> Iterator[tuple[str, Remark]]:
    from skillsight_model.adapters.compiler import Refusal, compile_adapter

    if isinstance(found := compile_adapter(document, "site", "name"), Refusal):
        message = f"{found.reason} As it is, it cannot be imported."
        yield REFUSED_ADAPTER, Remark(found.span, Severity.ERROR, message)
