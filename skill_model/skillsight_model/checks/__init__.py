"""The rules that need more than one dialect's reading. Importing this declares them all."""

from skillsight_model.checks import (
    body,
    check,
    clashes,
    fields,
    listing,
    loading,
    references,
    services,
    workflows,
)

__all__ = [
    "body",
    "check",
    "clashes",
    "fields",
    "listing",
    "loading",
    "references",
    "services",
    "workflows",
]
