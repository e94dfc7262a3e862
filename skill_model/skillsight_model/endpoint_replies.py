"""What servers that call themselves OpenAI-compatible put in a reply. No two agree on errors."""

from typing import Any, NamedTuple

from skillsight_model.hosts.parsers.settings_files import strings, table, tables

_EARLY_ENDINGS = frozenset(
    {
        "abort",
        "content_filter",
        "error",
        "insufficient_system_resource",
        "length",
        "max_tokens",
        "model_length",
    }
)
_MESSAGE_KEYS = ("message", "error_description", "error", "errors", "detail", "msg", "title")
_MOST_MESSAGES = 3


class Piece(NamedTuple):
    """One event of a streamed answer, or a whole answer."""

    text: str = ""
    refusal: str = ""
    error: str = ""
    ending: str = ""
    """Why the answer ends here. Empty if it goes on."""

    @property
    def ends_early(self) -> bool:
        return self.ending.lower() in _EARLY_ENDINGS


def piece_of(reply: object) -> Piece:
    event = next(iter(tables(reply)), {}) if isinstance(reply, list) else table(reply)
    choice = next(iter(tables(event.get("choices"))), {})
    said = table(choice, "delta") or table(choice, "message")
    content = said.get("content")
    parts = [{"text": content}] if isinstance(content, str) else tables(content)
    return Piece(
        "".join(_text(part, "text") for part in parts if part.get("type", "text") == "text"),
        "".join(_text(part, "refusal") for part in (said, *parts)),
        _error_of(event, choice),
        next(iter(strings(choice.get("finish_reason"))), ""),
    )


def _text(part: dict[str, Any], key: str) -> str:
    return text if isinstance(text := part.get(key), str) else ""


def _error_of(event: dict[str, Any], choice: dict[str, Any]) -> str:
    if error := event.get("error") or choice.get("error"):
        return message_in(error) or str(error)
    return "" if "choices" in event else message_in(event)


def message_in(error: object) -> str:
    """The words in an error's JSON, wherever the server has put them. Empty if there are none."""
    if isinstance(error, str):
        return error.strip()
    if isinstance(error, list):
        return "; ".join(filter(None, map(message_in, error[:_MOST_MESSAGES])))
    fields = table(error)
    messages = (message_in(fields[key]) for key in _MESSAGE_KEYS if key in fields)
    message = next(filter(None, messages), "")
    # A router says only that its provider failed, and passes on what that one said.
    passed_on = _text(table(fields, "metadata"), "raw")
    return f"{message}: {passed_on}" if message and passed_on else message
