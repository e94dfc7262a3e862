"""Advice in the words of our plug-ins, which have commands of their own and no flags."""

import re
from typing import Any, NamedTuple

from attrs import evolve

from skillsight_protocol.errors import SkillsightError


class _Command(NamedTuple):
    in_vscode: str
    in_neovim: str


_COMMANDS = {
    "agent": _Command("Choose the Agent for Runs", "agent"),
    "trust": _Command("Trust This Project", "trust"),
    "list": _Command("Open a Skill", "skills"),
    "status": _Command("Open the Overview", "status"),
    "unify": _Command("Unify", "unify"),
    "undo": _Command("Undo the Last Change", "undo"),
    "runs": _Command("Show a Run's Output", "runs"),
    "runs cancel": _Command("Cancel a Run", "runs"),
    "jobs remove": _Command("Remove a Job", "jobs"),
    "catalog sync": _Command("Sync the Catalog", "sync"),
    "import": _Command("Import Site Adapters", "import"),
    "adapter list": _Command("Run a Site Adapter", "adapter"),
    "adapter remove": _Command("Remove a Site Adapter", "remove-adapter"),
    "workflow mount": _Command("Mount a Skill's Workflows", "mount"),
}
"""By the words that follow `skillsight`. What an editor lacks stays a line for a terminal."""

_NAMES = "|".join(sorted(_COMMANDS, key=len, reverse=True))
_COMMAND_LINE = re.compile(rf"`skillsight ({_NAMES})(?: (?!-)[^` ]+)?`")
_FLAG = r"`--[a-z][^`]*`"
_FLAG_CLAUSE = re.compile(rf"(?:, or|; on the command line,) [^`.;]*{_FLAG}[^`.;]*(?=\.)")
_SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-Z`])")
_IN_REPORTS = {
    " `--force` goes on, with a backup.": "",
    " Those in the home take `--global`.": "",
    " If you run it that way, use `--global`.": "",
    ": run `unify` in a terminal without `--yes`, or pass `--keep KEY`.": ".",
    "`--plugin` turns ": "“Switch the Whole Plugin” turns ",
    "`--edit-skill` hides ": "“Edit the Skill Itself” hides ",
    "`--edit-skill` takes ": "“Edit the Skill Itself” takes ",
}
_WITH_FLAGS_IN_NEOVIM = ("disable", "hide", "enable", "unify")


class EditorWords(NamedTuple):
    is_vscode: bool
    operation: str

    def advice(self, text: str) -> str:
        """Only for Skillsight's own sentences: it drops those that a flag is needed to follow."""
        text = _COMMAND_LINE.sub(self._command, text)
        if self._has_flags:
            return text
        sentences = _SENTENCE_END.split(_FLAG_CLAUSE.sub("", text))
        return " ".join(sentence for sentence in sentences if not re.search(_FLAG, sentence))

    def report(self, text: str) -> str:
        """A report may quote the user's files, so only phrases that are known are changed."""
        for phrase, in_editor in () if self._has_flags else _IN_REPORTS.items():
            text = text.replace(phrase, in_editor)
        return text

    def error(self, error: SkillsightError) -> SkillsightError:
        preview = error.preview and evolve(error.preview, text=self.report(error.preview.text))
        return SkillsightError(error.code, error.message, self.advice(error.hint), preview)

    def result(self, result: Any) -> Any:
        if isinstance(note := result.get("note"), str):
            result["note"] = self.advice(note)
        if self.operation.startswith("skillsight.") and isinstance(result.get("text"), str):
            result["text"] = self.report(result["text"])
        return result

    @property
    def _has_flags(self) -> bool:
        return not self.is_vscode and self.operation.endswith(_WITH_FLAGS_IN_NEOVIM)

    def _command(self, line: re.Match[str]) -> str:
        command = _COMMANDS[line[1]]
        if self.is_vscode:
            return f"“Skillsight: {command.in_vscode}”"
        return f"`:Skillsight {command.in_neovim}`"
