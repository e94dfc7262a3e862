"""Scripts that a skill calls, and that the system will not start."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.checks.calls import paths
from skillsight_model.checks.calls.agents import own_folder_variable
from skillsight_model.checks.calls.snippets import Kind, Snippet, snippets_with, words_before
from skillsight_model.checks.subject import Subject, agents_with_verb, host_ids
from skillsight_model.findings import Finding, Related
from skillsight_model.patterns import lazy_pattern
from skillsight_model.rules import Severity
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.scripts import Script
from skillsight_model.skills.shell import Command, Word, commands
from skillsight_model.text import BOM, START, Edit, Fix, ScriptRepair, Span
from skillsight_model.wording import code

_INTERPRETERS = {
    "py": "python3",
    "js": "node",
    "mjs": "node",
    "cjs": "node",
    "rb": "ruby",
    "pl": "perl",
    "php": "php",
    "sh": "bash",
    "bash": "bash",
    "zsh": "zsh",
}
_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "source", "."})
_ORDER_TO_RUN = lazy_pattern(r"(?i)\b(?:run|execute|invoke|call)(?:ning)?[:*\s]*`+$")


class _Call(NamedTuple):
    snippet: Snippet
    span: Span
    """Where the script is named."""
    written: paths.WrittenPath
    interpreter: str
    path: str
    script: Script

    @property
    def text(self) -> str:
        return self.script.document.text if self.script.document else ""

    def repair(self, title: str, repair: ScriptRepair) -> Fix:
        return Fix(title, (), safe=True, script=(self.path, repair))

    @property
    def usual_interpreter(self) -> str:
        return _INTERPRETERS.get(self.path.rpartition(".")[2], "")

    @property
    def is_shell_script(self) -> bool:
        """By its name. One without a known suffix is taken for one."""
        return (self.usual_interpreter or "sh") in _SHELLS


class _Fault(NamedTuple):
    what: str
    """A clause that follows the script's name."""
    cure: str
    fix: Fix | None = None
    is_survivable: bool = False
    """Whether the script still runs, but in whatever shell calls it."""


def unrunnable_scripts(subject: Subject, signs: list[str]) -> Iterator[Finding]:
    """Each fault of a script is reported at the first call that it stops.

    Only code that has one of `signs` is looked at.
    """
    told: set[tuple[str, str]] = set()
    ways: dict[object, _Call] = {}
    for call in subject.examined(_calls(subject, signs)):
        ways.setdefault((call.written, call.interpreter, call.snippet.kind), call)
    for call in ways.values():
        faults = (_wrong_folder, _line_ends, _run_bit, _first_line)
        for fault in filter(None, (find(subject, call) for find in faults)):
            if (call.path, fault.what) not in told:
                told.add((call.path, fault.what))
                yield _finding(call, fault)


def _finding(call: _Call, fault: _Fault) -> Finding:
    runners, outcome = list(call.snippet.runners), "The model's command fails."
    if fault.is_survivable:
        outcome = "Whatever shell calls it reads it as a script of its own."
    elif runners:
        what = "the hook" if call.snippet.kind is Kind.HOOK else "the inline command"
        outcome = f"{agents_with_verb(runners, 'fail')} to run {what}."
    return Finding(
        call.span,
        Severity.HINT if fault.is_survivable else Severity.WARNING,
        f"{code(call.written.relative)} {fault.what}. {outcome} {fault.cure}",
        host_ids(runners),
        fault.fix,
        (Related(call.script.document or EMPTY, call.path, START, "The script"),),
    )


def _calls(subject: Subject, signs: list[str]) -> Iterator[_Call]:
    scripts: dict[paths.WrittenPath, tuple[str, Script | None]] = {}
    for snippet in snippets_with(subject, signs):
        if snippet.kind is Kind.OTHER_BLOCK:
            continue
        for command in commands(snippet.text):
            word, interpreter = paths.started_file(command) or (None, "")
            if not word or "/" not in word.text or not (written := paths.written_path(word.text)):
                continue
            if interpreter and interpreter not in _SHELLS and not snippet.runners:
                continue  # Such a program takes any file that the model finds.
            if written not in scripts:
                path = paths.find(subject, written) or ""
                scripts[written] = path, subject.read_script(path) if path else None
            path, script = scripts[written]
            span = snippet.place(word.span, subject.document)
            call = script and _Call(snippet, span, written, interpreter, path, script)
            if call and (interpreter or _is_order(subject.document, call, command, word)):
                yield call


def _is_order(document: Document, call: _Call, command: Command, word: Word) -> bool:
    """Whether a path that starts a line is to be run. It may also just name a file."""
    has_first_line = "#!" in call.text[:200]
    has_suffix = "." in call.written.relative.rpartition("/")[2]
    if has_suffix and not (has_first_line or call.usual_interpreter):
        return False
    if call.snippet.runners or call.snippet.kind is Kind.SHELL_BLOCK:
        return True
    arguments = [each.text for each in command.words if each.span > word.span]
    looks_like_a_call = word.text.startswith("./") or bool(call.written.base)
    if call.snippet.kind is Kind.PLAIN_BLOCK:
        return looks_like_a_call or any(re.match(r"--?\w", argument) for argument in arguments)
    if word.text.startswith("./") or (arguments and (looks_like_a_call or has_first_line)):
        return True
    # Told to "run `tool.py`", a model names the interpreter itself.
    is_ordered = _ORDER_TO_RUN.search(words_before(document, call.snippet.span.start))
    return bool(is_ordered) and call.is_shell_script


def _run_bit(subject: Subject, call: _Call) -> _Fault | None:
    if call.interpreter or _is_told_to_set_the_bit(subject.document, call):
        return None
    shown, lacks_in_git = (
        subject.snapshot.layout.show(call.path),
        call.script.has_run_bit_in_git is False,
    )
    if call.script.has_run_bit is False:
        return _Fault(
            "is called directly, but is not executable",
            f"Run {code(f'chmod +x {shown}', 400)}{', and commit that' if lacks_in_git else ''}.",
            call.repair("Make the script executable", "run bit"),
        )
    if lacks_in_git:
        return _Fault(
            "is called directly, but is not executable in git's index, and so in no clone",
            f"Run {code(f'git update-index --chmod=+x {shown}', 400)}.",
        )
    return None


def _is_told_to_set_the_bit(document: Document, call: _Call) -> bool:
    name = call.written.relative.rpartition("/")[2]
    text = call.snippet.text if call.snippet.runners else document.text
    orders = document.once(re.findall, r"chmod [^\n`]{1,300}", text)
    return any(name in order or "*" in order for order in orders)


def _first_line(subject: Subject, call: _Call) -> _Fault | None:
    """A shell reads a file without a `#!` line itself, which suits a shell script."""
    if call.interpreter or not call.script.document or call.text.startswith("#!"):
        return None
    if call.text.startswith(f"{BOM}#!"):
        return _Fault(
            "has a byte order mark before its `#!` line, which the system then misses",
            "Save it without the mark.",
            call.repair("Remove the script's byte order mark", "byte order mark"),
            call.is_shell_script,
        )
    interpreter = call.usual_interpreter or "bash"
    edit = Edit(Span(call.span.start, call.span.start), f"{interpreter} ")
    fix = Fix(f"Call it with {interpreter}", (edit,), safe=False)
    return _Fault(
        "is called directly, but does not start with a `#!` line",
        f"Make `#!/usr/bin/env {interpreter}` its first line.",
        None if call.snippet.kind is Kind.HOOK else fix,
        call.is_shell_script,
    )


def _line_ends(subject: Subject, call: _Call) -> _Fault | None:
    """On Windows, git gives files CRLF whatever the repository has, so that says nothing."""
    if "\r\n" not in call.text or subject.snapshot.layout.machine.platform == "windows":
        return None
    first_line = call.text.partition("\n")[0]
    if call.interpreter:
        is_harmed = call.interpreter in _SHELLS
    elif "#!" in first_line:
        is_harmed = bool(re.search(r"\r|\b(?:ba|z|da)?sh\b", first_line))
    else:
        is_harmed = call.is_shell_script
    fault = _Fault(
        "has CRLF line ends, and each CR becomes part of a word",
        "Save it with LF, and keep it so with `eol=lf` in `.gitattributes`.",
        call.repair("Give the script LF line ends", "line ends"),
    )
    return fault if is_harmed else None


def _wrong_folder(subject: Subject, call: _Call) -> _Fault | None:
    """What an agent runs by itself starts in the project's folder."""
    snippet, relative = call.snippet, call.written.relative
    if not snippet.runners or call.written.base or re.search(r"\bcd ", snippet.text):
        return None
    in_project = paths.find(subject, call.written._replace(base="project"))
    if in_project or relative not in subject.skill.file.bundled:
        return None
    what = "lies in the skill's folder, but is looked for in the project's"
    if not (folder := own_folder_variable(subject, snippet.runners, snippet.kind is Kind.HOOK)):
        return _Fault(what, "Write its path from the project's folder.")
    whole = f"{folder}/{relative}"
    is_bare = call.span.of(subject.document.text).removeprefix("./") == relative
    fix = Fix(f"Write {whole}", (Edit(call.span, whole),), safe=False)
    return _Fault(what, f"Write {code(whole, 200)}.", fix if is_bare else None)
