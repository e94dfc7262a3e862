"""What `gh skill` does differently, though it shares the global lock with `skills`."""

import re

from skillsight_model.hosts.parsers.js_values import JsValue, core_value
from skillsight_model.market.files import Files
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE

_OWN_KEYS = "github-"
_ITS_TIME = re.compile(r"[\d-]{10}T[\d:]{8}Z")


def wrote(updated_at: str) -> bool:
    """Whether an entry is its own. It marks none, but it alone leaves out the milliseconds."""
    return _ITS_TIME.fullmatch(updated_at) is not None


def has_rewritten(installed: Files) -> bool:
    return SKILL_FILE in installed and b" github-repo: " in installed[SKILL_FILE].data


def before_rewriting(installed: Files, source: Files) -> Files:
    """A folder with the source's SKILL.md in place of one that only `gh skill` has changed.

    It adds keys to `metadata`, and writes all the front matter anew, sorted and without comments.
    """
    if not (has_rewritten(installed) and SKILL_FILE in source):
        return installed
    is_same = _meaning(installed[SKILL_FILE].data) == _meaning(source[SKILL_FILE].data)
    return {**installed, SKILL_FILE: source[SKILL_FILE]} if is_same else installed


def _meaning(data: bytes) -> tuple[JsValue, JsValue, str]:
    document = Document.decode(data.replace(b"\r\n", b"\n"))
    front = document.front
    fields = {key: core_value(field.node) for key, field in front.fields.items()}
    metadata = fields.pop("metadata", None)
    kept = metadata.items() if isinstance(metadata, dict) else ()
    authored = {key: value for key, value in kept if not key.startswith(_OWN_KEYS)}
    return _trimmed(fields), _trimmed(authored), document.text[front.end :].strip("\n")


def _trimmed(fields: dict[str, JsValue]) -> JsValue:
    """It drops the line break that ends a block of text, if that field was the last."""
    return {
        key: value.rstrip("\n") if isinstance(value, str) else value
        for key, value in fields.items()
    }
