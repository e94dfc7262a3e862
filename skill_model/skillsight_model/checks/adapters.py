"""Site adapters, while they are open in an editor."""

import re
from collections.abc import Iterator

from skillsight_model.findings import Finding
from skillsight_model.rules import Severity, rule
from skillsight_model.skills.document import Document

_KEY = r"""(?:^\ufeff?|[\r\n])["']?(pipeline|site|domain|columns|browser|strategy)["']?[ \t]*:"""


def is_adapter(document: Document) -> bool:
    """Its lines decide, so one that does not parse counts. A CI system's `pipeline` does not."""
    keys = set(re.findall(_KEY, document.text.replace("\0", "")))
    return len(keys) > 1 and ("pipeline" in keys or "columns" in keys)


@rule("refused-adapter")
def refused_adapter(document: Document) -> Iterator[Finding]:
    """`skillsight import` would refuse this site adapter.

    It writes, needs a step or an expression that is outside the supported subset, or is malformed.
    This rule runs on the YAML files that are open in an editor and have a `pipeline`.
    """
    # `check` never runs this rule, and need not import the compiler and its grammar.
    from skillsight_model.adapters.compiler import Refusal, compile_adapter

    if isinstance(refusal := compile_adapter(document, "site", "name"), Refusal):
        message = f"{refusal.reason} As it is, it cannot be imported."
        yield Finding(refusal.span, Severity.ERROR, message)
