"""Variables that stay as they are, in the agent and at the place where a skill has them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.checks.calls import paths
from skillsight_model.checks.calls.agents import (
    is_meant_for,
    own_folder_variable,
    readers_and_recipients,
    variables_of,
)
from skillsight_model.checks.calls.snippets import Kind, Snippet, snippets_with
from skillsight_model.checks.subject import Reader, Subject, host_ids
from skillsight_model.findings import Finding
from skillsight_model.hosts import HOSTS
from skillsight_model.hosts.host import VARIABLE, Host
from skillsight_model.rules import Severity
from skillsight_model.text import Edit, Fix, Span
from skillsight_model.wording import code, listed

_FOR_THE_MODEL = ("SKILL_DIR", "baseDir")
"""No agent has these, and a model can work out what they mean."""
_NEAR = 200
"""How many characters around a variable are read for a word to the agent that leaves it."""
_REST_OF_PATH = re.compile(r"""\\?"?/([\w./@+-]*\w)""")


class _Use(NamedTuple):
    name: str
    span: Span
    written: str
    snippet: Snippet | None
    """None in prose."""
    path: str
    """What follows it, if it starts a path."""

    @property
    def in_hook(self) -> bool:
        return self.snippet is not None and self.snippet.kind is Kind.HOOK

    @property
    def is_run(self) -> bool:
        return self.snippet is not None and bool(self.snippet.runners)


def unreplaced_variables(subject: Subject) -> Iterator[Finding]:
    """One finding for each way of writing a variable, in the body and in hooks."""
    alike: dict[tuple[str, bool], list[_Use]] = {}
    for use in _uses(subject):
        if _is_meant_for_the_agent(subject, use):
            alike.setdefault((use.written, use.in_hook), []).append(use)
    for uses in alike.values():
        deaf = _deaf_readers(subject, uses[0])
        if unprepared := [one for one in deaf if not _is_told_what_to_do(subject, one, uses[0])]:
            yield _finding(subject, uses, unprepared)


def _is_told_what_to_do(subject: Subject, reader: Reader, use: _Use) -> bool:
    """An author may write another agent's variable, and beside it a line for this one's model."""
    if use.is_run or _has_variable(reader.host, use.name):
        return False
    start, end = use.span
    around = subject.document.text[max(subject.document.front.end, start - _NEAR) : end + _NEAR]
    agent = reader.host.label
    return bool(re.search(rf"\b(?:[IiOo]n |[Ff]or ){agent},|\b{agent}\**:", around))


def _uses(subject: Subject) -> Iterator[_Use]:
    document, text = subject.document, subject.document.text
    code_left = snippets_with(subject, set(VARIABLE.findall(text)))[::-1]
    assigned = set(re.findall(r"\b([A-Z_]{4,40}+)=", text))
    for found in subject.examined(VARIABLE.finditer(text)):
        while code_left and code_left[-1].span.end <= found.start():
            code_left.pop()
        around = code_left[-1] if code_left and code_left[-1].span.start <= found.start() else None
        name = found[0].strip("${}")
        if (around or found.start() >= document.front.end) and name not in assigned:
            rest = _REST_OF_PATH.match(text, found.end())
            yield _Use(name, Span(*found.span()), found[0], around, rest[1] if rest else "")


def _is_meant_for_the_agent(subject: Subject, use: _Use) -> bool:
    """A body may also teach a variable, or leave one of its own for the model to fill in."""
    if use.name in _FOR_THE_MODEL:
        return use.is_run
    if not _is_some_agents(use.name):
        return False  # It may come from the user's environment.
    if use.is_run:
        return True
    holds = paths.folder_named_by(use.name)
    names_file = "." in use.path.rpartition("/")[2]
    base = "skill" if holds == "plugin" and not names_file else holds
    if use.path and base and paths.find(subject, paths.WrittenPath(base, use.path)):
        return True
    if use.snippet and use.snippet.kind in (Kind.OTHER_BLOCK, Kind.PLAIN_BLOCK):
        return False
    if use.snippet and use.snippet.text == use.written:
        return False
    if holds == "plugin":  # A skill that was copied out of its plugin has lost the file too.
        is_about_plugins = subject.document.once(re.search, "[Pp]lugin", subject.document.text)
        return names_file and not is_about_plugins
    return use.written.endswith("}") or (holds == "skill" and bool(use.path))


def _is_some_agents(name: str) -> bool:
    """Most often the first agent has it, and no other has to be imported."""
    return any(_has_variable(host, name) for host in HOSTS.values())


def _has_variable(host: Host, name: str) -> bool:
    """Whether the agent replaces it at any place."""
    return any(name in names for names in host.variables.values())


def _deaf_readers(subject: Subject, use: _Use) -> list[Reader]:
    """Those of the user's agents that leave it, or else all that read it, if each does."""
    is_replaceable = use.in_hook or use.written.endswith("}")  # A hook's shell gets them too.
    readers, deaf, may_work_somewhere = readers_and_recipients(subject), [], False
    for reader in use.snippet.runners if use.snippet and use.is_run else readers:
        known = variables_of(subject, reader, use.in_hook)
        if known is not None and not (is_replaceable and use.name in known):
            deaf.append(reader)
        elif reader.host.observed:
            may_work_somewhere = True
    mattering = [reader for reader in deaf if is_meant_for(subject, reader)]
    return mattering or ([] if may_work_somewhere else deaf)


def _finding(subject: Subject, uses: list[_Use], deaf: list[Reader]) -> Finding:
    use = uses[0]
    more = f" (and {len(uses) - 1:,} more like it)" if uses[1:] else ""
    where = " in a hook" if use.in_hook else ""
    if not use.in_hook and any(use.name in _in_plugins_only(reader) for reader in deaf):
        where = " outside a plugin"
    if not use.in_hook and not use.written.endswith("}") and use.name not in _FOR_THE_MODEL:
        where = " without braces"
    outcome = "the shell gets no value" if use.is_run else "the model gets it as it is written"
    does = "does" if len(deaf) == 1 else "do"
    cure, fix = _cure(subject, uses, deaf)
    message = (
        f"{listed(reader.host.cited for reader in deaf)} {does} not replace "
        f"{code(use.written)}{more}{where}, so {outcome}. {cure}"
    )
    return Finding(use.span, Severity.WARNING, message, host_ids(deaf), fix)


def _in_plugins_only(reader: Reader) -> set[str]:
    variables = reader.host.variables
    return {*variables.get("plugin's body", ())} - {*variables.get("body", ())}


def _cure(subject: Subject, uses: list[_Use], deaf: list[Reader]) -> tuple[str, Fix | None]:
    use, braced = uses[0], f"${{{uses[0].name}}}"
    in_folder = (paths.WrittenPath("skill", each.path) for each in uses)
    is_own = all(path.relative and paths.find(subject, path) for path in in_folder)
    known = [variables_of(subject, reader, use.in_hook) or {} for reader in deaf]
    if any(use.name in names for names in known):
        # Without braces, it may be meant for a script that the model is to write.
        return _rewrite(uses, braced, safe=is_own or all(each.is_run for each in uses))
    holds = paths.folder_named_by(use.name)
    if holds == "plugin" and use.path and not is_own:
        return "Keep the file in the skill's folder, and write its path from there.", None
    if holds != "skill" and not (is_own and holds == "plugin"):
        return "Do without it, or say in the text what it stands for.", None
    if own := own_folder_variable(subject, deaf, use.in_hook):
        # An agent that replaces the old one might not know the new one.
        is_for_all = use.in_hook or len(deaf) == len(readers_and_recipients(subject))
        return _rewrite(uses, own, safe=is_own and is_for_all)
    if use.is_run:
        return "Write the path from the project's folder.", None
    text = subject.document.text
    edits = tuple(
        Edit(Span(start, end + 1), "")
        for (start, end) in (each.span for each in uses)
        if text[end : end + 1] == "/"
    )
    fix = Fix("Write the path from the skill's folder", edits, safe=False) if edits else None
    return "Write the path from the skill's folder, without a variable.", fix


def _rewrite(uses: list[_Use], variable: str, safe: bool) -> tuple[str, Fix]:
    edits = tuple(Edit(use.span, variable) for use in uses)
    return f"Write {code(variable, 200)}.", Fix(f"Write {variable}", edits, safe)
