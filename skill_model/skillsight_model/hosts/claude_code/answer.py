"""Claude Code's answer. As plain text it would come only at the end, so its events are read."""

import json

from skillsight_model.hosts.host import Answer
from skillsight_model.hosts.parsers.settings_files import table

COMMAND = (
    "claude",
    "-p",
    "--output-format",
    "stream-json",
    "--verbose",
    "--include-partial-messages",
)


class StreamedAnswer(Answer):
    def __init__(self) -> None:
        self._rest, self._begun = "", False

    def feed(self, text: str) -> str:
        *lines, self._rest = (self._rest + text).split("\n")
        return "".join(map(self._take, lines))

    def close(self) -> str:
        return self.feed("\n") if self._rest else ""

    def _take(self, line: str) -> str:
        try:
            message = table(json.loads(line))
        except ValueError:
            return f"{line}\n"
        event = table(message, "event")
        if message.get("parent_tool_use_id"):  # A subagent's.
            return ""
        if message.get("type") == "result" and message.get("is_error"):
            self.failure = str(message.get("result", ""))
        elif message.get("type") == "result" and not self._begun:
            return str(message.get("result", ""))
        elif table(event, "content_block").get("type") == "text" and self._begun:
            return "\n\n"
        elif text := table(event, "delta").get("text"):
            self._begun = True
            return str(text)
        return ""
